#include "extend_terms.h"

#include <algorithm>
#include <utility>

#include "sonde/sim/query/expression/compile.h"

namespace sonde {
namespace {

/// One attribute at some sites, which are in order. An expression asks only for those visited.
class TermBank final : public Bank {
 public:
  TermBank(std::size_t worlds, ValueType type, std::span<const Site> sites, Answers terms)
      : worlds_(worlds), type_(type), sites_(sites), terms_(terms) {}

  [[nodiscard]] std::size_t size() const override { return worlds_; }
  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return type_; }
  [[nodiscard]] Bits bits(Attribute /*attribute*/, Site site) const override {
    return std::get<Bits>(term(site));
  }
  [[nodiscard]] Reals reals(Attribute /*attribute*/, Site site) const override {
    return std::get<Reals>(term(site));
  }

 private:
  [[nodiscard]] const Column& term(Site site) const {
    return terms_[std::ranges::lower_bound(sites_, site) - sites_.begin()];
  }

  std::size_t worlds_;
  ValueType type_;
  std::span<const Site> sites_;
  Answers terms_;
};

class OverVisited final : public QueryFunction {
 public:
  OverVisited(TermMaker terms, ValueType term, const std::string& reduction, Domain domain)
      : terms_(std::move(terms)), term_(term) {
    for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
      sum_.attributes.push_back(Attribute{attribute});
    }
    domain.attributes = Names("attribute");
    domain.traits.clear();
    domain.add_attribute("term", {.type = term});
    reduce_ = compile_expression(reduction + "(term where visited)", {domain, {}, {}});
  }

  [[nodiscard]] const AnswerType& type() const override { return reduce_->type(); }
  [[nodiscard]] bool uses_visited() const override { return true; }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    const std::span<Site> sites = arena.copy(visited);
    std::ranges::sort(sites);
    const TermBank terms(bank.size(), term_, sites, terms_(bank, sites, arena));
    return reduce_->evaluate(terms, visited, arena);
  }

  [[nodiscard]] Trend trend(std::span<const ValueRange> /*attributes*/) const override {
    const ValueRange range = term_ == ValueType::binary ? ValueRange{0, 1} : ValueRange{};
    return reduce_->trend({&range, 1});
  }
  [[nodiscard]] const SiteSum* site_sum() const override {
    return reduce_->site_sum() != nullptr ? &sum_ : nullptr;
  }

 private:
  TermMaker terms_;
  ValueType term_;
  SiteSum sum_;
  std::shared_ptr<const QueryFunction> reduce_;
};

}  // namespace

std::shared_ptr<const QueryFunction> over_visited(const std::string& reduction, TermMaker terms,
                                                  ValueType type, const Domain& domain) {
  return std::make_shared<OverVisited>(std::move(terms), type, reduction, domain);
}

}  // namespace sonde
