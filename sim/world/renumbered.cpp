#include "sonde/sim/world/renumbered.h"

#include <map>
#include <utility>
#include <vector>

namespace sonde {
namespace {

class Renumbered final : public Bank {
 public:
  Renumbered(const Domain& other, std::unique_ptr<Bank> worlds, const Domain& own)
      : other_(other), worlds_(std::move(worlds)), own_(own) {}

  [[nodiscard]] std::size_t size() const override { return worlds_->size(); }
  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return worlds_->type(attribute);
  }
  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    return worlds_->bits(attribute, site);
  }
  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    return worlds_->reals(attribute, site);
  }

  [[nodiscard]] Reals parameter(Parameter parameter) const override {
    const std::optional<Parameter> own = own_.find(other_.parameters[index(parameter)]);
    if (!own) {
      return {};
    }
    if (const std::optional<double> value = own_.parameters[index(*own)].certain) {
      return certain_.try_emplace(parameter, size(), static_cast<float>(*value)).first->second;
    }
    return worlds_->parameter(*own);
  }

 private:
  const Domain& other_;
  std::unique_ptr<Bank> worlds_;
  const Domain& own_;
  mutable std::map<Parameter, std::vector<float>> certain_;
};

}  // namespace

std::unique_ptr<Bank> with_parameters_of(const Domain& other, std::unique_ptr<Bank> worlds,
                                         const Domain& own) {
  return std::make_unique<Renumbered>(other, std::move(worlds), own);
}

}  // namespace sonde
