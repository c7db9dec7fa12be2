#include "sonde/app/calibrate/certificate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/risk_text.h"

namespace sonde {
namespace {

using Json = nlohmann::ordered_json;
using Outcome = Relaxation::Outcome;

std::string line_to_add(const Relaxation& found) {
  return fmt::format("relax = {}", found.attempts.back().relax);
}

std::string finding(const Relaxation& found) {
  switch (found.outcome) {
    case Outcome::certified:
      return fmt::format(
          "With {}, the risk bound holds at {:g}% confidence, on {} fresh trials.{} The "
          "certificate "
          "holds for this study only: calibrate again after any change to its scenario, model, "
          "truth, query, bound or planners, or to their budgets.",
          line_to_add(found), 100 * (1 - certificate_error_rate), found.attempts.back().trials,
          found.saturated ? " Beyond that, risk does not limit reward." : "");
    case Outcome::not_limiting:
      return "Risk does not limit reward in this study: no relaxation is shown to earn more.";
    case Outcome::no_gain:
      return "Risk limits reward, but the relaxations that earn more take too much of it to be "
             "certified.";
    case Outcome::no_room:
      return "There is no room to relax: even unrelaxed, this study uses too much of the allowed "
             "risk, or needs more than --trials to show that it does not.";
    case Outcome::not_certified:
      break;
  }
  return "No relaxation passed on fresh trials. More --search-trials may find one that does.";
}

/// Each once.
std::vector<std::string> assumptions(const Relaxation& found) {
  std::vector<std::string> all;
  for (const Relaxation::Change& change : found.changes) {
    const std::string text = risk_assumptions(change.after.value_or(change.before).risk);
    if (std::ranges::count(all, text) == 0) {
      all.push_back(text);
    }
  }
  return all;
}

TextTable change_table(const Relaxation& found) {
  constexpr auto left = TextTable::Align::left;
  TextTable table({{"case", left},
                   {"planner", left},
                   {"relax"},
                   {"merit"},
                   {"gain"},
                   {"95% interval"},
                   {"failure rate"},
                   {"allowed"},
                   {"used"}});
  for (const Relaxation::Change& change : found.changes) {
    const auto add = [&](const Relaxation::Standing& standing, bool relaxed) {
      const auto& [merit, risk] = standing;
      table.add({change.setting.label(), change.planner, fmt::to_string(risk.terms.relax),
                 fixed_text(merit.mean, 4), relaxed ? fixed_text(change.gain.mean, 4) : "",
                 relaxed ? interval_text(change.gain, 4) : "", brief_text(risk.rate.mean),
                 brief_text(risk.allowed.mean), percent_text(risk.share_used())});
    };
    add(change.before, false);
    if (const auto& after = change.after) {
      add(*after, true);
    }
  }
  return table;
}

Json json_of(const Relaxation::Standing& standing) {
  const auto& [merit, risk] = standing;
  return {{"trials", risk.counted.count},
          {"merit", merit.mean},
          {"merit_se", merit.se},
          {"failures", risk.failures},
          {"rate", risk.rate.mean},
          {"upper", risk.rate.high},
          {"uses_twins", risk.uses_twins},
          {"allowed", risk.allowed.mean},
          {"allowed_lower", risk.allowed.low},
          {"share_used", risk.share_used()}};
}

Json json_of(const Relaxation::Change& change) {
  Json json{{"name", change.planner},
            {"case", change.case_index},
            {"ranked_by", change.setting.aim.merit_name()},
            {"before", json_of(change.before)}};
  if (const auto& after = change.after) {
    const Estimate& gain = change.gain;
    json["after"] = json_of(*after);
    json["gain"] = {{"mean", gain.mean}, {"se", gain.se}, {"low", gain.low}, {"high", gain.high}};
  }
  return json;
}

}  // namespace

std::string relaxation_text(const Relaxation& found) {
  std::string text = fmt::format("Searched on seed {}.\n", found.search_seed);
  for (const auto& [relax, seed, trials, passed] : found.attempts) {
    text += fmt::format("relax = {} {} on {} fresh trials of seed {}.\n", relax,
                        passed ? "passed" : "did not pass", trials, seed);
  }
  text += fmt::format("\n{}\n{}\n\n{}\n", change_table(found).text(),
                      fmt::join(assumptions(found), "\n"), finding(found));
  return found.outcome == Outcome::certified
             ? fmt::format("{}\nTo use it, put this under [risk]:\n\n{}\n", text,
                           line_to_add(found))
             : text;
}

std::string relaxation_json(const Relaxation& found) {
  constexpr std::array outcomes{"certified", "not-limiting", "no-gain", "no-room", "not-certified"};
  const bool certified = found.outcome == Outcome::certified;
  Json json{{"conclusion", finding(found)},
            {"outcome", outcomes.at(static_cast<std::size_t>(found.outcome))},
            {"relax", certified ? Json(found.attempts.back().relax) : Json()},
            {"line", certified ? Json(line_to_add(found)) : Json()},
            {"confidence", 1 - certificate_error_rate},
            {"assumptions", assumptions(found)},
            {"search_seed", found.search_seed},
            {"attempts", Json::array()}};
  for (const auto& [relax, seed, trials, passed] : found.attempts) {
    json["attempts"].push_back(
        {{"relax", relax}, {"seed", seed}, {"trials", trials}, {"passed", passed}});
  }
  for (const Relaxation::Change& change : found.changes) {
    json["planners"].push_back(json_of(change));
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sonde
