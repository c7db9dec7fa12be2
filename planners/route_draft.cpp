#include "sonde/planners/route_draft.h"

#include <utility>

namespace sonde {

RouteDraft::RouteDraft(const Problem& problem)
    : gate_(gate_of(problem)),
      risky_(problem.scenario->vehicle->dearest().risk > 0),
      sites_(problem.prior->domain()->sites.size()),
      marks_(sites_ * problem.prior->domain()->attributes.size()),
      stages_{{.state = problem.scenario->start}} {
  for (std::size_t at = 0; at < marks_.size(); ++at) {
    const auto site = static_cast<Site>(at % sites_);
    if (!problem.query.of->heeds_visit(site) &&
        problem.prior->certain(static_cast<Attribute>(at / sites_), site)) {
      marks_[at] = Mark::spent;
    }
  }
}

void RouteDraft::start(const Situation& situation) {
  rewind();
  vehicle_ = &situation.vehicle;
  stages_.front() = {.state = situation.state, .credit = situation.credit};
  for (const auto& [probe, value] : situation.readings) {
    Mark& mark = marks_[slot(probe)];
    mark = std::max(mark, !value || probe.noise.exact() ? Mark::spent : Mark::read_with_noise);
  }
  for (const Probe& probe : situation.awaited) {
    Mark& mark = marks_[slot(probe)];
    mark = std::max(mark, probe.noise.exact() ? Mark::spent : Mark::read_with_noise);
  }
}

void RouteDraft::extend(const Move& move) {
  Stage stage = stages_.back();
  for (const Probe& probe : move.probes) {
    if (useful(probe)) {
      marks_before_.push_back(std::exchange(
          marks_[slot(probe)], probe.noise.exact() ? Mark::spent : Mark::read_with_noise));
      probes_.push_back(probe);
      stage.probes_hash += hash(probe);
      stage.promptness += stage.state.moves_left;
    }
  }
  stage.state = stage.state.after(move);
  stage.probes = probes_.size();
  stages_.push_back(stage);
  route_.push_back(move.to);
}

void RouteDraft::extend(const Move& move, const Viewpoint& view, Arena& scratch) {
  const double before = stages_.back().credit;
  const double credit = gate_ ? gate_->credit_after(state(), before, move, view, scratch) : 0;
  extend(move);
  stages_.back().credit = credit;
}

std::span<const Move> RouteDraft::admitted(const Viewpoint& view, Arena& arena) {
  return gate_->admit_from(view, state(), stages_.back().credit, arena);
}

void RouteDraft::rewind(std::size_t moves) {
  stages_.resize(moves + 1);
  route_.resize(moves);
  for (; probes_.size() > stages_.back().probes; probes_.pop_back(), marks_before_.pop_back()) {
    marks_[slot(probes_.back())] = marks_before_.back();
  }
}

}  // namespace sonde
