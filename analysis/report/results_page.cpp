#include "sonde/analysis/report/results_page.h"

#include "sonde/analysis/summary.h"

namespace sonde {

Page results_page(const ResultsReader& results, const std::string& title) {
  const Summary summary = summarise(results);
  return {.title = title,
          .planners = summary.header.planners,
          .sections = {
              {"Provenance", {Listing{"The study", summary.header.study}}},
          }};
}

}  // namespace sonde
