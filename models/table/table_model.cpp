#include "sonde/models/table/table_model.h"

#include <bit>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "sonde/sim/world/selection.h"
#include "sonde/sim/world/world_picker.h"

namespace sonde {
namespace {

bool all_alike(Reals values, Bits members) {
  const float* first = nullptr;
  for (std::size_t word = 0; word < members.size(); ++word) {
    for (Word left = members[word]; left != 0; left &= left - 1) {
      const float& value = values[word * word_bits + std::countr_zero(left)];
      if (first != nullptr && value != *first) {
        return false;
      }
      first = &value;
    }
  }
  return true;
}

class TableBelief final : public Belief {
 public:
  TableBelief(Enumeration worlds, std::shared_ptr<const Domain> domain)
      : worlds_(std::move(worlds)), domain_(std::move(domain)) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override { return domain_; }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    Enumeration left = worlds_;
    for (const Reading& reading : readings) {
      if (reading.value) {
        left.cell.observe(*left.bank, reading.probe, *reading.value);
        if (left.cell.empty()) {
          throw ImpossibleReading(reading, *domain_);
        }
      }
    }
    return std::make_shared<TableBelief>(std::move(left), domain_);
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    std::call_once(listed_, [this] { picker_.emplace(worlds_.cell); });
    return select_worlds(worlds_.bank, picker_->pick(worlds, key));
  }

  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    if (worlds_.bank->type(attribute) == ValueType::real) {
      return all_alike(worlds_.bank->reals(attribute, site), worlds_.cell.members());
    }
    const Bits column = worlds_.bank->bits(attribute, site);
    const Bits members = worlds_.cell.members();
    Word ones = 0;
    Word zeros = 0;
    for (std::size_t word = 0; word < members.size(); ++word) {
      ones |= members[word] & column[word];
      zeros |= members[word] & ~column[word];
    }
    return ones == 0 || zeros == 0;
  }

  [[nodiscard]] const Enumeration* enumeration() const override { return &worlds_; }

 private:
  Enumeration worlds_;
  std::shared_ptr<const Domain> domain_;

  // Made at the first draw, since many beliefs are only scored.
  mutable std::once_flag listed_;
  mutable std::optional<WorldPicker> picker_;
};

}  // namespace

std::shared_ptr<const Belief> table_belief(WeightedWorlds worlds,
                                           std::shared_ptr<const Domain> domain) {
  return std::make_shared<TableBelief>(
      Enumeration{.bank = std::make_shared<StoredBank>(std::move(worlds.bank)),
                  .cell = Cell(std::move(worlds.weights))},
      std::move(domain));
}

ModelKind table_model() {
  return {.name = "table",
          .help = "a list of possible worlds, from any simulator",
          .options = worlds_file_options(),
          .needs_positions = false,
          .make = [](const Options& options, const std::shared_ptr<const Domain>& domain) {
            WorldsFile file = read_worlds_file(options, *domain);
            return table_belief(std::move(file.worlds),
                                std::make_shared<const Domain>(std::move(file.domain)));
          }};
}

}  // namespace sonde
