#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string_view>

#include "sonde/store/staged_file.h"

namespace sonde {

/// A file that is claimed now and appears later, so that a second writer is refused before long
/// work, and several files appear only once all are written. Failures are those of write_file().
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path file);

  [[nodiscard]] const std::filesystem::path& path() const { return file_; }

  void write(const std::function<void(std::ostream&)>& contents) const;
  void publish() const;

  /// Removes all the old files before any new one appears, so that a kill may leave some missing,
  /// but never old beside new.
  static void publish_together(std::span<const PendingFile* const> files);

 private:
  std::filesystem::path file_;
  StagedFile draft_;
};

/// The file appears, or is replaced, whole or not at all. Its folder is made if need be.
/// A failure to write throws std::runtime_error.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

/// Whether a regular file holds nothing, or begins as one that Sonde writes does.
[[nodiscard]] bool is_empty_or_begins(const std::filesystem::path& file, std::string_view opening);

}  // namespace sonde
