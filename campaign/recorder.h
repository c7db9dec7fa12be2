#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "sonde/campaign/study.h"
#include "sonde/store/writer.h"

namespace sonde {

struct MissionIndex {
  std::uint64_t trial = 0;
  std::size_t case_index = 0;
  std::size_t planner = 0;
};

/// Missions are numbered by trial, then case, then planner. So any prefix of a campaign compares
/// the planners on the same worlds, and a longer campaign starts with the shorter one.
[[nodiscard]] MissionIndex locate(const Study& study, std::uint64_t mission);

/// What the results of this study say about it.
[[nodiscard]] Header header_of(const Study& study, const std::optional<Shard>& shard = {});

/// Turns a study's missions into rows of results. It throws as ResultsWriter does.
class Recorder {
 public:
  /// `study` must outlive the recorder.
  Recorder(const Study& study, const std::filesystem::path& file, IfExists if_exists,
           const std::optional<Shard>& shard = {});

  /// How many are recorded.
  [[nodiscard]] std::uint64_t missions() const { return writer_.missions(); }

  void record(const MissionIndex& mission, const Trial& trial);
  void checkpoint() { writer_.checkpoint(); }

 private:
  const Study& study_;
  ResultsWriter writer_;
  std::vector<MoveRow> moves_;  // These two are kept for their capacity.
  std::vector<ReadingRow> readings_;
};

}  // namespace sonde
