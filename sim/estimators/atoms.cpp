#include "sonde/sim/estimators/atoms.h"

#include <algorithm>

#include "sonde/sim/estimators/sorted.h"

namespace sonde {
namespace {

std::size_t count_near(std::span<const float> sorted, float centre, float reach) {
  return count_leading(sorted.size(),
                       [&](std::size_t at) { return sorted[at] - centre <= reach; }) -
         count_leading(sorted.size(), [&](std::size_t at) { return centre - sorted[at] > reach; });
}

}  // namespace

std::vector<float> find_atoms(std::span<const float> sorted) {
  constexpr float rounding = atom_reach / 100;
  std::vector<float> atoms;
  for (std::size_t middle = 1; middle + 1 < sorted.size(); ++middle) {
    if (sorted[middle + 1] - sorted[middle - 1] > rounding) {
      continue;
    }
    const float value = sorted[middle];
    const std::size_t ties = count_near(sorted, value, rounding);
    if (2 * ties > count_near(sorted, value, atom_reach) &&
        (atoms.empty() || !at_atom(value, atoms.back()))) {
      atoms.push_back(value);
    }
    middle += ties / 2;
  }
  return atoms;
}

std::size_t atom_at(std::span<const float> atoms, float number) {
  const std::size_t first =
      count_leading(atoms.size(), [&](std::size_t at) { return number - atoms[at] > atom_reach; });
  return first < atoms.size() && at_atom(number, atoms[first]) ? first : atoms.size();
}

}  // namespace sonde
