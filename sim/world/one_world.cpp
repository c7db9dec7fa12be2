#include "sonde/sim/world/one_world.h"

#include <utility>
#include <vector>

#include "sonde/sim/world/selection.h"

namespace sonde {
namespace {

class OneWorld final : public Belief {
 public:
  OneWorld(StoredBank world, std::shared_ptr<const Domain> domain)
      : world_(std::make_shared<StoredBank>(std::move(world))), domain_(std::move(domain)) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override { return domain_; }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    Cell cell(1);
    for (const Reading& reading : readings) {
      if (reading.value) {
        cell.observe(*world_, reading.probe, *reading.value);
      }
      if (cell.empty()) {
        throw ImpossibleReading(reading, *domain_);
      }
    }
    return shared_from_this();
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key /*key*/) const override {
    return select_worlds(world_, std::vector<std::uint32_t>(worlds));
  }

  [[nodiscard]] bool certain(Attribute /*attribute*/, Site /*site*/) const override { return true; }

 private:
  std::shared_ptr<const Bank> world_;
  std::shared_ptr<const Domain> domain_;
};

}  // namespace

std::shared_ptr<const Belief> one_world(StoredBank world, std::shared_ptr<const Domain> domain) {
  return std::make_shared<OneWorld>(std::move(world), std::move(domain));
}

}  // namespace sonde
