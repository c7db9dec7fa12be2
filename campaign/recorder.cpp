#include "sonde/campaign/recorder.h"

#include <algorithm>
#include <map>
#include <set>

#include "sonde/store/provenance.h"

namespace sonde {
namespace {

ScoreRange score_range(const Problem& problem) {
  const Query& query = problem.query;
  const Objective& objective = query.objective;
  constexpr ScoreRange chance{.least = 0, .most = 1};
  if (objective.top) {
    return chance;
  }
  if (objective.kind == Objective::Kind::value) {
    return query.of->type().kind == AnswerType::Kind::boolean ? chance : ScoreRange{};
  }
  // Information, and the density of a continuous answer, have no greatest value.
  const bool counted = query.spread == Spread::few || problem.prior->enumeration() != nullptr;
  return objective.kind == Objective::Kind::probability && counted ? chance
                                                                   : ScoreRange{.least = 0};
}

RiskTerms risk_terms(const Simulator& simulator) {
  const Problem& problem = simulator.problem();
  RiskTerms terms{.assumptions = problem.scenario->risk_assumptions};
  if (const std::optional<RiskPolicy>& policy = problem.risk) {
    terms.bound = policy->bound;
    terms.rule = policy->rule == RiskPolicy::Rule::basic ? "basic" : "shared";
    terms.relax = policy->relax;
  }
  if (simulator.truth().worlds != problem.prior) {
    terms.truth_differs = "worlds";
  }
  if (!simulator.truth().motions.empty()) {
    terms.truth_differs += terms.truth_differs.empty() ? "motion" : " and motion";
  }
  return terms;
}

void widen(std::size_t& width, std::span<const std::string> texts) {
  for (const std::string& text : texts) {
    width = std::max(width, text.size());
  }
}

void fit_answers(Layout& layout, const AnswerType& type) {
  switch (type.kind) {
    case AnswerType::Kind::boolean:
      break;
    case AnswerType::Kind::number:
      layout.answer_width = any_width;  // In case another case makes the column text.
      break;
    case AnswerType::Kind::label:
      layout.text_answers = true;
      widen(layout.answer_width, type.labels);
      break;
    case AnswerType::Kind::tuple:
      layout.text_answers = true;
      layout.answer_width = any_width;
      break;
  }
}

Layout layout_of(const Study& study) {
  Layout layout{.planner_width = 1,
                .place_width = 1,
                .site_width = 1,
                .attribute_width = 1,
                .ending_width = 12,
                .answer_width = 1,
                .geographic = true,
                .score_units = "nat"};
  for (const Case& one : study.cases) {
    const Problem& problem = one.simulator.problem();
    for (const NamedPlanner& planner : one.planners) {
      widen(layout.planner_width, {&planner.name, 1});
    }
    for (const Metric& metric : one.simulator.metrics()) {
      layout.metrics.insert(metric.name);
    }
    for (const Gauges& gauges : one.simulator.gauges()) {
      layout.metrics.insert(gauges.names.begin(), gauges.names.end());
    }
    for (const Problem& vehicle : one.simulator.operation().phases.front().vehicles) {
      widen(layout.place_width, vehicle.scenario->places.all());
    }
    widen(layout.site_width, problem.scenario->domain->sites.all());
    widen(layout.attribute_width, problem.prior->domain()->attributes.all());
    for (const AttributeTraits& traits : problem.prior->domain()->traits) {
      widen(layout.label_width, traits.labels);
    }
    if (problem.query.of) {
      fit_answers(layout, problem.query.answer().type());
    }
    layout.geographic = layout.geographic && problem.scenario->geographic;
    if (problem.query.objective.kind != Objective::Kind::information) {
      layout.score_units = "1";
    }
  }
  return layout;
}

Atlas atlas_of(const Study& study) {
  Atlas atlas;
  std::map<const Scenario*, std::size_t> numbers;
  for (const Case& one : study.cases) {
    const Scenario& scenario = *one.simulator.problem().scenario;
    if (!numbers.contains(&scenario)) {
      const std::span<const std::string> ids = scenario.domain->sites.all();
      StoredMap stored{.geographic = scenario.geographic,
                       .site_ids = {ids.begin(), ids.end()},
                       .map = map_of(scenario)};
      const auto same = std::ranges::find(atlas.maps, stored);
      numbers[&scenario] = static_cast<std::size_t>(same - atlas.maps.begin());
      if (same == atlas.maps.end()) {
        atlas.maps.push_back(std::move(stored));
      }
    }
    atlas.map_of_case.push_back(numbers[&scenario]);
  }
  return atlas;
}

void append_replay(ResultsWriter& writer, const MissionId& id, const Domain& domain,
                   const Trial& trial) {
  const std::size_t sites = domain.sites.size();
  for (const auto& [step, belief] : trial.snapshots) {
    for (std::size_t at = 0; at < trial.truth.size(); ++at) {
      writer.append_replay({.mission = id,
                            .step = step,
                            .attribute = domain.attributes[at / sites],
                            .site = domain.sites[at % sites],
                            .truth = as_written(trial.truth[at]),
                            .mean = as_written(belief.means[at]),
                            .sd = as_written(belief.sds[at])});
    }
  }
}

Datum datum_of(const std::optional<Answer>& answer) {
  return answer ? std::visit([](const auto& value) { return Datum(value); }, *answer) : missing;
}

}  // namespace

Header header_of(const Study& study, const std::optional<Shard>& shard) {
  Header header{.version = sonde_version(),
                .host = host_name(),
                .cpu = cpu_name(),
                .study = study.resolved,
                .seed = study.seed,
                .planned_trials = study.trials,
                .shard = shard,
                .precision = study.precision,
                .cases = study.cases.size()};
  for (const NamedPlanner& planner : study.cases.front().planners) {
    header.planners.push_back(planner.name);
  }
  for (const auto& [key, value] : study.cases.front().settings) {
    header.sweep_keys.push_back(key);
  }
  std::set<std::string> shares;
  for (const Case& one : study.cases) {
    for (const auto& [key, value] : one.settings) {
      header.sweep_values.push_back(value);
    }
    const ScoreRange range = score_range(one.simulator.problem());
    header.score_least.push_back(range.least);
    header.score_most.push_back(range.most);
    header.aims.push_back(one.aim);
    header.risks.push_back(risk_terms(one.simulator));
    for (const Gauges& gauges : one.simulator.gauges()) {
      shares.insert(gauges.shares.begin(), gauges.shares.end());
    }
  }
  header.share_gauges.assign(shares.begin(), shares.end());
  for (const InputFile& input : study.inputs) {
    header.input_names.push_back(input.name);
    header.input_sha256.push_back(input.sha256);
  }
  return header;
}

MissionIndex locate(const Study& study, std::uint64_t mission) {
  const std::size_t planners = study.cases.front().planners.size();
  return {.trial = mission / planners / study.cases.size(),
          .case_index = mission / planners % study.cases.size(),
          .planner = mission % planners};
}

Recorder::Recorder(const Study& study, const std::filesystem::path& file, IfExists if_exists,
                   const std::optional<Shard>& shard)
    : study_(study),
      writer_(file, header_of(study, shard), layout_of(study), if_exists, atlas_of(study)) {}

void Recorder::record(const MissionIndex& mission, const Trial& trial) {
  const Case& played = study_.cases[mission.case_index];
  const Operation& operation = played.simulator.operation();
  const Domain& domain = *played.simulator.problem().prior->domain();
  const MissionId id{.planner = played.planners[mission.planner].name,
                     .case_index = static_cast<std::int64_t>(mission.case_index),
                     .trial = static_cast<std::int64_t>(mission.trial)};

  moves_.clear();
  for (const MoveRecord& move : trial.moves) {
    const Scenario& scenario = operation.scenario(move.vehicle);
    const Point departure = scenario.coordinates[index(move.from)];
    const Point arrival = scenario.coordinates[index(move.to)];
    moves_.push_back({.mission = id,
                      .step = std::ssize(moves_) + 1,
                      .vehicle = move.vehicle,
                      .time_s = move.time_s,
                      .energy_j = move.energy_j,
                      .distance_m = move.distance_m,
                      .from = scenario.places[index(move.from)],
                      .to = scenario.places[index(move.to)],
                      .from_x = departure.x,
                      .from_y = departure.y,
                      .x = arrival.x,
                      .y = arrival.y,
                      .risk = move.risk,
                      .failed = move.failed ? 1 : 0,
                      .score = move.score.value_or(missing),
                      .expected = move.expected.value_or(missing),
                      .cpu_seconds = move.cpu_seconds,
                      .metrics = move.metrics});
  }

  readings_.clear();
  for (const ReadingRecord& taken : trial.readings) {
    const auto& [probe, value] = taken.reading;
    const std::span<const std::string> labels = domain.labels(probe.attribute);
    readings_.push_back({.mission = id,
                         .step = taken.step,
                         .vehicle = taken.vehicle,
                         .time_s = taken.time_s,
                         .site = domain.sites[index(probe.site)],
                         .attribute = domain.attributes[index(probe.attribute)],
                         .value = value.value_or(missing),
                         .label = value && !labels.empty()
                                      ? labels[static_cast<std::size_t>(*value)]
                                      : std::string_view()});
  }

  const Point start = operation.scenario(0).coordinates[index(operation.scenario(0).start.place)];
  const ErrorRow error{
      .mission = id, .seed = static_cast<std::int64_t>(study_.seed), .cause = trial.error};
  writer_.append({.trial = {.mission = id,
                            .score = trial.score.value_or(missing),
                            .start_score = trial.start_score.value_or(missing),
                            .expected = moves_.empty() ? missing : moves_.front().expected,
                            .answer = datum_of(trial.answer),
                            .confidence = trial.confidence.value_or(missing),
                            .answer_low = trial.answer_low.value_or(missing),
                            .answer_high = trial.answer_high.value_or(missing),
                            .true_answer = datum_of(trial.true_answer),
                            .moves = std::ssize(moves_),
                            .cost = trial.cost.value_or(missing),
                            .ending = name(trial.ending),
                            .risk = trial.risk(),
                            .twin_loss = trial.twin_loss.value_or(missing),
                            .start_x = start.x,
                            .start_y = start.y,
                            .cpu_seconds = trial.cpu_seconds,
                            .metrics = trial.metrics},
                  .moves = moves_,
                  .readings = readings_,
                  .errors = {&error, trial.ending == Ending::error ? 1U : 0U}});
  append_replay(writer_, id, domain, trial);
}

}  // namespace sonde
