#include "sonde/core/file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "sonde/core/error.h"

namespace sonde {

std::string read_file(const std::filesystem::path& file, std::size_t most_megabytes) {
  const Location where{.file = file.string()};
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) {
    throw InputError(where, "cannot read it: " + error.message());
  }
  if (size > most_megabytes * 1'000'000) {
    throw InputError(where, fmt::format("the file is over the limit of {} MB", most_megabytes));
  }
  std::string bytes(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(where, "cannot read it: " + std::generic_category().message(errno));
  }
  return bytes;
}

}  // namespace sonde
