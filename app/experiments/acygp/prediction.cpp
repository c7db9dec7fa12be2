#include <fmt/core.h>

#include <utility>

#include "sonde/app/experiments/acygp/experiments.h"
#include "sonde/app/experiments/acygp/gap_figure.h"
#include "sonde/app/experiments/acygp/protocols.h"

namespace sonde {
namespace {

/// The thesis's errors in one gap.
struct PublishedErrors {
  Estimate acygp;
  Estimate full;
  Estimate slfm;
  Estimate gpar;
};

/// Runs the AcyGP and its two baselines. `published` has an entry for each gap, and if there are
/// several, one for their mean.
Findings compare_models(const GapTask& task, const std::vector<PublishedErrors>& published,
                        std::string_view note) {
  const GapAttempt acygp = attempt(task);
  const GapAttempt full = attempt(task, {.penalise_edges = false});
  const GapAttempt independent = attempt(without_edges(task));

  Findings findings;
  findings.note = fmt::format(
      "The learned graph is {}, with a score of {:.2f}. {} SLFM and GPAR are quoted, not run. CPU "
      "time is that of training.",
      parents_text(task.spec, acygp.structure.graph), acygp.structure.score, note);
  for (std::size_t gap = 0; gap < published.size(); ++gap) {
    const bool mean = gap == task.gaps.size();
    const std::string quantity = fmt::format(
        "{} error{}",
        task.error == GapTask::Error::mean_absolute ? "mean absolute" : "standardised mean squared",
        mean ? ", on average" : " of " + task.spec.attributes[task.gaps[gap].attribute].name);
    const auto add = [&](const char* method, const Estimate& theirs, const GapAttempt* ours) {
      Finding row{.method = method, .quantity = quantity, .published = theirs, .decimals = 4};
      if (ours != nullptr) {
        row.ours.mean = mean ? ours->mean_error() : ours->errors[gap];
        row.cpu_seconds = ours->training_cpu_seconds;
      }
      findings.rows.push_back(std::move(row));
    };
    add("AcyGP", published[gap].acygp, &acygp);
    add("fully connected", published[gap].full, &full);
    add("independent GPs", {}, &independent);
    add("SLFM", published[gap].slfm, nullptr);
    add("GPAR", published[gap].gpar, nullptr);
  }
  for (const Gap& gap : task.gaps) {
    findings.figures.push_back(gap_figure(task, gap, acygp, independent));
  }
  findings.figures.push_back(graph_figure(task.spec, acygp.structure.graph, full.structure.graph));
  return findings;
}

Findings run_synthetic(const ExperimentSetting& /*setting*/) {
  const GapTask task = synthetic_task();
  Findings findings = compare_models(
      task,
      {{.acygp = reported(0.0086, 0.0003),
        .slfm = reported(1.00, 0.12),
        .gpar = reported(0.151, 0.004)}},
      "The thesis draws y3 <- y1 alone, which is how the data is made; an edge into y2 scores "
      "better, and does not put y2's second peak into y3. The data has no noise, so the error "
      "depends on which optimum a fit finds: the published figure averages runs from 0.0076 to "
      "0.0101.");
  findings.figures.insert(findings.figures.begin(), truth_figure(task));
  return findings;
}

Findings run_jura(const ExperimentSetting& setting) {
  return compare_models(
      jura_task(setting.data),
      {{.acygp = reported(0.3946, 0.0023),
        .slfm = reported(0.5352),
        .gpar = reported(0.3999, 4e-4)}},
      "The published figure averages nine runs at 0.3922 and one that stopped at 0.4169. Its "
      "standard error is printed as 0.023, a slip for 0.0023.");
}

Findings run_exchange(const ExperimentSetting& setting) {
  return compare_models(
      exchange_task(setting.data),
      {{reported(0.6010), reported(0.6425, 2e-4), reported(1.63, 0.10), reported(0.953, 0.022)},
       {reported(0.6353), reported(1.75, 0.15), reported(1.15, 0.11), reported(1.380, 0.075)},
       {reported(0.0292, 2.2e-4), reported(0.02936), reported(0.099, 0.033),
        reported(0.04091, 0.00095)},
       {reported(0.4218, 7e-5), reported(0.807, 0.050), reported(0.959, 0.082),
        reported(0.791, 0.028)}},
      "For CAD an independent GP does better than any model in the thesis, though its parents "
      "raise the score. "
      "The score is that of the three currencies with gaps. The thesis's own download of the rates "
      "is not published; this copy, inverted and rounded to five digits, moves errors by up to "
      "1%.");
}

Findings run_andromeda(const ExperimentSetting& setting) {
  return compare_models(
      andromeda_task(setting.data),
      {{reported(0.05324), reported(0.0962, 0.0020), reported(0.0934, 0.0057),
        reported(0.2087, 0.0024)},
       {reported(0.03210), reported(0.0387, 0.0021), reported(0.130, 0.019),
        reported(0.4626, 0.0027)},
       {reported(0.04267), reported(0.0675, 0.0021), reported(0.112, 0.011),
        reported(0.3356, 0.0020)}},
      "With no penalty on edges, many fully connected graphs score almost alike and predict "
      "differently, so that figure is not expected to match.");
}

}  // namespace

Experiment synthetic_experiment() {
  return {.name = "synthetic", .source = "thesis Table 5.2", .run = run_synthetic};
}

Experiment jura_experiment() {
  return {.name = "jura", .source = "thesis Table 5.3", .needs = {jura_file}, .run = run_jura};
}

Experiment exchange_experiment() {
  return {.name = "exchange",
          .source = "thesis Table 5.4",
          .data = DataStanding::rebuilt,
          .needs = {exchange_file},
          .run = run_exchange};
}

Experiment andromeda_experiment() {
  return {.name = "andromeda",
          .source = "thesis Table 5.5",
          .needs = {andromeda_file},
          .run = run_andromeda};
}

}  // namespace sonde
