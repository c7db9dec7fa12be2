#include "sonde/sim/query/gaussian/gaussian_forecaster.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sonde/sim/query/cell_forecaster.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/gaussian/mixed_forecaster.h"
#include "sonde/sim/query/gaussian/nested_forecaster.h"

namespace sonde {
namespace {

/// Notes whether a real column is asked for.
class WatchedBank final : public Bank {
 public:
  explicit WatchedBank(std::unique_ptr<Bank> bank) : bank_(std::move(bank)) {}

  [[nodiscard]] std::size_t size() const override { return bank_->size(); }
  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return bank_->type(attribute);
  }
  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    return bank_->bits(attribute, site);
  }
  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    gave_reals_ = true;
    return bank_->reals(attribute, site);
  }
  [[nodiscard]] Reals parameter(Parameter parameter) const override {
    return bank_->parameter(parameter);
  }

  [[nodiscard]] bool gave_reals() const { return gave_reals_; }

 private:
  std::unique_ptr<Bank> bank_;
  mutable bool gave_reals_ = false;
};

/// Whether the query looks at any real attribute, in a few drawn worlds.
bool reads_real_attributes(const Footing& footing) {
  const WatchedBank bank(footing.belief->draw(word_bits, footing.key));
  std::vector<Site> everywhere(footing.belief->domain()->sites.size());
  std::ranges::generate(everywhere, [next = 0U]() mutable { return Site{next++}; });
  Arena arena;
  (void)footing.query.of->evaluate(bank, {}, arena);
  (void)footing.query.of->evaluate(bank, everywhere, arena);
  return bank.gave_reals();
}

/// For a forecaster that only gives showings, and so need not know the query.
Footing without_query(Footing footing) {
  footing.query = {.objective = {.kind = Objective::Kind::information}};
  return footing;
}

}  // namespace

std::unique_ptr<Forecaster> make_gaussian_forecaster(Footing footing) {
  const Query& query = footing.query;
  const bool closed = has_closed_form(query, *footing.belief);
  const bool reveals_only = !closed && (!query.of || query.spread == Spread::wide);
  const auto make_real = closed || reveals_only ? make_linear_forecaster : make_nested_forecaster;
  const auto binary = [](const AttributeTraits& each) { return each.type == ValueType::binary; };
  if (std::ranges::none_of(footing.belief->domain()->traits, binary)) {
    return make_real(std::move(footing));
  }
  if (reveals_only) {
    return make_mixed_forecaster(footing, make_real(footing), make_cell_forecaster(footing),
                                 Scored::by_sum);
  }
  if (closed || reads_real_attributes(footing)) {
    return make_mixed_forecaster(footing, make_real(footing),
                                 make_cell_forecaster(without_query(footing)), Scored::by_real);
  }
  return make_mixed_forecaster(footing, make_linear_forecaster(without_query(footing)),
                               make_cell_forecaster(footing), Scored::by_binary);
}

}  // namespace sonde
