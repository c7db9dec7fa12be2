#include "sonde/sim/world/cell.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace sonde {

Cell::Cell(std::size_t worlds) : members_(words_for(worlds), all_ones) {
  if (const std::size_t tail = worlds % word_bits; tail != 0) {
    members_.back() = (Word{1} << tail) - 1;
  }
}

Cell::Cell(std::vector<double> weights) : members_(words_for(weights.size())) {
  pack_bits(weights.size(), members_, [&](std::size_t world) { return weights[world] > 0; });
  weights_ = std::make_shared<const std::vector<double>>(std::move(weights));
}

void Cell::observe(const Bank& bank, const Probe& probe, double value) {
  if (!probe.noise.exact()) {
    reweigh(bank, probe, value);
  } else if (bank.type(probe.attribute) == ValueType::real) {
    const Reals column = bank.reals(probe.attribute, probe.site);
    std::vector<Word> agree(members_.size());
    pack_bits(column.size(), agree,
              [&](std::size_t world) { return column[world] == static_cast<float>(value); });
    keep(agree);
  } else {
    const Word flip = value == 0 ? all_ones : 0;
    std::ranges::transform(members_, bank.bits(probe.attribute, probe.site), members_.begin(),
                           [flip](Word member, Word shown) { return member & (shown ^ flip); });
  }
}

// Likelihoods are taken relative to the highest, so that no run of readings underflows them all.
// A world stays a member however unlikely it becomes.
void Cell::reweigh(const Bank& bank, const Probe& probe, double value) {
  std::vector<double> weights(bank.size());
  double heaviest = 0;
  if (bank.type(probe.attribute) == ValueType::binary) {
    const Bits column = bank.bits(probe.attribute, probe.site);
    for_each([&](std::size_t world, double weight) {
      const bool agrees = bit(column, world) == (value != 0);
      weights[world] = weight * (agrees ? 1 - probe.noise.flip : probe.noise.flip);
      heaviest = std::max(heaviest, weights[world]);
    });
  } else {
    const Reals column = bank.reals(probe.attribute, probe.site);
    const auto misfit = [&](std::size_t world) {
      const double z = (column[world] - value) / probe.noise.sd;
      return z * z / 2;
    };
    double least = std::numeric_limits<double>::infinity();
    for_each_bit(members_, [&](std::size_t world) { least = std::min(least, misfit(world)); });
    for_each([&](std::size_t world, double weight) {
      weights[world] = weight * std::exp(least - misfit(world));
      heaviest = std::max(heaviest, weights[world]);
    });
  }
  constexpr double lightest = 1e-100;
  for_each_bit(members_, [&](std::size_t world) {
    weights[world] = std::max(weights[world] / heaviest, lightest);
  });
  weights_ = std::make_shared<const std::vector<double>>(std::move(weights));
}

void Cell::keep(Bits chosen) {
  std::ranges::transform(members_, chosen, members_.begin(), std::bit_and{});
}

bool Cell::empty() const {
  return std::ranges::all_of(members_, [](Word word) { return word == 0; });
}

std::size_t Cell::count() const { return count_common(members_, members_); }

std::span<const double> Cell::weights() const {
  return weights_ ? std::span<const double>(*weights_) : std::span<const double>();
}

double Cell::mass(Bits chosen) const {
  if (!weights_) {
    return static_cast<double>(count_common(members_, chosen));
  }
  double total = 0;
  for (std::size_t word = 0; word < members_.size(); ++word) {
    const double* weight = &(*weights_)[word * word_bits];
    double part = 0;
    for (Word left = members_[word] & chosen[word]; left != 0; left &= left - 1) {
      part += weight[std::countr_zero(left)];
    }
    total += part;
  }
  return total;
}

}  // namespace sonde
