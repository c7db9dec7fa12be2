#include "sonde/sim/query/noisy_outcomes.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "sonde/sim/world/sensor.h"
#include "sonde/sim/world/world_picker.h"

namespace sonde {
namespace {

/// Turns weights by true value into weights by value shown, for the rows whose numbers differ in
/// the bit `stride`. The last column holds squares of weights.
void blur(std::span<double> table, std::size_t width, std::size_t stride, double flip) {
  const std::size_t half = stride * width;
  for (std::size_t start = 0; start < table.size(); start += 2 * half) {
    double* zeros = &table[start];
    double* ones = zeros + half;
    for (std::size_t row = 0; row < half; row += width) {
      const auto mix = [&](std::size_t at, double keep, double swap) {
        const double zero = zeros[at];
        zeros[at] = keep * zero + swap * ones[at];
        ones[at] = keep * ones[at] + swap * zero;
      };
      for (std::size_t at = row; at + 1 < row + width; ++at) {
        mix(at, 1 - flip, flip);
      }
      mix(row + width - 1, (1 - flip) * (1 - flip), flip * flip);
    }
  }
}

/// Adds to each world's entry the log-likelihood that `probe` shows `shown`, less a constant.
void add_fit(Eigen::ArrayXf& fit, const Eigen::Ref<const Eigen::ArrayXf>& values,
             const Probe& probe, double shown) {
  const auto gap = values - static_cast<float>(shown);
  if (probe.noise.sd > 0) {
    fit -= (gap / static_cast<float>(probe.noise.sd)).square() / 2;
  } else if (probe.noise.flip > 0) {
    fit += gap.abs() * static_cast<float>(std::log(probe.noise.flip / (1 - probe.noise.flip)));
  } else {
    fit = (gap == 0).select(fit, -std::numeric_limits<float>::infinity());
  }
}

}  // namespace

void list_flipped_outcomes(const Bank& bank, const Cell& cell, const Partition& partition,
                           std::span<const Probe> flips, const CodedAnswers& answers, Arena& arena,
                           const OutcomeVisitor& visit) {
  Partition truths(cell, arena);
  for (const Probe& probe : flips) {
    truths.append(bank.bits(probe.attribute, probe.site));
  }
  const std::span<const double> weights = cell.weights();
  const std::span<const std::uint32_t> codes = answers.codes();
  const std::span<std::uint32_t> slots = arena.take<std::uint32_t>(answers.range());
  const std::size_t rows = std::size_t{1} << flips.size();
  const double total = cell.mass();

  partition.for_each_group(answers, [&](Partition::Worlds worlds, std::span<const Share> present) {
    const Arena::Scope scope(arena);
    const std::size_t width = present.size() + 1;
    for (std::uint32_t slot = 0; slot < present.size(); ++slot) {
      slots[present[slot].code] = slot;
    }
    const std::span<double> table = arena.filled(rows * width, 0.0);
    worlds.for_each([&](std::size_t world) {
      const double weight = weights.empty() ? 1 : weights[world];
      double* row = &table[truths.group(world) * width];
      row[slots[codes[world]]] += weight;
      row[width - 1] += weight * weight;
    });
    for (std::size_t i = 0; i < flips.size(); ++i) {
      blur(table, width, rows >> (i + 1), flips[i].noise.flip);
    }

    const std::span<Share> shares = arena.copy(present);
    for (std::size_t row = 0; row < rows; ++row) {
      double mass = 0;
      for (std::size_t slot = 0; slot < shares.size(); ++slot) {
        mass += shares[slot].weight =
            std::max(table[row * width + slot], std::numeric_limits<double>::min());
      }
      visit(mass / total,
            {.shares = shares, .mass = mass, .squares = table[(row + 1) * width - 1]});
    }
  });
}

void sample_outcomes(const Bank& bank, const Cell& cell, std::span<const Probe> probes,
                     const CodedAnswers& answers, std::size_t count, Key key,
                     const OutcomeVisitor& visit) {
  const auto worlds = static_cast<Eigen::Index>(bank.size());
  Eigen::ArrayXf prior = Eigen::ArrayXf::Constant(worlds, -std::numeric_limits<float>::infinity());
  cell.for_each([&](std::size_t world, double weight) {
    prior[static_cast<Eigen::Index>(world)] =
        weight == 1 ? 0 : static_cast<float>(std::log(weight));
  });
  Eigen::ArrayXXf values(worlds, std::ssize(probes));
  std::vector<RandomStream> noises;
  for (Eigen::Index i = 0; i < values.cols(); ++i) {
    std::visit(
        [&]<class Values>(Values column) {
          for (Eigen::Index world = 0; world < worlds; ++world) {
            if constexpr (std::is_same_v<Values, Bits>) {
              values(world, i) = bit(column, world) ? 1 : 0;
            } else {
              values(world, i) = static_cast<float>(column[world]);
            }
          }
        },
        column_of(bank, probes[i]));
    noises.emplace_back(noise_key(key, probes[i], std::ranges::count(probes.first(i), probes[i])));
  }

  const std::span<const std::uint32_t> codes = answers.codes();
  std::vector<double> weights;
  Eigen::ArrayXf fit;
  for (const std::uint32_t source : WorldPicker(cell).pick(count, key)) {
    fit = prior;
    for (Eigen::Index i = 0; i < values.cols(); ++i) {
      add_fit(fit, values.col(i), probes[i],
              with_noise(values(source, i), probes[i].noise, noises[i]));
    }
    // However unlikely, an answer that is still possible must keep some weight.
    constexpr float faintest = -40;
    fit = fit.isInf().select(0, (fit - fit.maxCoeff()).max(faintest).exp());
    weights.assign(answers.range(), 0);
    double mass = 0;
    for (Eigen::Index world = 0; world < worlds; ++world) {
      weights[codes[world]] += fit[world];
      mass += fit[world];
    }
    visit(1 / static_cast<double>(count),
          {.shares = shares_of(weights), .mass = mass, .squares = fit.square().sum()});
  }
}

}  // namespace sonde
