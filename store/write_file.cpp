#include "sonde/store/write_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

namespace sonde {
namespace {

/// Words a failure in terms of the user's file, not the hidden ones.
auto naming_in_failure(const std::filesystem::path& file, const auto& action) {
  try {
    return action();
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("{}: cannot write: {}", file.string(), error.code().message()));
  }
}

}  // namespace

PendingFile::PendingFile(std::filesystem::path file)
    : file_(std::move(file)), draft_(naming_in_failure(file_, [&] { return StagedFile(file_); })) {}

void PendingFile::write(const std::function<void(std::ostream&)>& contents) const {
  naming_in_failure(file_, [&] {
    std::ofstream out(draft_.path(), std::ios::binary);
    if (out) {
      contents(out);
      out.close();
    }
    if (!out) {
      throw std::system_error(errno, std::generic_category());
    }
  });
}

void PendingFile::publish() const {
  naming_in_failure(file_, [&] { draft_.publish(); });
}

void PendingFile::publish_together(std::span<const PendingFile* const> files) {
  for (const auto step : {&StagedFile::sync, &StagedFile::withdraw, &StagedFile::publish}) {
    for (const PendingFile* file : files) {
      naming_in_failure(file->file_, [&] { std::invoke(step, file->draft_); });
    }
  }
}

void write_file(const std::filesystem::path& file,
                const std::function<void(std::ostream&)>& write) {
  const PendingFile pending(file);
  pending.write(write);
  pending.publish();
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
