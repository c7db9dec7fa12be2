#include "sonde/analysis/slots.h"

#include <algorithm>

namespace sonde {

std::vector<std::size_t> read_slots(const TableReader& table, Block block, const Header& header) {
  const auto planners = table.read<Texts>("planner", block);
  const auto cases = table.read<Integers>("case", block);
  const std::vector<std::string>& names = header.planners;
  std::vector<std::size_t> slots(block.size);
  for (std::size_t row = 0; row < block.size; ++row) {
    const std::size_t planner = std::ranges::find(names, planners[row]) - names.begin();
    const auto case_index = static_cast<std::size_t>(cases[row]);
    if (planner == names.size() || case_index >= header.cases) {
      table.fail("it has a planner or case that the study does not");
    }
    slots[row] = case_index * names.size() + planner;
  }
  return slots;
}

}  // namespace sonde
