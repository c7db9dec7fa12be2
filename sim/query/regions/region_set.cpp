#include "sonde/sim/query/regions/region_set.h"

namespace sonde {
namespace {

class WindowOnBank final : public Bank {
 public:
  WindowOnBank(const Bank& whole, std::span<const Site> sites) : whole_(whole), sites_(sites) {}

  [[nodiscard]] std::size_t size() const override { return whole_.size(); }
  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return whole_.type(attribute);
  }
  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    return whole_.bits(attribute, sites_[index(site)]);
  }
  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    return whole_.reals(attribute, sites_[index(site)]);
  }

 private:
  const Bank& whole_;
  std::span<const Site> sites_;
};

}  // namespace

Bits RegionSet::matches(std::size_t region, const Bank& bank, Arena& arena) const {
  return matches_within(region, WindowOnBank(bank, members[region].sites), arena);
}

Bits RegionSet::matches_within(std::size_t region, const Bank& window, Arena& arena) const {
  const Column answer = members[region].pattern->evaluate(window, {}, arena).front();
  if (const Bits* flags = std::get_if<Bits>(&answer)) {
    return *flags;
  }
  const Reals numbers = std::get<Reals>(answer);
  const std::span<Word> flags = arena.take<Word>(words_for(window.size()));
  pack_bits(window.size(), flags,
            [&, least = static_cast<float>(above)](std::size_t at) { return numbers[at] > least; });
  return flags;
}

std::size_t count_first(std::size_t flags, Bits bits) {
  const Bits whole = bits.first(flags / word_bits);
  const std::size_t rest = flags % word_bits;
  return count_common(whole, whole) +
         (rest == 0 ? 0 : std::popcount(bits[whole.size()] << (word_bits - rest)));
}

std::shared_ptr<const RegionSet> regions_among(std::span<const ScenarioFunction> functions) {
  for (const ScenarioFunction& function : functions) {
    if (!function.signature.parameters.empty()) {
      continue;
    }
    if (const auto own = std::dynamic_pointer_cast<const RegionFunction>(function.bind({}))) {
      return own->regions();
    }
  }
  return nullptr;
}

}  // namespace sonde
