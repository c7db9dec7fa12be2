#include "sonde/planners/draft.h"

namespace sonde {

Draft::Draft(const Problem& problem)
    : sites_(problem.scenario->domain->sites.size()),
      read_(sites_ * problem.scenario->domain->attributes.size()),
      start_(problem.scenario->start),
      state_(start_) {
  for (const Site site : known_sites(*problem.prior, *problem.scenario->domain)) {
    for (std::size_t slot = index(site); slot < read_.size(); slot += sites_) {
      read_[slot] = 1;
    }
  }
}

void Draft::start(const Situation& situation) {
  start_ = situation.state;
  clear();
  for (const Reading& reading : situation.readings) {
    read_[slot(reading.probe)] = 1;
  }
}

void Draft::rewind(const Mark& mark) {
  for (const Probe& probe : probes().subspan(mark.probes)) {
    read_[slot(probe)] = 0;
  }
  state_ = mark.state;
  route_.resize(mark.moves);
  probes_.resize(mark.probes);
  probes_hash_ = mark.probes_hash;
  promptness_ = mark.promptness;
}

void Draft::extend(const Move& move) {
  state_ = state_.after(move);
  route_.push_back(move.to);
  for (const Probe& probe : move.probes) {
    if (!read_[slot(probe)]) {
      read_[slot(probe)] = 1;
      probes_.push_back(probe);
      probes_hash_ += sonde::hash(probe);
      promptness_ += state_.moves_left + 1;
    }
  }
}

}  // namespace sonde
