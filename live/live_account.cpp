// What a LiveMission says of its risk, and of the gaps in what it was told.

#include <fmt/core.h>

#include <algorithm>

#include "sonde/live/live_mission.h"
#include "sonde/sim/risk/ledger.h"

namespace sonde {
namespace {

bool exceeds(double spent, double allowed) { return spent > allowed * (1 + 1e-9); }

}  // namespace

// A vehicle that the study never puts at risk has no share.
std::optional<std::size_t> LiveMission::overspender(Mission& now) const {
  for (std::size_t vehicle = 0; vehicle < fleet_.size(); ++vehicle) {
    if (const Unit& unit = fleet_[vehicle]; unit.strayed) {
      Ledger* ledger = now.ledger(vehicle);
      if (!unit.risk_known || exceeds(unit.state.risk, ledger != nullptr ? ledger->allowed() : 0)) {
        return vehicle;
      }
    }
  }
  return std::nullopt;
}

RiskAccount LiveMission::account(Mission& now, std::size_t vehicle) const {
  const Unit& unit = fleet_[vehicle];
  RiskAccount risk{.spent = unit.state.risk, .known = unit.risk_known};
  if (Ledger* ledger = now.ledger(vehicle)) {
    const double allowed = ledger->allowed();
    risk.bound = setup_->operation().scored().risk->bound.text;
    risk.allowed = allowed;
    risk.passed = unit.strayed && exceeds(risk.spent, allowed);
    risk.overspender = overspender(now);
    risk.left = risk.overspender ? 0 : std::max(allowed - risk.spent, 0.0);
  }
  return risk;
}

Reason LiveMission::hindrance(const Advice& advice, bool heeds_bound) const {
  const Unit& unit = fleet_[advice.vehicle];
  return unit.lost                                ? Reason::lost
         : unit.underway                          ? Reason::underway
         : heeds_bound && advice.risk.overspender ? Reason::risk
                                                  : Reason::planned;
}

Advice LiveMission::standing(std::size_t vehicle) const {
  check_vehicle(vehicle);
  Mission now = present();
  Advice advice = bare_advice(now, vehicle);
  advice.risk = account(now, vehicle);
  advice.reason = hindrance(advice, true);
  add_warnings(advice);
  return advice;
}

// Under a bound that grows, a move may be admitted only for the reward that it should bring.
void LiveMission::count_on_move(Mission& now, const Move& move, Advice& advice) {
  RiskAccount& risk = advice.risk;
  Ledger* ledger = now.ledger(advice.vehicle);
  if (ledger == nullptr || advice.reason == Reason::risk || move.risk <= risk.left.value_or(1) ||
      std::ranges::count(ledger->admissible(), move.to, &Move::to) == 0) {
    return;
  }
  if (const double allowed = ledger->allowed_by(ledger->backing(move)); allowed > risk.allowed) {
    risk.allowed = allowed;
    risk.left = allowed - risk.spent;
    risk.counts_next = true;
  }
}

void LiveMission::add_warnings(Advice& advice) const {
  std::vector<std::string>& warnings = advice.warnings;
  if (const std::optional<std::string> odd = odd_.warning(setup_->domain())) {
    warnings.push_back(*odd);
  }
  std::vector<Probe> unread = fleet_[advice.vehicle].overdue;
  if (setup_->operation().delay_s == 0 && !fleet_[advice.vehicle].underway) {
    std::ranges::copy(due(advice.vehicle), std::back_inserter(unread));
  }
  if (!unread.empty() && advice.reason != Reason::settled) {
    const NamedReading last = named_reading({unread.back(), std::nullopt}, setup_->domain());
    warnings.push_back(
        fmt::format("The reading of {} at {} has no record, and counts as missed{}.",
                    in_quotes(last.attribute), in_quotes(last.site),
                    unread.size() > 1 ? fmt::format(", as do {} more", unread.size() - 1) : ""));
  }
  if (advice.risk.passed) {
    warnings.push_back(
        fmt::format("The risk bound is passed: {:.3g} is spent, and it allows {:.3g}.",
                    advice.risk.spent, advice.risk.allowed.value_or(0)));
  } else if (advice.risk.allowed && !advice.risk.known) {
    warnings.emplace_back("The risk spent is not known, so the bound may have been passed.");
  } else if (advice.risk.overspender) {
    warnings.push_back(fmt::format(
        "Vehicle {} has or may have spent more than its share of the bound, which is the fleet's.",
        setup_->vehicles[*advice.risk.overspender]));
  }
}

}  // namespace sonde
