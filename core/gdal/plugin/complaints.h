#pragma once

#include <cpl_error.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>

#include "sonde/core/gdal/library.h"

namespace sonde::gdal {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Keeps GDAL's messages off the terminal while it lives, and remembers the first failure.
class Complaints {
 public:
  Complaints() { CPLPushErrorHandlerEx(&note, &first_); }
  ~Complaints() { CPLPopErrorHandler(); }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;

  [[nodiscard]] bool any() const { return !first_.empty(); }

  void require(bool success, std::string_view cause) const {
    if (!success) {
      throw Refusal(any() ? fmt::format("{} (GDAL: {:.300})", cause, first_) : std::string(cause));
    }
  }

 private:
  static void note(CPLErr level, CPLErrorNum /*number*/, const char* message) {
    auto& first = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
    if (level >= CE_Failure && first.empty()) {
      first = message;
      std::ranges::replace(first, '\n', ' ');
    }
  }

  std::string first_;
};

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }

}  // namespace sonde::gdal
