#include "sonde/sim/query/answer_ruler.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sonde/sim/estimators/atoms.h"
#include "sonde/sim/estimators/bulk.h"
#include "sonde/sim/estimators/groups.h"
#include "sonde/sim/estimators/sorted.h"
#include "sonde/sim/query/answers.h"

namespace sonde {
namespace {

std::vector<float> atoms_of(Reals numbers, Arena& arena) {
  const Arena::Scope scope(arena);
  const std::span<float> sorted = arena.copy(numbers);
  sort_numbers(sorted);
  return find_atoms(sorted);
}

/// One that a hundredth of the numbers other than 0 are below. There are such numbers.
float small_size(Reals numbers, Arena& arena) {
  const std::span<float> sizes = arena.take<float>(numbers.size());
  std::ranges::transform(numbers, sizes.begin(), [](float number) { return std::abs(number); });
  sort_numbers(sizes);
  const auto first = std::ranges::upper_bound(sizes, 0.0F);
  return first[(sizes.end() - first) / 100];
}

Reals compressed(Reals numbers, double unit, Arena& arena) {
  const std::span<float> out = arena.take<float>(numbers.size());
  std::ranges::transform(numbers, out.begin(), [=](float number) {
    return static_cast<float>(std::asinh(number / unit));
  });
  return out;
}

/// Takes the numbers at each atom out of `sorted`, and lists them as a stratum like `kind`.
void take_atoms(std::span<const float> atoms, Stratum kind, std::span<float>& sorted,
                std::span<Stratum>::iterator& strata) {
  for (const float atom : atoms) {
    const auto reached = [&](float number) { return at_atom(number, atom); };
    const auto first = std::ranges::find_if(sorted, reached);
    const auto last = std::find_if_not(first, sorted.end(), reached);
    if (first != last) {
      kind.worlds = static_cast<std::size_t>(last - first);
      *strata++ = kind;
      sorted = {sorted.begin(), std::copy(last, sorted.end(), first)};
    }
  }
}

/// One part that is a number, in each world of a sample.
struct NumberPart {
  static constexpr std::int32_t free = 0;

  std::span<const float> numbers;
  Labels marks;  ///< `free`, or odd for an old atom and even for a new one.
};

Labels mark_atoms(std::span<const float> numbers, std::span<const float> old_atoms,
                  std::span<const float> new_atoms, Arena& arena) {
  const auto mark = [](std::span<const float> atoms, float number) {
    return static_cast<std::int32_t>(atoms.size() - atom_at(atoms, number));
  };
  const std::span<std::int32_t> marks = arena.take<std::int32_t>(numbers.size());
  std::ranges::transform(numbers, marks.begin(), [&](float number) {
    const std::int32_t old = mark(old_atoms, number);
    return old != 0 ? 2 * old - 1 : 2 * mark(new_atoms, number);
  });
  return marks;
}

Stratum gather(std::span<const NumberPart> parts, std::span<const std::uint32_t> worlds,
               Arena& arena) {
  Stratum stratum{.worlds = worlds.size()};
  const std::span<std::span<float>> axes = arena.take<std::span<float>>(parts.size());
  for (const NumberPart& part : parts) {
    if (const std::int32_t mark = part.marks[worlds.front()]; mark != NumberPart::free) {
      ++(mark % 2 == 1 ? stratum.old_atoms : stratum.new_atoms);
      continue;
    }
    const std::span<float> axis = axes[stratum.free.size()] = arena.take<float>(worlds.size());
    std::ranges::transform(worlds, axis.begin(),
                           [&](std::uint32_t world) { return part.numbers[world]; });
    stratum.free = axes.first(stratum.free.size() + 1);
  }
  return stratum;
}

}  // namespace

AnswerRuler::AnswerRuler(const AnswerSample& before, Units units, Arena& arena) {
  const Arena::Scope scope(arena);
  for (const Column& part : before.answers) {
    Scale& scale = scales_.emplace_back();
    if (!std::holds_alternative<Reals>(part)) {
      continue;
    }
    const Reals numbers = std::get<Reals>(part).first(before.worlds);
    Bulk bulk(numbers);
    if (bulk.heavy_tails && units == Units::any) {
      scale.unit = small_size(numbers, arena);
      bulk = Bulk(compressed(numbers, scale.unit, arena));
    }
    scale.centre = bulk.centre;
    // A float must be able to resolve the finest spread.
    const double least =
        std::abs(scale.centre) * std::numeric_limits<float>::epsilon() / finest_spread;
    const double spread = std::max(bulk.spread, least);
    scale.spread = spread > 0 ? spread : 1;
    scale.atoms = atoms_of(scale.standardised(numbers, arena), arena);
  }
}

double AnswerRuler::volume() const {
  double volume = 1;
  for (const Scale& scale : scales_) {
    volume *= scale.spread;
  }
  return volume;
}

std::span<float> AnswerRuler::Scale::standardised(Reals numbers, Arena& arena) const {
  static constexpr double furthest = 1e30;
  const std::span<float> scaled = arena.take<float>(numbers.size());
  std::ranges::transform(
      unit > 0 ? compressed(numbers, unit, arena) : numbers, scaled.begin(),
      [from = centre, by = 1 / spread](float number) {
        return static_cast<float>(std::min(std::max((number - from) * by, -furthest), furthest));
      });
  return scaled;
}

std::span<const Stratum> AnswerRuler::split(const AnswerSample& sample, Atoms atoms,
                                            Arena& arena) const {
  const std::span<Column> discrete = arena.copy(sample.answers);
  std::vector<NumberPart> parts;
  for (std::size_t part = 0; part < discrete.size(); ++part) {
    if (const Reals* reals = std::get_if<Reals>(&sample.answers[part])) {
      const Reals numbers = scales_[part].standardised(reals->first(sample.worlds), arena);
      const auto fresh = atoms == Atoms::old ? std::vector<float>() : atoms_of(numbers, arena);
      parts.push_back({numbers, mark_atoms(numbers, scales_[part].atoms, fresh, arena)});
      discrete[part] = parts.back().marks;
    }
  }

  const CodedAnswers coded(discrete, sample.worlds, arena);
  std::vector<Stratum> strata;
  for (const Indices& worlds : group_by(coded.codes(), first_indices(sample.worlds))) {
    strata.emplace_back(gather(parts, worlds, arena)).key = coded.key(coded.codes()[worlds[0]]);
  }
  return arena.copy<Stratum>(strata);
}

std::span<const Stratum> AnswerRuler::split_sorted(const AnswerSample& sample, Arena& arena) const {
  const Reals* reals = std::get_if<Reals>(&sample.answers.front());
  if (sample.answers.size() > 1 || reals == nullptr) {
    const std::span<const Stratum> strata = split(sample, Atoms::old_and_new, arena);
    for (const Stratum& stratum : strata) {
      if (stratum.free.size() == 1) {
        sort_numbers(stratum.free.front());
      }
    }
    return strata;
  }
  const Scale& scale = scales_.front();
  std::span<float> left = scale.standardised(reals->first(sample.worlds), arena);
  sort_numbers(left);
  const std::span<Stratum> strata = arena.take<Stratum>(sample.worlds);
  auto end = strata.begin();
  take_atoms(scale.atoms, {.old_atoms = 1}, left, end);
  take_atoms(find_atoms(left), {.new_atoms = 1}, left, end);
  if (!left.empty()) {
    *end++ = {.worlds = left.size(), .free = arena.filled(1, left)};
  }
  return {strata.begin(), end};
}

}  // namespace sonde
