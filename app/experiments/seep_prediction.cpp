#include "sonde/app/experiments/seep_prediction.h"

#include <fmt/core.h>

#include <Eigen/Core>
#include <limits>

#include "sonde/models/acygp/fit.h"
#include "sonde/scenarios/seep_field/margin.h"

namespace sonde {
namespace {

constexpr std::size_t seep_column = 4;  // After the four signs.

ModelSpec seep_spec(bool with_edges) {
  ModelSpec spec{.inputs = {{"x"}, {"y"}}, .other_edges = false};
  for (const char* name : {"mound", "pockmark", "fault", "backscatter", "seep"}) {
    spec.attributes.push_back({.name = name, .type = AttributeType::binary});
  }
  for (std::size_t sign = 0; with_edges && sign < seep_column; ++sign) {
    spec.edges.push_back(
        {.from = sign, .to = seep_column, .presence = EdgeRule::Presence::required});
  }
  return spec;
}

Observations seep_observations(const std::vector<SeepSite>& sites) {
  Observations table{.inputs = Eigen::MatrixXd(sites.size(), 2),
                     .values = Eigen::MatrixXd(sites.size(), seep_column + 1),
                     .noise = std::vector<Noise>(seep_column + 1)};
  for (Eigen::Index row = 0; const SeepSite& site : sites) {
    table.inputs.row(row) << site.position.x, site.position.y;
    table.values.row(row++) =
        Eigen::RowVector<bool, seep_column + 1>(site.mound, site.pockmark, site.fault,
                                                site.backscatter, site.seep)
            .cast<double>();
  }
  return table;
}

Findings compare_seep_models(const ExperimentSetting& setting) {
  const std::uint64_t fields = setting.repeats(20);
  RunningMean with_edges;
  RunningMean without_edges;
  RunningMean true_chances;
  RunningMean gain;
  for (std::uint64_t field = 1; field <= fields; ++field) {
    const SeepErrors errors = predict_hidden_seeps(field);
    with_edges.add(errors.with_edges);
    without_edges.add(errors.without_edges);
    true_chances.add(errors.true_chances);
    gain.add(errors.without_edges - errors.with_edges);
  }
  const auto row = [](const char* method, const Estimate& published, const RunningMean& ours) {
    return Finding{.method = method,
                   .quantity = "mean absolute error in the chance of a seep",
                   .published = published,
                   .ours = ours.estimate()};
  };
  return {.rows = {row("AcyGP", reported(0.066, 0.035), with_edges),
                   row("without edges", reported(0.303, 0.044), without_edges),
                   row("the generator's chances", {}, true_chances)},
          .note = fmt::format(
              "The Costa Rica table is not available. In generated fields, {} in all, the edges "
              "lower the error by {:.3f}, with a standard error of {:.3f}. The published error is "
              "out of reach there, as the generator's own chances show. The thesis's baseline "
              "shares latent processes among the attributes, and ours does not.",
              fields, gain.estimate().mean, gain.estimate().se)};
}

}  // namespace

SeepErrors predict_hidden_seeps(std::uint64_t field) {
  constexpr Eigen::Index repeats = 6;
  constexpr Eigen::Index hidden = 8;
  const std::vector<SeepSite> sites = Margin(field).sites(112);
  const Observations truth = seep_observations(sites);
  const auto error_of = [&](const ModelSpec& spec) {
    double sum = 0;
    // Sites come in no order, so consecutive ones are a fair sample.
    for (Eigen::Index first = 0; first < repeats * hidden; first += hidden) {
      Observations shown = truth;
      shown.values.col(seep_column)
          .segment(first, hidden)
          .setConstant(std::numeric_limits<double>::quiet_NaN());
      const Eigen::MatrixXd misses =
          predict(spec, fit_acygp(spec, shown).laws, shown).means - truth.values;
      sum += misses.col(seep_column).segment(first, hidden).lpNorm<1>();
    }
    return sum / (repeats * hidden);
  };
  SeepErrors errors{error_of(seep_spec(true)), error_of(seep_spec(false))};
  for (const SeepSite& site : std::span(sites).first(repeats * hidden)) {
    errors.true_chances +=
        (site.seep ? 1 - site.seep_chance : site.seep_chance) / (repeats * hidden);
  }
  return errors;
}

Experiment seep_prediction_experiment() {
  return {.name = "seep-prediction",
          .source = "thesis Table 5.6",
          .data = DataStanding::substitute,
          .run = compare_seep_models};
}

}  // namespace sonde
