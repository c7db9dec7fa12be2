#pragma once

#include <filesystem>

namespace sonde {

/// The sole right to write a file, and a hidden working copy beside it. Others see the file
/// change only from one whole version to the next, however this process or the machine stops.
///
/// Failures of the file system throw std::system_error.
class Draft {
 public:
  /// Makes the file's folder, and clears away what a killed process left there.
  /// Throws InputError if the file has another Draft, or is not a regular file.
  explicit Draft(const std::filesystem::path& file);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Where to write. Nothing is there at first.
  [[nodiscard]] const std::filesystem::path& path() const { return working_; }

  /// Replaces the file with a copy of the draft, which can go on growing.
  void publish_copy() const;

  /// Replaces the file with the draft itself.
  void publish() const;

 private:
  void remove_working_files() const;

  std::filesystem::path file_;
  std::filesystem::path working_;
  std::filesystem::path copy_;
  std::filesystem::path lock_;
  int lock_descriptor_ = -1;
};

}  // namespace sonde
