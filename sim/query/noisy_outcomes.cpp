#include "sonde/sim/query/noisy_outcomes.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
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

/// The worlds of a cell in the order of their answers, so that an answer's weight is one sum.
class WorldsByAnswer {
 public:
  WorldsByAnswer(const Bank& bank, const Cell& cell, std::span<const Probe> probes,
                 const CodedAnswers& answers)
      : starts_(answers.range() + 1), rows_(bank.size()) {
    const std::span<const std::uint32_t> codes = answers.codes();
    cell.for_each([&](std::size_t world, double /*weight*/) { ++starts_[codes[world]]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::uint32_t> worlds(starts_.back());
    prior_.resize(std::ssize(worlds));
    cell.for_each([&](std::size_t world, double weight) {
      const std::uint32_t row = rows_[world] = --starts_[codes[world]];
      worlds[row] = static_cast<std::uint32_t>(world);
      prior_[row] = weight == 1 ? 0 : static_cast<float>(std::log(weight));
    });
    values_.resize(prior_.size(), std::ssize(probes));
    for (Eigen::Index i = 0; i < values_.cols(); ++i) {
      std::visit(
          [&]<class Values>(Values column) {
            std::ranges::transform(worlds, values_.col(i).data(), [column](std::uint32_t world) {
              if constexpr (std::is_same_v<Values, Bits>) {
                return static_cast<float>(bit(column, world));
              } else {
                return static_cast<float>(column[world]);
              }
            });
          },
          column_of(bank, probes[i]));
    }
  }

  [[nodiscard]] float value(std::size_t at, std::size_t world) const {
    return values_(rows_[world], static_cast<Eigen::Index>(at));
  }

  /// Forgets all readings.
  void start() { fit_ = prior_; }

  /// Adds to each world's fit the log-likelihood that probe `at` shows `shown`, less a constant.
  void read(std::size_t at, const Noise& noise, double shown) {
    const auto gap = values_.col(static_cast<Eigen::Index>(at)) - static_cast<float>(shown);
    if (noise.sd > 0) {
      fit_ -= (gap / static_cast<float>(noise.sd)).square() / 2;
    } else if (noise.flip > 0) {
      fit_ += gap.abs() * static_cast<float>(std::log(noise.flip / (1 - noise.flip)));
    } else {
      for (Eigen::Index row = 0; row < fit_.size(); ++row) {  // Eigen's select() is scalar.
        // NOLINTNEXTLINE(bugprone-narrowing-conversions): it takes an infinite float for too large.
        fit_[row] += gap[row] == 0 ? 0 : ruled_out;
      }
    }
  }

  /// Given the readings since start(). It lasts until the next call.
  [[nodiscard]] Posterior posterior() {
    // However unlikely, an answer that is still possible must keep some weight.
    constexpr float faintest = -40;
    weights_ = (fit_ - fit_.maxCoeff()).max(faintest).exp();
    for (Eigen::Index row = 0; row < fit_.size(); ++row) {
      weights_[row] *= fit_[row] == ruled_out ? 0.0F : 1.0F;
    }
    shares_.clear();
    double mass = 0;
    for (std::uint32_t code = 0; code + 1 < starts_.size(); ++code) {
      const double weight =
          weights_.segment(starts_[code], starts_[code + 1] - starts_[code]).sum();
      if (weight > 0) {
        shares_.push_back({code, weight});
        mass += weight;
      }
    }
    return {.shares = shares_, .mass = mass, .squares = weights_.square().sum()};
  }

 private:
  static constexpr float ruled_out = -std::numeric_limits<float>::infinity();

  std::vector<std::uint32_t> starts_;  ///< The first row of each code, and then the end.
  std::vector<std::uint32_t> rows_;    ///< By world.
  Eigen::ArrayXf prior_;               ///< Logarithms of the cell's weights.
  Eigen::ArrayXXf values_;             ///< A column a probe.
  Eigen::ArrayXf fit_;
  Eigen::ArrayXf weights_;
  std::vector<Share> shares_;
};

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
  WorldsByAnswer worlds(bank, cell, probes, answers);
  std::vector<RandomStream> noises;
  noises.reserve(probes.size());
  for (std::size_t at = 0; at < probes.size(); ++at) {
    noises.emplace_back(
        noise_key(key, probes[at], std::ranges::count(probes.first(at), probes[at])));
  }
  for (const std::uint32_t source : WorldPicker(cell).pick(count, key)) {
    worlds.start();
    for (std::size_t at = 0; at < probes.size(); ++at) {
      const Noise& noise = probes[at].noise;
      worlds.read(at, noise, with_noise(worlds.value(at, source), noise, noises[at]));
    }
    visit(1 / static_cast<double>(count), worlds.posterior());
  }
}

}  // namespace sonde
