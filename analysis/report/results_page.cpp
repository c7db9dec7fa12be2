#include "sonde/analysis/report/results_page.h"

#include "sonde/analysis/summary.h"

namespace sonde {

Page results_page(const ResultsReader& results, const std::string& title) {
  const Summary summary = summarise(results);
  return {.title = title,
          .planners = results.header().planners,
          .sections = {
              {"Provenance", {Listing{"The study", results.header().study}}},
          }};
}

}  // namespace sonde
