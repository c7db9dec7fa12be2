#include "sonde/sim/world/cell.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace sonde {

Cell::Cell(std::size_t worlds) : members_(words_for(worlds), all_ones) {
  if (const std::size_t tail = worlds % word_bits; tail != 0) {
    members_.back() = (Word{1} << tail) - 1;
  }
}

Cell::Cell(std::vector<double> weights) : members_(words_for(weights.size())) {
  for (std::size_t world = 0; world < weights.size(); ++world) {
    if (weights[world] > 0) {
      set_bit(members_, world);
    }
  }
  weights_ = std::make_shared<const std::vector<double>>(std::move(weights));
}

void Cell::observe(const Bank& bank, const Probe& probe, double value) {
  const Bits column = bank.bits(probe.attribute, probe.site);
  const Word flip = value == 0 ? all_ones : 0;
  std::ranges::transform(members_, column, members_.begin(),
                         [flip](Word member, Word shown) { return member & (shown ^ flip); });
}

void Cell::keep(Bits chosen) {
  std::ranges::transform(members_, chosen, members_.begin(), std::bit_and{});
}

bool Cell::empty() const {
  return std::ranges::all_of(members_, [](Word word) { return word == 0; });
}

std::size_t Cell::count() const {
  std::size_t total = 0;
  for (const Word word : members_) {
    total += static_cast<std::size_t>(std::popcount(word));
  }
  return total;
}

std::span<const double> Cell::weights() const {
  return weights_ ? std::span<const double>(*weights_) : std::span<const double>();
}

double Cell::mass(Bits chosen) const {
  if (!weights_) {
    std::size_t total = 0;
    for (std::size_t word = 0; word < members_.size(); ++word) {
      total += static_cast<std::size_t>(std::popcount(members_[word] & chosen[word]));
    }
    return static_cast<double>(total);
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
