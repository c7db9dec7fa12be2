#include "sonde/app/experiments/seep_depths.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "sonde/analysis/report/chart.h"
#include "sonde/store/replays.h"

namespace sonde {
namespace {

/// Each planner's first mission in each field.
std::vector<StoredReplay> first_seep_missions(const Study& study, const ResultsReader& results) {
  std::vector<std::size_t> sites;
  sites.reserve(study.cases.size());
  for (const Case& field : study.cases) {
    sites.push_back(field.simulator.problem().prior->domain()->sites.size());
  }
  std::vector<StoredReplay> missions;
  for_each_replay(results, sites, [&](StoredReplay mission) {
    const bool first = mission.trial == 0;
    if (first) {
      missions.push_back(std::move(mission));
    }
    return first;
  });
  return missions;
}

Figure dive_depths_figure(const Case& field, std::span<const StoredReplay> missions,
                          const ResultsReader& results) {
  const Domain& domain = *field.simulator.problem().prior->domain();
  const auto& depths = std::get<std::vector<double>>(
      std::ranges::find(domain.columns, "depth", &KnownColumn::name)->values);
  const auto seeps =
      results.table("replays").read<Doubles>("truth", missions.front().beliefs.at(0).block);

  Chart chart{.x = {.title = "Sites", .categories = {"the whole field"}},
              .y = {"Depth (m)"},
              .panels = {{.series = {{"seep"}, {"no seep"}}}}};
  const auto add = [&](std::size_t site) {
    chart.panels[0].series[seeps[site] == 1 ? 0 : 1].points.push_back(
        {static_cast<double>(chart.x.categories.size() - 1), depths[site]});
  };
  for (std::size_t site = 0; site < depths.size(); ++site) {
    add(site);
  }
  for (const StoredReplay& mission : missions) {
    if (mission.case_index == 0) {
      chart.x.categories.push_back("read by " + field.planners[mission.planner].name);
      for (const StoredReplay::Taken& reading : mission.readings) {
        add(domain.sites.index(reading.site, {}));
      }
    }
  }
  return chart_figure("depths", chart,
                      "The depth of every site of the first field, and of those that each planner "
                      "reads in the first trial.");
}

/// In nats, for an answer that is one number with few values.
double answer_entropy(const Belief& belief, const QueryFunction& answer) {
  constexpr std::size_t worlds = 1024;
  Arena arena;
  const auto bank = belief.draw(worlds, Key{});
  std::map<float, double> chances;
  for (const float value : std::get<Reals>(answer.evaluate(*bank, {}, arena).front())) {
    chances[value] += 1.0 / worlds;
  }
  double entropy = 0;
  for (const auto& [value, chance] : chances) {
    entropy -= chance * std::log(chance);
  }
  return entropy;
}

/// A score is a divergence from the prior, so the entropy takes the beliefs themselves.
Figure range_entropy_figure(const Study& study, std::span<const StoredReplay> missions) {
  const Case& first = study.cases.front();
  const std::size_t dives = first.simulator.problem().scenario->start.moves_left;
  std::vector entropies(first.planners.size(), std::vector<RunningMean>(dives + 1));
  for (const StoredReplay& mission : missions) {
    const Problem& problem = study.cases[mission.case_index].simulator.problem();
    const Domain& domain = *problem.prior->domain();
    std::shared_ptr<const Belief> belief = problem.prior;
    for (std::size_t dive = 0; dive <= dives; ++dive) {
      entropies[mission.planner][dive].add(answer_entropy(*belief, *problem.query.of));
      if (dive < mission.readings.size()) {
        const StoredReplay::Taken& taken = mission.readings[dive];
        const Reading reading{{Attribute{domain.attributes.index(taken.attribute, {})},
                               Site{domain.sites.index(taken.site, {})}},
                              taken.value};
        belief = belief->given({&reading, 1});
      }
    }
  }
  Chart chart{.x = {"Dives"}, .y = {"Entropy of the depth range (nats)"}, .panels = {{}}};
  for (std::size_t planner = 0; planner < entropies.size(); ++planner) {
    Chart::Series series{first.planners[planner].name, Chart::Mark::marked_line};
    for (const RunningMean& entropy : entropies[planner]) {
      Chart::Point point = point_at(static_cast<double>(series.points.size()), entropy.estimate());
      point.low = std::max(point.low, 0.0);
      series.points.push_back(point);
    }
    chart.panels[0].series.push_back(std::move(series));
  }
  return chart_figure("entropy", chart,
                      "The entropy that is left after each dive, in the first trial of each field: "
                      "the mean over fields, with a 95% band.");
}

}  // namespace

std::vector<Figure> seep_depth_figures(const Study& study, const ResultsReader& results) {
  const std::vector<StoredReplay> missions = first_seep_missions(study, results);
  if (missions.empty()) {
    return {};
  }
  return {dive_depths_figure(study.cases.front(), missions, results),
          range_entropy_figure(study, missions)};
}

}  // namespace sonde
