#include "sonde/store/write_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "sonde/store/staged_file.h"

namespace sonde {

void write_file(const std::filesystem::path& file,
                const std::function<void(std::ostream&)>& write) {
  try {
    const StagedFile draft(file);
    std::ofstream out(draft.path(), std::ios::binary);
    write(out);
    out.close();
    if (!out) {
      throw std::system_error(errno, std::generic_category());
    }
    draft.publish();
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("{}: cannot write: {}", file.string(), error.code().message()));
  }
}

bool is_empty_or_begins(const std::filesystem::path& file, std::string_view opening) {
  if (!std::filesystem::is_regular_file(file)) {
    return false;
  }
  std::string start(opening.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == opening || std::filesystem::is_empty(file);
}

}  // namespace sonde
