#include <fmt/format.h>

#include <array>

#include "sonde/live/advice.h"

namespace sonde {
namespace {

const char* reason_words(Reason reason) {
  constexpr std::array words{"",
                             "the query is settled",
                             "the planner has nothing more to do",
                             "no moves are left",
                             "no move is possible within the budgets",
                             "the risk bound admits no further move",
                             "the vehicle is underway",
                             "the vehicle was lost"};
  return words.at(static_cast<std::size_t>(reason));
}

std::string stop_words(const RouteStop& stop, bool geographic) {
  if (!stop.at) {
    return stop.place;
  }
  return geographic ? fmt::format("{} (lon {:.6f}, lat {:.6f})", stop.place, stop.at->x, stop.at->y)
                    : fmt::format("{} ({:.9g}, {:.9g})", stop.place, stop.at->x, stop.at->y);
}

std::string first_few(std::vector<std::string> items) {
  constexpr std::size_t most = 8;
  if (const std::size_t all = items.size(); all > most + 1) {
    items.resize(most);
    items.push_back(fmt::format("and {} more", all - most));
  }
  return fmt::to_string(fmt::join(items, ", "));
}

std::string readings_words(std::span<const NamedReading> readings) {
  std::vector<std::string> items;
  for (const auto& [site, attribute, value] : readings) {
    items.push_back(fmt::format("{} at {}", attribute, site));
    if (value) {
      items.back() += std::visit([](const auto& one) { return fmt::format(" = {}", one); }, *value);
    }
  }
  return first_few(items);
}

std::string claim_words(const Claim& claim) {
  const double* number = std::get_if<double>(&claim.answer);
  std::string text =
      number != nullptr ? fmt::format("{:.6g}", *number) : std::get<std::string>(claim.answer);
  // The answer may be a whole map.
  if (const std::size_t cut = text.find(", ", 60); cut != std::string::npos) {
    text.replace(cut, std::string::npos, ", ... (--json has it all)");
  }
  if (claim.low && claim.high) {
    text += fmt::format(", within {:.6g} to {:.6g}", *claim.low, *claim.high);
  }
  return claim.confidence ? fmt::format("{} with chance {:.3g}", text, *claim.confidence) : text;
}

std::string risk_words(const Advice& advice) {
  const RiskAccount& risk = advice.risk;
  std::string text = fmt::format("{:.3g} spent{}", risk.spent, risk.known ? "" : ", or more");
  if (risk.allowed && risk.left) {
    text += fmt::format("; {:.3g} left of the {:.3g} that the bound, {}, allows{}", *risk.left,
                        *risk.allowed, risk.bound,
                        risk.counts_next ? " with the next move's reward" : "");
  }
  return advice.next ? fmt::format("{}\n{:9}The next move takes {:.3g}", text, "", advice.move_risk)
                     : text;
}

std::string next_words(const std::optional<std::string>& next, Reason reason) {
  return reason == Reason::planned
             ? next.value_or("")
             : fmt::format("{}, since {}", next ? *next + " on the way out" : "none",
                           reason_words(reason));
}

}  // namespace

std::string earlier_query_words(const Advice& advice) {
  return advice.asks_last     ? ""
         : advice.asking == 0 ? "[query]"
                              : fmt::format("[[next_query]] number {}", advice.asking);
}

std::string advice_text(const Advice& advice) {
  std::string text;
  const auto line = [&](std::string_view label, const std::string& words) {
    text += words.empty() ? "" : fmt::format("{:<9}{}\n", label, words);
  };
  std::vector<std::string> route;
  route.reserve(advice.route.size());
  for (const RouteStop& stop : advice.route) {
    route.push_back(stop_words(stop, advice.geographic));
  }
  line("Next",
       next_words(route.empty() ? std::nullopt : std::optional(route.front()), advice.reason));
  line("Vehicle", advice.vehicle_name);
  line("Reads", readings_words(advice.reads));
  line("Route", route.size() > 1 ? first_few(route) : "");
  line("From", fmt::format("{}, with {} move{} left; planner {}",
                           stop_words(advice.from, advice.geographic), advice.moves_left,
                           advice.moves_left == 1 ? "" : "s", advice.planner));
  line("Awaited", readings_words(advice.awaited));
  if (!advice.asks_last) {
    line("Aim", earlier_query_words(advice) + " for now; the answer below is to the last query");
  }
  line("Query", advice.query);
  line("Answer", advice.judged ? fmt::format("{}; score {:.4g}", claim_words(advice.verdict.claim),
                                             advice.verdict.score)
                               : "not worked out in time");
  line("Deadline", advice.cut_short() ? "cut short; decided by: " + advice.decided_by : "");
  if (advice.risk.allowed || advice.risk.spent + advice.move_risk > 0) {
    line("Risk", risk_words(advice));
  }
  for (const std::string& warning : advice.warnings) {
    line("Warning", warning);
  }
  for (const Contingency& then : advice.contingencies) {
    text += fmt::format("\nIf {} (chance {:.2g})\n", readings_words(then.readings), then.chance);
    line("  next", next_words(then.next, then.reason));
    line("  answer", claim_words(then.verdict.claim));
  }
  if (!advice.log_rows.empty()) {
    text += fmt::format("\nAfter the move, log this with the values read:\n{}\n{}\n",
                        advice.log_header, fmt::join(advice.log_rows, "\n"));
  }
  return text;
}

}  // namespace sonde
