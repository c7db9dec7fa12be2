#include "sonde/analysis/risk_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sonde/analysis/number_text.h"

namespace sonde {
namespace {

constexpr TextTable::Align left = TextTable::Align::left;

std::string range_text(const Estimate& rate) {
  return std::isnan(rate.low)
             ? "-"
             : fmt::format("[{}, {}]", brief_text(rate.low), brief_text(rate.high));
}

std::string undecided_note(const RiskSummary& risk) {
  const std::string hint = risk.by_twins.count == 0 && risk.allowed.mean < 0.01
                               ? " With rare_events = true in the study, far fewer may."
                               : "";
  if (const std::optional<std::uint64_t>& needed = risk.trials_needed) {
    return fmt::format("undecided after {} trials. At these rates, about {} would decide.{}",
                       risk.counted.count, *needed, hint);
  }
  return risk.awaits_reward()
             ? "undecided, as no trial has earned anything, and a rare reward may yet justify the "
               "risk."
             : "undecided, and at these rates no number of trials would decide.";
}

std::string why_twins_are_unused(const RiskSummary& risk) {
  if (risk.errors > 0 || risk.by_twins.count < risk.counted.count) {
    return "some missions or twins ended in an error";
  }
  return risk.twin_losses < fewest_twin_losses
             ? fmt::format("they are worth under {} losses", fewest_twin_losses)
             : "they disagree with the count, so their weights cannot be trusted";
}

std::string truth_sentence(const RiskTerms& terms) {
  return terms.truth_differs.empty()
             ? "The worlds and the motion simulated are those that the planners assume."
             : fmt::format("[truth] gives other {} than the planners assume.", terms.truth_differs);
}

std::size_t count_of(const Summary& summary, RiskVerdict verdict) {
  return std::ranges::count_if(summary.planners,
                               [&](const auto& one) { return one.risk.verdict == verdict; });
}

}  // namespace

TextTable risk_table(std::span<const PlannerSummary> planners) {
  TextTable table({{"planner", left},
                   {"failures"},
                   {"rate"},
                   {"95% interval"},
                   {"charged"},
                   {"allowed"},
                   {"95% interval"},
                   {"used"},
                   {"verdict", left}});
  if (std::ranges::none_of(planners, &RiskSummary::matters, &PlannerSummary::risk)) {
    return table;
  }
  for (const PlannerSummary& planner : planners) {
    const RiskSummary& risk = planner.risk;
    const std::optional<RiskVerdict>& verdict = risk.verdict;
    table.add({planner.name, fmt::to_string(risk.failures), brief_text(risk.counted.mean),
               range_text(risk.counted), brief_text(risk.charged.mean),
               verdict ? brief_text(risk.allowed.mean) : "",
               verdict && !risk.terms.bound.constant() ? range_text(risk.allowed) : "",
               verdict ? percent_text(risk.share_used()) : "",
               verdict ? fmt::format("{}{}", name(*verdict), risk.uses_twins ? ", with twins" : "")
                       : ""});
  }
  return table;
}

TextTable twin_table(std::span<const PlannerSummary> planners) {
  TextTable table(
      {{"planner", left}, {"rate by twins"}, {"se"}, {"95% interval"}, {"effective losses"}});
  for (const PlannerSummary& planner : planners) {
    if (const Estimate& twins = planner.risk.by_twins; twins.count > 0) {
      table.add({planner.name, brief_text(twins.mean), brief_text(twins.se), range_text(twins),
                 fixed_text(planner.risk.twin_losses, 0)});
    }
  }
  return table;
}

std::vector<std::string> risk_notes(std::span<const PlannerSummary> planners) {
  std::vector<std::string> notes;
  for (const PlannerSummary& planner : planners) {
    const RiskSummary& risk = planner.risk;
    std::vector<std::string> own;
    if (risk.verdict == RiskVerdict::undecided) {
      own.push_back(undecided_note(risk));
    }
    if (risk.verdict == RiskVerdict::violated && risk.reward_unlimited &&
        risk.rate.low <= risk.terms.bound.chances.back()) {
      own.emplace_back("the verdict assumes that no rare mission earns far more than those met.");
    }
    if (risk.matters() && risk.errors > 0) {
      own.emplace_back("the rate's high end counts errors as failures.");
    }
    if (risk.by_twins.count > 0 && !risk.uses_twins) {
      own.push_back(fmt::format("the twins are not used, as {}.", why_twins_are_unused(risk)));
    }
    for (const std::string& note : own) {
      notes.push_back(planner.name + ": " + note);
    }
  }
  return notes;
}

std::string risk_assumptions(const RiskSummary& risk) {
  const RiskTerms& terms = risk.terms;
  return fmt::format(
      "{} {}{}", truth_sentence(terms),
      terms.assumptions.empty()
          ? "Only the failures that the scenario simulates are counted, and no other loss."
          : terms.assumptions,
      risk.uses_twins ? " Twins assume that no rare kind of mission is far riskier than those met."
                      : "");
}

std::string risk_statement(const RiskSummary& risk) {
  const RiskTerms& terms = risk.terms;
  std::string text = "The study has no risk bound. ";
  if (terms.bounded()) {
    text = fmt::format(
        "The risk bound is {}, by the {} rule{}. Each verdict has at least {:.4g}% confidence, "
        "which "
        "covers the failure rate and the mean reward together. ",
        terms.bound.text, terms.rule,
        terms.relax == 1 ? "" : fmt::format(", and planners may take {:g} times it", terms.relax),
        100 * (1 - risk.error_rate));
  }
  return text + risk_assumptions(risk);
}

std::vector<std::string> risk_statements(const Summary& summary) {
  std::vector<std::string> statements;
  for (std::size_t index = 0; index < summary.cases.size(); ++index) {
    const std::span<const PlannerSummary> planners = summary.planners_in(index);
    for (const PlannerSummary& planner : planners) {
      RiskSummary risk = planner.risk;
      risk.uses_twins =
          std::ranges::any_of(planners, &RiskSummary::uses_twins, &PlannerSummary::risk);
      const std::string statement = risk_statement(risk);
      if (risk.matters() && std::ranges::count(statements, statement) == 0) {
        statements.push_back(statement);
      }
    }
  }
  return statements;
}

std::string violation_sentence(const Summary& summary) {
  const std::size_t violations = count_of(summary, RiskVerdict::violated);
  if (violations == 0) {
    return "";
  }
  const PlannerSummary& worst = *std::ranges::max_element(summary.planners, {}, [](auto& one) {
    return one.risk.verdict == RiskVerdict::violated ? one.risk.share_used() : 0;
  });
  const std::string label = summary.cases[worst.case_index].label();
  return fmt::format(
      "The risk bound is violated{}: {} fails at a rate of {} (95% interval {} to {}){}, and {} is "
      "allowed",
      violations == 1 ? ""
                      : fmt::format(" in {} of {} verdicts", violations, summary.planners.size()),
      worst.name, brief_text(worst.risk.rate.mean), brief_text(worst.risk.rate.low),
      brief_text(worst.risk.rate.high), label.empty() ? "" : " where " + label,
      brief_text(worst.risk.allowed.mean));
}

std::string risk_clause(const Summary& summary) {
  const std::size_t holds = count_of(summary, RiskVerdict::holds);
  const std::size_t undecided = count_of(summary, RiskVerdict::undecided);
  const std::size_t verdicts = holds + undecided + count_of(summary, RiskVerdict::violated);
  if (undecided > 0) {
    return "; the risk bound is undecided" +
           (undecided == verdicts ? "" : fmt::format(" in {} of {} verdicts", undecided, verdicts));
  }
  if (holds == summary.planners.size()) {
    return "; the risk bound holds";
  }
  std::uint64_t failures = 0;
  std::uint64_t missions = 0;
  for (const PlannerSummary& planner : summary.planners) {
    failures += planner.risk.verdict ? 0 : planner.risk.failures;
    missions += planner.risk.verdict ? 0 : planner.trials;
  }
  return failures == 0 ? ""
                       : fmt::format("; {} of {} missions with no risk bound lost the vehicle",
                                     failures, missions);
}

}  // namespace sonde
