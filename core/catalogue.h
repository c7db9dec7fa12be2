#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sonde/core/error.h"

namespace sonde {

/// The kinds of one piece that a study can name. `Kind` has at least a `name`.
template <class Kind>
class Catalogue {
 public:
  /// `noun` names the piece in messages: "planner".
  explicit Catalogue(std::string noun) : noun_(std::move(noun)) {}

  void add(Kind kind) {
    for (const Kind& other : kinds_) {
      if (other.name == kind.name) {
        throw std::invalid_argument("the " + noun_ + " '" + kind.name + "' is registered twice");
      }
    }
    kinds_.push_back(std::move(kind));
  }

  /// Throws InputError at `where` with the nearest name.
  [[nodiscard]] const Kind& find(std::string_view name, const Location& where = {}) const {
    std::vector<std::string> names;
    for (const Kind& kind : kinds_) {
      if (kind.name == name) {
        return kind;
      }
      names.push_back(kind.name);
    }
    throw InputError(where, unknown_name(noun_, name, names));
  }

  [[nodiscard]] std::span<const Kind> all() const { return kinds_; }

 private:
  std::string noun_;
  std::vector<Kind> kinds_;
};

}  // namespace sonde
