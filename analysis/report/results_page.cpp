#include "sonde/analysis/report/results_page.h"

#include "sonde/analysis/conclusion.h"
#include "sonde/analysis/report/map_visits.h"
#include "sonde/analysis/report/replay.h"
#include "sonde/analysis/report/sections.h"

namespace sonde {

Page results_page(const ResultsReader& results, const std::string& title) {
  const Summary summary = summarise(results);
  const MapDrawings maps(results);
  return {.title = title,
          .lead = conclusion(summary) +
                  (summary.same_worlds() ? "" : " " + mixed_levels_note(summary.levels())),
          .planners = results.header().planners,
          .sections = {
              scores_section(summary),
              differences_section(summary),
              risk_section(summary),
              progress_section(summary, score_curves(results)),
              gauges_section(summary, results),
              cpu_section(summary),
              sweeps_section(summary),
              lengths_section(summary),
              calibration_section(summary),
              visits_section(results, maps),
              replay_section(results, maps),
              errors_section(summary),
              provenance_section(summary),
          }};
}

}  // namespace sonde
