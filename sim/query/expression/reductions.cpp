#include "sonde/sim/query/expression/reductions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>

namespace sonde {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// The values at a few sites. Reading several columns at once keeps memory busy, and spares the
/// totals most of their loads and stores.
struct SiteBatch {
  static constexpr std::size_t size = 4;
  std::array<const float*, size> values{};  ///< Spare places repeat the first,
  std::array<double, size> weights{};       ///< with no weight.
};

/// A loop about to run on a block.
struct Pass {
  WorldBlock& block;
  const SiteLoop& loop;
  std::span<const SiteTurn> turns = block.turns(loop);

  /// Calls `take(site)` with each site entered. Its columns last only for that call.
  void for_each_site(auto take) const {
    for (const SiteTurn turn : turns) {
      const Arena::Scope scope(block.arena());
      if (block.enter(loop, turn)) {
        take(turn.site);
      }
    }
  }

  /// Calls `weigh(site)` with each site entered, and `take(batch)` after every few. A value is
  /// `otherwise` in the worlds whose mask leaves it out.
  void for_each_batch(float otherwise, auto weigh, auto take) const {
    for (auto turn = turns.begin(); turn != turns.end();) {
      const Arena::Scope scope(block.arena());
      SiteBatch batch;
      std::size_t count = 0;
      for (; turn != turns.end() && count < SiteBatch::size; ++turn) {
        if (block.enter(loop, *turn)) {
          batch.values[count] = block.kept_numbers(loop, otherwise);
          batch.weights[count++] = weigh(turn->site);
        }
      }
      if (count > 0) {
        std::fill(batch.values.begin() + count, batch.values.end(), batch.values.front());
        take(batch);
      }
    }
  }
};

/// Counts columns of flags in every world at once, with one plane of words for each binary digit.
/// A column waits at its level for a second one, and then a carry-save adder takes both, so a
/// column costs one adder on average.
class FlagCounter {
 public:
  FlagCounter(std::size_t most, std::size_t words, Arena& arena)
      : words_(words),
        levels_(std::bit_width(most)),
        digits_(arena.filled(levels_ * words, Word{0})),
        waiting_(arena.take<Word>(levels_ * words)),
        carry_(arena.filled(words, Word{0})) {}

  void add(const Word* flags) {
    std::size_t level = 0;
    for (; is_waiting(level); ++level) {
      add_at(level, flags, &waiting_[level * words_]);
      flags = &waiting_[level * words_];
    }
    std::copy_n(flags, words_, &waiting_[level * words_]);
    ++added_;
  }

  void finish(std::span<float> counts) {
    std::ranges::fill(counts, 0.0F);
    for (std::size_t level = 0; level < levels_; ++level) {
      if (!is_waiting(level)) {
        std::fill_n(&waiting_[level * words_], words_, 0);
      }
      add_at(level, &waiting_[level * words_], carry_.data());
      const auto worth = static_cast<float>(std::size_t{1} << level);
      for_each_flag(&digits_[level * words_], counts.size(),
                    [=](std::size_t world, bool set) { counts[world] += set ? worth : 0; });
    }
  }

 private:
  [[nodiscard]] bool is_waiting(std::size_t level) const { return ((added_ >> level) & 1) != 0; }

  /// Adds `a` and `b` to a digit, and leaves the carry in `b`.
  void add_at(std::size_t level, const Word* a, Word* b) {
    Word* const digit = &digits_[level * words_];
    for (std::size_t i = 0, words = words_; i < words; ++i) {
      const Word either = a[i] ^ b[i];
      const Word before = digit[i];
      b[i] = (a[i] & b[i]) | (either & before);
      digit[i] = before ^ either;
    }
  }

  std::size_t words_;
  std::size_t levels_;
  std::span<Word> digits_;
  std::span<Word> waiting_;
  std::span<Word> carry_;
  std::size_t added_ = 0;
};

void count(const Pass& pass, std::span<float> out) {
  FlagCounter counter(pass.turns.size(), pass.block.words(), pass.block.arena());
  pass.for_each_site([&](Site /*site*/) { counter.add(pass.block.kept_flags(pass.loop)); });
  counter.finish(out);
}

double unweighted(Site /*site*/) { return 1; }

std::span<const double> weighted_sums(const Pass& pass, auto weigh) {
  const std::span<double> sums = pass.block.arena().filled(pass.block.size(), 0.0);
  pass.for_each_batch(0, weigh, [sums](const SiteBatch batch) {
    for (std::size_t world = 0; world < sums.size(); ++world) {
      double sum = sums[world];
      for (std::size_t i = 0; i < SiteBatch::size; ++i) {
        sum += batch.weights[i] * batch.values[i][world];
      }
      sums[world] = sum;
    }
  });
  return sums;
}

void sum(const Pass& pass, std::span<float> out) {
  std::ranges::transform(weighted_sums(pass, unweighted), out.begin(),
                         [](double total) { return static_cast<float>(saturated(total)); });
}

void mean(const Pass& pass, std::span<float> out) {
  const WorldBlock& block = pass.block;
  const std::span<double> areas = block.arena().filled(out.size(), 0.0);
  double common_area = 0;  // Of the sites that every world keeps.
  const std::span<const double> sums = weighted_sums(pass, [&](Site site) {
    const double area = block.program().area(site);
    if (block.program()[pass.loop.mask].per_world) {
      for_each_flag(block.flags(pass.loop.mask), out.size(),
                    [=](std::size_t world, bool kept) { areas[world] += kept ? area : 0; });
    } else {
      common_area += area;
    }
    return area;
  });
  for (std::size_t world = 0; world < out.size(); ++world) {
    const double area = common_area + areas[world];
    out[world] = static_cast<float>(area == 0 ? 0 : saturated(sums[world] / area));
  }
}

/// Every value beats `worst`, since all are finite.
void extreme(const Pass& pass, std::span<float> out, auto beats, float worst) {
  std::ranges::fill(out, worst);
  pass.for_each_batch(worst, unweighted, [=](const SiteBatch batch) {
    for (std::size_t world = 0; world < out.size(); ++world) {
      float best = out[world];
      for (const float* values : batch.values) {
        const float value = values[world];
        best = beats(value, best) ? value : best;
      }
      out[world] = best;
    }
  });
  std::ranges::transform(out, out.begin(), [=](float best) { return best == worst ? 0 : best; });
}

void extreme_site(const Pass& pass, std::span<float> out, auto beats, float worst) {
  std::ranges::fill(out, static_cast<float>(pass.block.program().none));
  const std::span<float> bests = pass.block.arena().filled(out.size(), worst);
  pass.for_each_site([&](Site site) {
    const float* values = pass.block.kept_numbers(pass.loop, worst);
    const auto code = static_cast<float>(index(site));
    for (std::size_t world = 0; world < out.size(); ++world) {
      const float value = values[world];
      const float best = bests[world];
      const float leader = out[world];
      out[world] = beats(value, best) ? code : leader;
      bests[world] = beats(value, best) ? value : best;
    }
  });
}

void quantile(const Pass& pass, std::span<float> out) {
  Arena& arena = pass.block.arena();
  const std::span<float> table = arena.take<float>(pass.turns.size() * out.size());
  std::size_t rows = 0;
  pass.for_each_site([&](Site /*site*/) {
    std::copy_n(pass.block.kept_numbers(pass.loop, infinity), out.size(),
                &table[rows++ * out.size()]);
  });
  const std::span<float> kept = arena.take<float>(rows);
  for (std::size_t world = 0; world < out.size(); ++world) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      kept[count] = table[row * out.size() + world];
      count += kept[count] != infinity ? 1 : 0;
    }
    out[world] =
        static_cast<float>(quantile_of(kept.first(count), pass.loop.share, std::identity{}));
  }
}

}  // namespace

const Word* reduce_flags(WorldBlock& block, const SiteLoop& loop) {
  const std::span<Word> out = block.arena().filled(block.words(), Word{0});
  const Arena::Scope scope(block.arena());
  Pass{block, loop}.for_each_site([&](Site /*site*/) {
    std::transform(out.begin(), out.end(), block.kept_flags(loop), out.begin(), std::bit_or{});
  });
  return out.data();
}

const float* reduce_numbers(WorldBlock& block, Operator op, const SiteLoop& loop) {
  const std::span<float> out = block.arena().take<float>(block.size());
  const Arena::Scope scope(block.arena());
  const Pass pass{block, loop};
  switch (op) {
    case Operator::count:
      count(pass, out);
      break;
    case Operator::sum:
      sum(pass, out);
      break;
    case Operator::mean:
      mean(pass, out);
      break;
    case Operator::min:
      extreme(pass, out, std::less{}, infinity);
      break;
    case Operator::max:
      extreme(pass, out, std::greater{}, -infinity);
      break;
    case Operator::argmin:
      extreme_site(pass, out, std::less{}, infinity);
      break;
    case Operator::argmax:
      extreme_site(pass, out, std::greater{}, -infinity);
      break;
    default:
      quantile(pass, out);
  }
  return out.data();
}

}  // namespace sonde
