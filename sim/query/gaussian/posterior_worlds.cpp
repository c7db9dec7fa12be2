#include "sonde/sim/query/gaussian/posterior_worlds.h"

#include <algorithm>
#include <iterator>

#include "sonde/sim/world/sensor.h"

namespace sonde {
namespace {

using Eigen::Index;

enum Purpose : std::uint8_t { for_bank, for_truths, for_noise, for_binary };

/// About an eighth of the bank, in whole words of bits.
std::size_t window_size(std::size_t worlds) {
  constexpr std::size_t largest = 2048;
  return std::min(worlds, std::clamp(worlds / 8 / word_bits * word_bits, word_bits, largest));
}

/// How often the probe at `at` reads what an earlier one does.
std::size_t repeat_of(std::span<const Probe> probes, std::size_t at) {
  return std::ranges::count_if(probes.first(at), [&](const Probe& earlier) {
    return earlier.attribute == probes[at].attribute && earlier.site == probes[at].site;
  });
}

Eigen::Map<const Eigen::VectorXf> as_vector(Reals reals) {
  return {reals.data(), std::ssize(reals)};
}

}  // namespace

PosteriorWorlds::PosteriorWorlds(const Footing& footing, Moments& moments)
    : footing_(footing),
      moments_(moments),
      size_(window_size(footing.sampling.worlds)),
      windows_(footing.sampling.worlds / size_),
      panels_an_attribute_(footing.belief->domain()->sites.size() / panel_sites + 1),
      bank_(footing.belief->draw(footing.sampling.worlds, footing.key.child(for_bank))),
      truths_(footing.belief->draw(footing.sampling.outcomes, footing.key.child(for_truths))),
      panels_(panels_an_attribute_ * footing.belief->domain()->attributes.size()) {}

void PosteriorWorlds::expect(std::span<const Reading> seen, std::span<const Probe> planned) {
  ++now_.route;
  window_ = windows_;
  outcomes_ = planned.empty() ? windows_ : truths_->size();

  const auto binary = [&](const Probe& probe) { return !moments_.real(probe.attribute); };
  binary_seen_.clear();
  binary_planned_.clear();
  binary_truths_.reset();
  std::ranges::copy_if(seen, std::back_inserter(binary_seen_), binary, &Reading::probe);
  std::ranges::copy_if(planned, std::back_inserter(binary_planned_), binary);

  law_ = moments_.law(seen, planned);
  const auto outcomes = static_cast<Index>(outcomes_);
  outcome_readings_.setZero(outcomes, law_.size());
  shown_by_probe_.clear();
  for (Index i = 0; i < law_.size(); ++i) {
    shown_by_probe_.push_back(&shown(law_.probes[i], repeat_of(law_.probes, i)));
    if (!planned.empty()) {
      outcome_readings_.col(i) = shown_by_probe_.back()->tail(outcomes);
    }
  }
  if (law_.seen.size() > 0) {  // The outcomes keep only their own planned innovations.
    Eigen::MatrixXd innovations = law_.whiten(outcome_readings_.transpose().cast<double>());
    innovations.topRows(law_.seen.size()).colwise() = law_.seen;
    outcome_readings_ = (law_.root * innovations).transpose().cast<float>();
  }
}

void PosteriorWorlds::turn_to(std::size_t outcome) {
  ++now_.outcome;
  outcome_ = outcome;
  binary_ = nullptr;
  if (const std::size_t window = outcome * windows_ / outcomes_; window != window_) {
    ++now_.window;
    window_ = window;
    binary_by_readings_.clear();
    window_readings_.resize(static_cast<Index>(size_), law_.size());
    for (Index i = 0; i < law_.size(); ++i) {
      window_readings_.col(i) =
          shown_by_probe_[i]->segment(static_cast<Index>(window * size_), window_readings_.rows());
    }
  }
}

ValueType PosteriorWorlds::type(Attribute attribute) const { return bank_->type(attribute); }

Bits PosteriorWorlds::bits(Attribute attribute, Site site) const {
  if (binary_seen_.empty() && binary_planned_.empty()) {
    return bank_->bits(attribute, site).subspan(window_ * words_for(size_), words_for(size_));
  }
  if (binary_ == nullptr) {
    binary_ = &binary_worlds();
  }
  return binary_->bits(attribute, site);
}

Reals PosteriorWorlds::reals(Attribute attribute, Site site) const {
  const std::size_t at = index(site) / panel_sites;
  Panel& panel = panels_[index(attribute) * panels_an_attribute_ + at];
  if (panel.stamps.outcome != now_.outcome) {
    refresh(panel, attribute, at * panel_sites);
  }
  return {panel.values.data() + index(site) % panel_sites * size_, size_};
}

const Eigen::VectorXf& PosteriorWorlds::shown(const Probe& probe, std::size_t repeat) {
  Eigen::VectorXf& column = shown_[hash(probe) + repeat];
  if (column.size() == 0) {
    const auto& [attribute, site, noise, aimed] = probe;
    const Reals worlds = bank_->reals(attribute, site);
    const Reals truths = truths_->reals(attribute, site);
    Eigen::VectorXf errors(worlds.size() + truths.size());
    RandomStream(noise_key(footing_.key.child(for_noise), probe, repeat))
        .fill_normal({errors.data(), worlds.size() + truths.size()});
    const double sd = std::max(noise.sd, footing_.belief->gaussian()->resolution(attribute));
    column.resize(errors.size());
    column << as_vector(worlds), as_vector(truths);
    column.array() -= static_cast<float>(moments_.mean(attribute, site));
    column += static_cast<float>(sd) * errors;
  }
  return column;
}

void PosteriorWorlds::refresh(Panel& panel, Attribute attribute, std::size_t first_site) const {
  const auto sites = static_cast<Index>(
      std::min(panel_sites, footing_.belief->domain()->sites.size() - first_site));
  if (panel.stamps.route != now_.route) {
    regress(panel, attribute, first_site, sites);
  }
  if (panel.stamps.window != now_.window) {
    panel.residuals.resize(static_cast<Index>(size_), sites);
    for (Index i = 0; i < sites; ++i) {
      const Reals all = bank_->reals(attribute, static_cast<Site>(first_site + i));
      panel.residuals.col(i) = as_vector(all.subspan(window_ * size_, size_));
    }
    panel.residuals.noalias() -= window_readings_ * panel.weights;
  }
  panel.values.resizeLike(panel.residuals);
  for (Index i = 0; i < sites; ++i) {
    panel.values.col(i) =
        panel.residuals.col(i).array() + panel.shifts(static_cast<Index>(outcome_), i);
  }
  for (const auto& [reading, column, mean] : panel.fixed) {
    panel.values.col(column).setConstant(mean +
                                         outcome_readings_(static_cast<Index>(outcome_), reading));
  }
  panel.stamps = now_;
}

void PosteriorWorlds::regress(Panel& panel, Attribute attribute, std::size_t first_site,
                              Index sites) const {
  const Index first = moments_.entry(attribute, static_cast<Site>(first_site));
  Eigen::MatrixXd cross(law_.size(), sites);
  panel.fixed.clear();
  for (Index i = 0; i < law_.size(); ++i) {
    const auto& [read, site, noise, aimed] = law_.probes[i];
    cross.row(i) = moments_.covariances(read, site).segment(first, sites);
    const Index column = moments_.entry(read, site) - first;
    if (noise.exact() && column >= 0 && column < sites && !footing_.belief->certain(read, site)) {
      panel.fixed.push_back({i, column, static_cast<float>(moments_.mean(read, site))});
    }
  }
  const Eigen::MatrixXd weights = law_.regress(std::move(cross));
  // Weights too small to matter would be subnormal as floats, and slow.
  panel.weights = (weights.array().abs() < 1e-20).select(0, weights).cast<float>();
  panel.shifts.noalias() = outcome_readings_ * panel.weights;
}

const Bank& PosteriorWorlds::binary_worlds() const {
  constexpr std::size_t most_kept = 16;
  const Belief& belief = *footing_.belief;
  if (!binary_seen_.empty() && !binary_truths_) {
    binary_truths_ = belief.given(binary_seen_)->draw(outcomes_, footing_.key.child(for_truths));
  }
  const Bank& truths = binary_truths_ ? *binary_truths_ : *truths_;
  std::vector<Reading> readings = binary_seen_;
  std::uint64_t name = 0;
  for (std::size_t i = 0; i < binary_planned_.size(); ++i) {
    const Probe& probe = binary_planned_[i];
    RandomStream random(
        noise_key(footing_.key.child(for_noise), probe, repeat_of(binary_planned_, i))
            .child(outcome_));
    readings.push_back({probe, with_noise(truths.value(probe, outcome_), probe.noise, random)});
    name += hash(probe, *readings.back().value);
  }
  if (binary_by_readings_.size() == most_kept) {
    binary_by_readings_.clear();
  }
  std::unique_ptr<Bank>& worlds = binary_by_readings_[name];
  if (!worlds) {
    worlds = belief.given(readings)->draw(size_, footing_.key.child(for_binary).child(window_));
  }
  return *worlds;
}

}  // namespace sonde
