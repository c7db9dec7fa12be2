#include "sonde/sim/query/expression/reductions.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

namespace sonde {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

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

void add_weighted(std::span<double> sums, const float* values, double weight) {
  for (std::size_t world = 0; world < sums.size(); ++world) {
    sums[world] += weight * values[world];
  }
}

void sum(const Pass& pass, std::span<float> out) {
  const std::span<double> sums = pass.block.arena().filled(out.size(), 0.0);
  pass.for_each_site(
      [&](Site /*site*/) { add_weighted(sums, pass.block.kept_numbers(pass.loop, 0), 1); });
  std::ranges::transform(sums, out.begin(),
                         [](double total) { return static_cast<float>(saturated(total)); });
}

void mean(const Pass& pass, std::span<float> out) {
  WorldBlock& block = pass.block;
  const std::span<double> sums = block.arena().filled(out.size(), 0.0);
  const std::span<double> areas = block.arena().filled(out.size(), 0.0);
  double common_area = 0;  // Of the sites that every world keeps.
  pass.for_each_site([&](Site site) {
    const double area = block.program().area(site);
    add_weighted(sums, block.kept_numbers(pass.loop, 0), area);
    if (block.program()[pass.loop.mask].per_world) {
      for_each_flag(block.flags(pass.loop.mask), out.size(),
                    [=](std::size_t world, bool kept) { areas[world] += kept ? area : 0; });
    } else {
      common_area += area;
    }
  });
  for (std::size_t world = 0; world < out.size(); ++world) {
    const double area = common_area + areas[world];
    out[world] = static_cast<float>(area == 0 ? 0 : saturated(sums[world] / area));
  }
}

/// Every value beats `worst`, since all are finite.
void extreme(const Pass& pass, std::span<float> out, auto beats, float worst) {
  std::ranges::fill(out, worst);
  pass.for_each_site([&](Site /*site*/) {
    const float* values = pass.block.kept_numbers(pass.loop, worst);
    std::transform(out.begin(), out.end(), values, out.begin(),
                   [=](float best, float value) { return beats(value, best) ? value : best; });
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
