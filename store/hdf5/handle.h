#pragma once

// Headers in this folder are private to the store.

#include <hdf5.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

namespace sonde::hdf5 {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Stops the library from printing its errors on this thread.
void silence();

/// Throws Error with the innermost cause of this thread's last failure.
[[noreturn]] void fail();

/// Calls a function of the C API, which reports failure by a negative result.
template <class Function, class... Arguments>
auto call(Function function, Arguments... arguments) {
  silence();
  const auto result = function(arguments...);
  if (result < 0) {
    fail();
  }
  return result;
}

/// Owns an identifier of any sort: `Handle group(H5Gopen2, file, "trials", H5P_DEFAULT)`.
class Handle {
 public:
  template <class... Parameters, class... Arguments>
  explicit Handle(hid_t (*open)(Parameters...), const Arguments&... arguments)
      : id_(call(open, static_cast<Parameters>(arguments)...)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle();

  [[nodiscard]] hid_t id() const { return id_; }
  explicit operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

enum class Access { read, append, create };

[[nodiscard]] Handle open_file(const std::filesystem::path& path, Access access);

/// UTF-8, of `width` bytes padded with zeros, or of any length for H5T_VARIABLE.
[[nodiscard]] Handle text_type(std::size_t width);

/// A space of one dimension.
[[nodiscard]] Handle list_space(hsize_t size);

}  // namespace sonde::hdf5
