#pragma once

#include <filesystem>
#include <string_view>

namespace sonde {

/// Where Sonde keeps something that belongs to a file: ".R.h5.sonde-PURPOSE".
[[nodiscard]] std::filesystem::path hidden_beside(const std::filesystem::path& file,
                                                  std::string_view purpose);

/// Where a campaign notes the missions that crashed. Whatever replaces the results removes it
/// first.
[[nodiscard]] std::filesystem::path crash_log_beside(const std::filesystem::path& results);

/// The sole right to write a file, and a hidden draft beside it. Others see the file
/// change only from one whole version to the next, however this process or the machine stops.
///
/// Failures of the file system throw std::system_error.
class StagedFile {
 public:
  /// Makes the file's folder, and clears away what a killed process left there.
  /// Throws InputError if the file has another StagedFile, or is not a regular file.
  explicit StagedFile(const std::filesystem::path& file);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Where to write. Nothing is there at first.
  [[nodiscard]] const std::filesystem::path& path() const { return working_; }

  /// Replaces the file with a copy of the draft, which can go on growing.
  void publish_copy() const;

  /// Replaces the file with the draft itself.
  void publish() const;

  /// Puts the draft on the disk, so that little can then keep it from being published.
  void sync() const;

  /// Removes the file, if it is there.
  void withdraw() const;

 private:
  void remove_working_files() const;

  std::filesystem::path file_;
  std::filesystem::path working_;
  std::filesystem::path copy_;
  std::filesystem::path lock_;
  int lock_descriptor_ = -1;
};

}  // namespace sonde
