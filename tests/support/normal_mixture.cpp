#include "support/normal_mixture.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "sonde/core/resample.h"
#include "sonde/sim/world/lazy_bank.h"

namespace sonde::testing {
namespace {

using Numbers = std::vector<double>;

constexpr double scatter = 1e-3;  // The variance of a value that no other explains.

/// Values are their means plus loadings times independent standard normal factors.
struct Component {
  NormalPair law;
  double log_weight = 0;
  Numbers means;
  std::vector<Numbers> loadings;  ///< By value, and then by factor.

  Component(const NormalPair& pair, std::span<const Point> sites)
      : law(pair), means(2 * sites.size()), loadings(means.size(), Numbers(means.size())) {
    for (std::size_t a = 0; a < means.size(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        const Point p = sites[a % sites.size()];
        const Point q = sites[b % sites.size()];
        const double distance = std::hypot(p.x - q.x, p.y - q.y) / law.length;
        const double left = (a / sites.size() == b / sites.size() ? 1 : law.weight) *
                                std::exp(-distance * distance / 2) +
                            (a == b ? scatter : 0) - dot(loadings[a], loadings[b]);
        loadings[a][b] = a == b ? std::sqrt(left) : left / loadings[b][b];
      }
    }
  }

  static double dot(const Numbers& a, const Numbers& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
  }

  /// Potter's update of a square root.
  void observe(std::size_t at, double value, double sd) {
    const Numbers read = loadings[at];
    const double variance = dot(read, read) + sd * sd;
    const double gap = value - means[at];
    log_weight -= (gap * gap / variance + std::log(variance)) / 2;
    for (std::size_t other = 0; other < means.size(); ++other) {
      const double gain = dot(loadings[other], read) / variance;
      means[other] += gain * gap;
      const double by = gain / (1 + sd / std::sqrt(variance));
      std::ranges::transform(loadings[other], read, loadings[other].begin(),
                             [=](double own, double its) { return own - by * its; });
    }
  }
};

using Components = std::shared_ptr<const std::vector<Component>>;

class MixtureBank final : public LazyBank {
 public:
  MixtureBank(Components components, Scale scale, std::size_t worlds, Key key)
      : LazyBank(worlds),
        components_(std::move(components)),
        scale_(scale),
        factors_(worlds * components_->front().means.size()) {
    const double highest = std::ranges::max(*components_, {}, &Component::log_weight).log_weight;
    Numbers cumulative;
    for (const Component& component : *components_) {
      cumulative.push_back((cumulative.empty() ? 0 : cumulative.back()) +
                           std::exp(component.log_weight - highest));
    }
    RandomStream random(key);
    picks_ = resample(cumulative, worlds, random);
    random.fill_normal(factors_);
    for (const std::uint32_t pick : picks_) {
      lengths_.push_back(static_cast<float>((*components_)[pick].law.length));
      edges_.push_back((*components_)[pick].law.weight != 0 ? 1 : 0);
    }
  }

  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::real; }
  [[nodiscard]] Reals parameter(Parameter parameter) const override {
    return index(parameter) == 0 ? lengths_ : edges_;
  }

 private:
  void make_bits(Attribute /*attribute*/, Site /*site*/, std::span<Word> /*out*/) const override {}

  void make_reals(Attribute attribute, Site site, std::span<float> out) const override {
    const std::size_t values = components_->front().means.size();
    const std::size_t at = index(attribute) * values / 2 + index(site);
    for (std::size_t world = 0; world < size(); ++world) {
      const Component& its = (*components_)[picks_[world]];
      const double value = std::transform_reduce(its.loadings[at].begin(), its.loadings[at].end(),
                                                 &factors_[world * values], its.means[at]);
      out[world] = static_cast<float>(scale_ == Scale::lognormal ? std::exp(value) : value);
    }
  }

  Components components_;
  Scale scale_;
  std::vector<float> factors_;
  std::vector<std::uint32_t> picks_;
  std::vector<float> lengths_;
  std::vector<float> edges_;
};

class Mixture final : public Belief {
 public:
  Mixture(std::shared_ptr<const Domain> domain, std::vector<Component> components, Scale scale)
      : domain_(std::move(domain)),
        components_(std::make_shared<std::vector<Component>>(std::move(components))),
        scale_(scale) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override { return domain_; }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    std::vector<Component> components = *components_;
    for (const auto& [probe, value] : readings) {
      for (Component& component : components) {
        if (value && !certain(component, probe)) {
          component.observe(position(probe), scale_ == Scale::lognormal ? std::log(*value) : *value,
                            probe.noise.sd);
        }
      }
    }
    return std::make_shared<Mixture>(domain_, std::move(components), scale_);
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    return std::make_unique<MixtureBank>(components_, scale_, worlds, key);
  }

  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    return certain(components_->front(), {attribute, site});
  }

 private:
  [[nodiscard]] std::size_t position(const Probe& probe) const {
    return index(probe.attribute) * domain_->sites.size() + index(probe.site);
  }

  [[nodiscard]] bool certain(const Component& component, const Probe& probe) const {
    const Numbers& loadings = component.loadings[position(probe)];
    return Component::dot(loadings, loadings) < 1e-20;
  }

  std::shared_ptr<const Domain> domain_;
  Components components_;
  Scale scale_;
};

}  // namespace

std::shared_ptr<const Belief> normal_mixture(std::size_t sites, const std::vector<NormalPair>& laws,
                                             Scale scale) {
  const auto domain = std::make_shared<Domain>();
  domain->add_attribute("t", {.type = ValueType::real});
  domain->add_attribute("u", {.type = ValueType::real});
  domain->parameters = {{"length", {"t"}}, {"edge", {"t", "u"}, ValueType::binary}};
  RandomStream random(Key{.low = sites});
  for (std::size_t site = 0; site < sites; ++site) {
    domain->sites.add("s" + std::to_string(site));
    domain->positions.push_back({10 * random.uniform(), 10 * random.uniform()});
  }
  std::vector<Component> components;
  components.reserve(laws.size());
  for (const NormalPair& law : laws) {
    components.emplace_back(law, domain->positions);
  }
  return std::make_shared<Mixture>(domain, std::move(components), scale);
}

}  // namespace sonde::testing
