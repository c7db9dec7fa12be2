#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>

#include "sonde/campaign/progress.h"
#include "sonde/campaign/study.h"
#include "sonde/store/writer.h"

namespace sonde {

class Ranks;

struct CampaignOptions {
  std::size_t threads = 0;  ///< 0: one for each core.
  IfExists if_exists = IfExists::refuse;
  /// Handle the process's signals for crashes, so that resuming records a mission that crashed as
  /// an error and gets past it.
  bool catch_crashes = false;
  const std::atomic<bool>* interrupt = nullptr;      ///< Set it to stop early.
  std::function<void(const Progress&)> on_progress;  ///< Called often, from another thread.
  std::optional<Shard> shard;  ///< Play only these trials, for merge_shards().
  Ranks* ranks = nullptr;      ///< Share the missions among these, whose threads are their own.
};

/// Plays the study's missions into a results file, which is complete and readable throughout.
/// A mission that throws is recorded, and the others go on. An interrupted campaign keeps what it
/// has, and returns a Progress that is not complete. Throws as ResultsWriter does.
///
///     run_campaign(load_study("escape.toml", built_in_registry()), "escape.h5");
Progress run_campaign(const Study& study, const std::filesystem::path& results,
                      const CampaignOptions& options = {});

/// The mission of this number, as locate() counts them. Throws Interrupted once `stop` is set.
[[nodiscard]] Trial play_mission(const Study& study, std::uint64_t mission,
                                 const std::atomic<bool>& stop);

}  // namespace sonde
