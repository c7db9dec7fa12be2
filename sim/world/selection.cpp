#include "sonde/sim/world/selection.h"

#include <map>
#include <utility>

#include "sonde/sim/world/lazy_bank.h"

namespace sonde {
namespace {

class Selection final : public LazyBank {
 public:
  Selection(std::shared_ptr<const Bank> source, std::vector<std::uint32_t> worlds)
      : LazyBank(worlds.size()), source_(std::move(source)), worlds_(std::move(worlds)) {}

  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return source_->type(attribute);
  }

  [[nodiscard]] Reals parameter(Parameter parameter) const override {
    const Reals column = source_->parameter(parameter);
    std::vector<float>& chosen = parameters_[parameter];
    if (chosen.empty() && !column.empty()) {
      chosen.resize(size());
      select(column, chosen);
    }
    return chosen;
  }

 private:
  void select(Reals column, std::span<float> out) const {
    std::ranges::transform(worlds_, out.begin(), [&](std::size_t world) { return column[world]; });
  }

  void make_reals(Attribute attribute, Site site, std::span<float> out) const override {
    select(source_->reals(attribute, site), out);
  }

  void make_bits(Attribute attribute, Site site, std::span<Word> out) const override {
    const Bits column = source_->bits(attribute, site);
    pack_bits(worlds_.size(), out, [&](std::size_t world) { return bit(column, worlds_[world]); });
  }

  std::shared_ptr<const Bank> source_;
  std::vector<std::uint32_t> worlds_;
  mutable std::map<Parameter, std::vector<float>> parameters_;
};

}  // namespace

std::unique_ptr<Bank> select_worlds(std::shared_ptr<const Bank> source,
                                    std::vector<std::uint32_t> worlds) {
  return std::make_unique<Selection>(std::move(source), std::move(worlds));
}

}  // namespace sonde
