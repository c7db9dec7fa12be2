#include "sonde/app/precise_campaign.h"

#include <algorithm>

#include "sonde/analysis/looks.h"
#include "sonde/analysis/precision.h"

namespace sonde {

Progress run_to_precision(Study study, const std::filesystem::path& results,
                          CampaignOptions options) {
  if (!study.precision) {
    return run_campaign(study, results, options);
  }
  const double precision = *study.precision;
  const std::uint64_t cap = study.trials;
  const std::uint64_t per_trial = study.cases.size() * study.cases.front().planners.size();

  std::optional<Progress> so_far;
  const auto overall = [&](Progress stage) {
    if (so_far) {
      stage.resumed = so_far->resumed;
      stage.elapsed_s += so_far->elapsed_s;
    }
    return stage;
  };
  if (options.on_progress) {
    options.on_progress = [&, show = options.on_progress](const Progress& stage) {
      show(overall(stage));
    };
  }

  for (study.trials = std::min(next_look(0), cap);;) {
    const Progress progress = overall(run_campaign(study, results, options));
    // A resumed file may be past this look already.
    const bool at_look = progress.done == progress.missions;
    if (!progress.complete() || study.trials == cap ||
        (at_look && precision_reached(summarise(ResultsReader(results))) <= precision)) {
      return progress;
    }
    const std::uint64_t begun = (progress.done + per_trial - 1) / per_trial;
    study.trials = std::min(next_look(std::max(begun, study.trials + 1)), cap);
    options.if_exists = IfExists::resume;
    so_far = progress;
  }
}

}  // namespace sonde
