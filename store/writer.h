#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "sonde/store/atlas.h"
#include "sonde/store/header.h"
#include "sonde/store/schema.h"

namespace sonde {

/// Even `overwrite` replaces only Sonde's results or an empty file.
enum class IfExists { refuse, resume, overwrite };

/// All that one mission adds to the tables.
struct MissionRows {
  TrialRow trial;
  std::span<const MoveRow> moves;
  std::span<const ReadingRow> readings;
  std::span<const ErrorRow> errors;
};

/// Appends missions to a results file, which is at every moment a complete HDF5 file that holds
/// the missions up to the last checkpoint. One thread may use it at a time.
///
/// A failure to write throws std::runtime_error, after which the writer is of no more use.
class ResultsWriter {
 public:
  /// Throws InputError if the file is in use, exists and may not be replaced, or cannot be resumed.
  ResultsWriter(const std::filesystem::path& file, const Header& header, const Layout& layout,
                IfExists if_exists = IfExists::refuse, const Atlas& atlas = {});

  /// Drops what was appended since the last checkpoint.
  ~ResultsWriter();

  /// How many there are, with those of earlier runs.
  [[nodiscard]] std::uint64_t missions() const;

  void append(const MissionRows& mission);

  /// Adds to the mission appended last, whose rows may be too many to hold at once.
  void append_replay(const ReplayRow& row);

  /// Publishes all that was appended. If that is anything, it takes as long as copying the file.
  void checkpoint();

 private:
  struct State;
  std::filesystem::path file_;
  std::unique_ptr<State> state_;
};

}  // namespace sonde
