#include "sonde/sim/query/read_sum.h"

#include <algorithm>
#include <vector>

#include "sonde/core/hash_map.h"

namespace sonde {
namespace {

/// One world, of which only what was read exactly is known. The rest is 0.
class ReadWorld final : public Bank {
 public:
  ReadWorld(const Domain& domain, std::span<const Reading> readings)
      : domain_(domain), flags_(2 * words_for(1)) {
    flags_[words_for(1)] = 1;
    for (const auto& [probe, value] : readings) {
      if (value && probe.noise.exact() && probe.sum == nullptr) {
        values_[hash(probe)] = static_cast<float>(*value);
      }
    }
  }

  [[nodiscard]] const float* find(Attribute attribute, Site site) const {
    return values_.find(hash(Probe{attribute, site}));
  }

  [[nodiscard]] std::size_t size() const override { return 1; }
  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return domain_.type(attribute);
  }

  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    return Bits(flags_).subspan(reals(attribute, site).front() == 0 ? 0 : words_for(1),
                                words_for(1));
  }

  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    const float* value = find(attribute, site);
    return {value != nullptr ? value : &zero_, 1};
  }

 private:
  const Domain& domain_;
  HashMap<float> values_;
  std::vector<Word> flags_;  ///< A column of 0, and one of 1.
  float zero_ = 0;
};

}  // namespace

std::optional<double> read_sum(const Query& query, const Domain& domain,
                               std::span<const Reading> readings, Arena& scratch) {
  if (!query.sums_sites() || !query.of->parameters().empty() ||
      (!readings.empty() && std::ranges::none_of(readings, &Noise::exact, [](const Reading& one) {
        return one.probe.noise;
      }))) {
    return std::nullopt;
  }
  const ReadWorld world(domain, readings);
  const std::vector<Site> visited = sites_read(readings);
  for (const Attribute attribute : query.of->site_sum()->attributes) {
    if (!std::ranges::all_of(visited, [&](Site site) { return world.find(attribute, site); })) {
      return std::nullopt;
    }
  }
  const Arena::Scope scope(scratch);
  return std::get<Reals>(query.of->evaluate(world, visited, scratch).front()).front();
}

std::optional<double> RunningReadSum::after(std::span<const Reading> readings, Arena& scratch) {
  if (!constant_) {
    constant_ = read_sum(query_, domain_, {}, scratch);
  }
  for (; constant_ && taken_ < readings.size(); ++taken_) {
    if (readings[taken_].value) {
      take(readings[taken_], scratch);
    }
  }
  return constant_ && unknown_ == 0 ? std::optional(*constant_ + terms_) : std::nullopt;
}

void RunningReadSum::take(const Reading& reading, Arena& scratch) {
  const Probe& probe = reading.probe;
  const auto [entry, is_new] = visits_.try_emplace(probe.site);
  auto& [readings, term] = entry->second;
  unknown_ += is_new ? 1 : 0;
  if (!probe.noise.exact() || probe.sum != nullptr) {
    return;
  }
  std::erase_if(readings,
                [&](const Reading& old) { return old.probe.attribute == probe.attribute; });
  readings.push_back(reading);
  if (const std::optional<double> alone = read_sum(query_, domain_, readings, scratch)) {
    unknown_ -= term ? 0 : 1;
    terms_ += *alone - *constant_ - term.value_or(0);
    term = *alone - *constant_;
  }
}

}  // namespace sonde
