#include "sonde/models/graph_field/graph_field.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "sonde/models/graph_field/read_field.h"
#include "sonde/sim/world/precision.h"

namespace sonde {
namespace {

using ReadFields = std::vector<std::shared_ptr<const ReadField>>;  ///< One an attribute.

/// Draws each attribute when it is first asked for.
class GraphFieldBank final : public Bank {
 public:
  GraphFieldBank(ReadFields fields, std::size_t worlds, Key key)
      : fields_(std::move(fields)), worlds_(worlds), key_(key), values_(fields_.size()) {}

  [[nodiscard]] std::size_t size() const override { return worlds_; }
  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::real; }
  [[nodiscard]] Bits bits(Attribute /*attribute*/, Site /*site*/) const override { return {}; }

  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    std::vector<float>& values = values_[index(attribute)];
    if (values.empty()) {
      values = fields_[index(attribute)]->draw(worlds_, key_.child(index(attribute)));
    }
    return Reals(values).subspan(index(site) * worlds_, worlds_);
  }

 private:
  ReadFields fields_;
  std::size_t worlds_;
  Key key_;
  mutable std::vector<std::vector<float>> values_;
};

/// One attribute of one belief, by site rather than by node.
class SiteField final : public Precision {
 public:
  void set(std::shared_ptr<const ReadField> field) { field_ = std::move(field); }

  [[nodiscard]] bool certain(Site site) const {
    std::call_once(listed_, [this] {
      certain_.resize(nodes().size());
      each_exact([&](const ReadField& link) { certain_[link.law().node()] = true; });
    });
    return certain_[nodes()[index(site)]];
  }

  [[nodiscard]] std::span<const double> means() const {
    std::call_once(averaged_, [this] {
      means_.resize(nodes().size());
      by_site(*field_->means(), 1, means_);
      each_exact([&](const ReadField& link) { means_[site_of(link)] = link.shown(); });
    });
    return means_;
  }

  void variances(std::span<double> out) const {
    by_site(*law().variances(), 1, out);
    finish([](std::uint32_t /*root*/) { return 1.0; }, out);
  }

  /// Of the terms, only those of `attribute` count.
  void covariances(std::span<const Term> sum, Attribute attribute, std::span<double> out) const {
    const auto is_own = [&](const Term& term) { return term.attribute == attribute; };
    if (std::ranges::none_of(sum, is_own)) {
      std::ranges::fill(out, 0);
      return;
    }
    std::vector<double> weights(nodes().size());
    for (const Term& term : sum) {
      weights[nodes()[index(term.site)]] += is_own(term) ? term.weight : 0;
    }
    if (const double each = weights.front();
        std::ranges::count(weights, each) == std::ssize(weights)) {
      by_site(*law().totals(), each, out);
      finish([&](std::uint32_t /*root*/) { return each; }, out);
      return;
    }
    std::vector<double> totals(law().factor().ridge() == 0 ? weights.size() : 0);  // By root.
    for (std::size_t node = 0; node < totals.size(); ++node) {
      totals[law().factor().roots()[node]] += weights[node];
    }
    law().times(weights);
    by_site(weights, 1, out);
    finish([&](std::uint32_t root) { return totals[root]; }, out);
  }

  void column(const Term& term, double noise, std::span<double> out) const {
    const std::uint32_t node = nodes()[index(term.site)];
    std::vector<double> column(nodes().size());
    if (!field_->certain(node)) {
      law().covariances(node, noise, column);
    }
    by_site(column, term.weight, out);
    const std::uint32_t own = law().factor().roots()[node];
    finish([&](std::uint32_t root) { return root == own ? term.weight : 0; }, out);
  }

  void times(std::span<const double> vector, std::span<double> out) const override {
    std::vector<double> free(vector.begin(), vector.end());
    each_exact([&](const ReadField& link) { free[site_of(link)] = 0; });
    const double ridge = law().factor().ridge();
    std::ranges::transform(free, out.begin(), [&](double value) { return ridge * value; });
    for (const auto& [from, to, weight] : law().factor().edges()) {
      const double flow = weight * (free[from] - free[to]);
      out[from] += flow;
      out[to] -= flow;
    }
    add_readings(free, out);
  }

  void diagonal(std::span<double> out) const override {
    std::ranges::fill(out, law().factor().ridge());
    for (const auto& [from, to, weight] : law().factor().edges()) {
      out[from] += weight;
      out[to] += weight;
    }
    add_readings(std::vector(out.size(), 1.0), out);
  }

 private:
  /// Adds the readings' part of the precision times `vector`, and leaves out certain sites.
  void add_readings(std::span<const double> vector, std::span<double> out) const {
    for (const ReadField* link = field_.get(); link->parent() != nullptr; link = link->parent()) {
      if (const double noise = link->law().noise(); noise > 0) {
        out[site_of(*link)] += vector[site_of(*link)] / (noise * noise);
      }
    }
    each_exact([&](const ReadField& link) { out[site_of(link)] = 0; });
  }

  [[nodiscard]] const FieldLaw& law() const { return field_->law(); }
  [[nodiscard]] std::span<const std::uint32_t> nodes() const { return law().factor().nodes(); }
  [[nodiscard]] std::size_t site_of(const ReadField& link) const {
    return law().factor().sites()[link.law().node()];
  }

  template <class Visit>
  void each_exact(Visit visit) const {
    for (const ReadField* link = field_.get(); link->parent() != nullptr; link = link->parent()) {
      if (link->law().noise() == 0) {
        visit(*link);
      }
    }
  }

  void by_site(std::span<const double> by_node, double scale, std::span<double> out) const {
    std::ranges::transform(nodes(), out.begin(),
                           [&](std::uint32_t node) { return scale * by_node[node]; });
  }

  /// Covariances are 0 at certain sites, and infinite in a component that is adrift, unless the
  /// sum's weights cancel there.
  template <class Total>
  void finish(Total total_at, std::span<double> out) const {
    each_exact([&](const ReadField& link) { out[site_of(link)] = 0; });
    const std::vector<bool> adrift = law().adrift();
    for (std::size_t site = 0; site < adrift.size(); ++site) {
      if (const std::uint32_t root = law().factor().roots()[nodes()[site]];
          adrift[root] && total_at(root) != 0) {
        out[site] = total_at(root) * std::numeric_limits<double>::infinity();
      }
    }
  }

  std::shared_ptr<const ReadField> field_;
  mutable std::once_flag listed_;
  mutable std::vector<bool> certain_;  ///< By node.
  mutable std::once_flag averaged_;
  mutable std::vector<double> means_;
};

/// What the priors of one graph and ridge share, whatever each knows at the start.
struct FactoredGraph {
  std::shared_ptr<const Domain> domain;
  std::shared_ptr<const FieldLaw> law;
};

class GraphField final : public Belief, public Gaussian {
 public:
  GraphField(std::shared_ptr<const FactoredGraph> graph, double noise, ReadFields fields)
      : graph_(std::move(graph)),
        noise_(noise),
        fields_(std::move(fields)),
        by_site_(fields_.size()) {
    for (std::size_t attribute = 0; attribute < fields_.size(); ++attribute) {
      by_site_[attribute].set(fields_[attribute]);
    }
  }

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override {
    return graph_->domain;
  }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    ReadFields fields = fields_;
    for (const Reading& reading : readings) {
      if (!reading.value) {
        continue;
      }
      std::shared_ptr<const ReadField>& field = fields[index(reading.probe.attribute)];
      const std::uint32_t node = graph_->law->factor().nodes()[index(reading.probe.site)];
      const double noise = std::max(noise_, reading.probe.noise.sd);
      if (const auto known = noise_ == 0 ? field->certain(node) : std::nullopt; !known) {
        field = field->after(node, noise, *reading.value);
      } else if (noise == 0 && static_cast<float>(*known) != static_cast<float>(*reading.value)) {
        throw ImpossibleReading(reading, *domain());
      }
    }
    return std::make_shared<GraphField>(graph_, noise_, std::move(fields));
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    return std::make_unique<GraphFieldBank>(fields_, worlds, key);
  }

  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    return noise_ == 0 && by_site_[index(attribute)].certain(site);
  }

  [[nodiscard]] const Gaussian* gaussian() const override { return this; }

  [[nodiscard]] std::span<const double> means(Attribute attribute) const override {
    return by_site_[index(attribute)].means();
  }

  void covariances(std::span<const Term> sum, Attribute attribute,
                   std::span<double> out) const override {
    if (sum.size() == 1 && sum[0].attribute == attribute) {
      by_site_[index(attribute)].column(sum[0], noise_, out);
    } else {
      by_site_[index(attribute)].covariances(sum, attribute, out);
    }
  }

  void variances(Attribute attribute, std::span<double> out) const override {
    by_site_[index(attribute)].variances(out);
  }

  [[nodiscard]] const Precision* precision(Attribute attribute) const override {
    return &by_site_[index(attribute)];
  }

  [[nodiscard]] double resolution(Attribute /*attribute*/) const override {
    return std::max(noise_, 1e-4);
  }

 private:
  std::shared_ptr<const FactoredGraph> graph_;
  double noise_;
  ReadFields fields_;
  std::vector<SiteField> by_site_;
};

std::shared_ptr<const FactoredGraph> factor_graph(const Options& options,
                                                  const std::shared_ptr<const Domain>& domain) {
  std::optional<std::vector<SiteEdge>> edges = domain->edges;
  const auto is_real = [](const AttributeTraits& traits) { return traits.type == ValueType::real; };
  if (!edges || !std::ranges::all_of(domain->traits, is_real)) {
    options.fail("ridge", "the model 'graph-field' needs the edges of the scenario 'graph'");
  }
  try {
    return std::make_shared<FactoredGraph>(FactoredGraph{
        domain, std::make_shared<FieldLaw>(std::make_shared<LaplacianFactor>(
                    domain->sites.size(), std::move(*edges), options.number("ridge")))});
  } catch (const std::range_error& error) {
    options.fail("ridge", error.what());
  }
}

std::vector<Option> graph_field_options() {
  using enum OptionType;
  return {{.name = "ridge",
           .type = number,
           .help = "how hard each node is pulled to the mean, as the weight of an edge; with 0, "
                   "nothing is known of a component until one of its nodes is read",
           .fallback = 0.01,
           .least = 0,
           .most = 1e12},
          {.name = "mean",
           .type = number,
           .help = "every node's mean before any reading; left out, an equal share for each class, "
                   "or 0.05 for a target",
           .least = -largest_real,
           .most = largest_real},
          {.name = "noise",
           .type = number,
           .help = "the standard deviation that the model assumes of a reading",
           .fallback = 0.0,
           .least = 0,
           .most = 1e12}};
}

}  // namespace

ModelKind graph_field_model() {
  const auto graphs = std::make_shared<LiveSet<FactoredGraph>>();
  const auto make = [graphs](const Options& options, const std::shared_ptr<const Domain>& domain) {
    const auto graph = graphs->find_or_make(
        [&](const FactoredGraph& other) {
          return other.domain == domain && other.law->factor().ridge() == options.number("ridge");
        },
        [&] { return factor_graph(options, domain); });
    const std::size_t attributes = domain->attributes.size();
    constexpr double target_share = 0.05;  // With 0, a miss would look as good as an unread node.
    const double share = attributes > 1 ? 1.0 / static_cast<double>(attributes) : target_share;
    const auto prior = std::make_shared<ReadField>(
        graph->law, nullptr, options.has("mean") ? options.number("mean") : share);
    return std::make_shared<GraphField>(graph, options.number("noise"),
                                        ReadFields(attributes, prior));
  };
  return {.name = "graph-field",
          .help = "a sparse Gaussian field on a graph: nodes that an edge joins tend to be alike",
          .options = graph_field_options(),
          .needs_positions = false,
          .make = make};
}

}  // namespace sonde
