#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "sonde/core/geometry.h"
#include "sonde/core/names.h"
#include "sonde/sim/world/reading.h"

namespace sonde {

struct AttributeTraits {
  /// A scenario may leave this to the model. In a belief's domain it is always there.
  std::optional<ValueType> type;
  Noise noise;  ///< Of the first sensor that reads it.
  /// Whether it is binary only because a sensor has a flip. A model may then make it a category.
  bool flipped = false;

  bool whole = false;  ///< Whether a real attribute takes only whole values, as a count does.
  bool never_negative = false;  ///< Whether the model keeps a real attribute at 0 or above.
  /// Of a category, which is real and whole: its values are indices into these.
  std::vector<std::string> labels;

  /// False if the scenario reads it as a number or as 0 or 1.
  [[nodiscard]] bool may_be_category() const { return !type || flipped || !labels.empty(); }

  void make_category(std::vector<std::string> its_labels) {
    type = ValueType::real;
    whole = true;
    labels = std::move(its_labels);
  }
};

/// A number of the model that a query can ask for, as `name(arguments)`: `edge(mound, seep)`.
struct ParameterTraits {
  std::string name;
  std::vector<std::string> arguments;  ///< Names of attributes, columns, inputs or labels.
  ValueType type = ValueType::real;
  std::optional<double> certain;  ///< Its value, if that is the same in every world.

  bool operator==(const ParameterTraits&) const = default;
};

/// A fact about each site that is the same in every world, such as its depth.
struct KnownColumn {
  std::string name;
  /// One a site. A missing number is NaN, and a missing text is empty.
  std::variant<std::vector<double>, std::vector<std::string>> values;
  /// If it holds texts though most are numbers: where the first other one is, for messages.
  std::string stray_cell;
};

/// An undirected edge between two different sites. The heavier it is, the more alike they are.
struct SiteEdge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double weight = 1;  ///< Positive.

  bool operator==(const SiteEdge&) const = default;
};

/// What a world gives values to: every attribute at every site.
struct Domain {
  Names sites{"site"};
  std::vector<Point> positions;      ///< Of each site, on a plane; in metres if given as lon,lat.
  std::vector<double> areas;         ///< Of each site, to weight means; empty if they are equal.
  std::vector<KnownColumn> columns;  ///< An attribute hides a column of the same name.
  std::optional<std::vector<SiteEdge>> edges;  ///< If the sites are the nodes of a graph.

  Names attributes{"attribute"};
  std::vector<AttributeTraits> traits;  ///< Of each attribute.

  std::vector<ParameterTraits> parameters;  ///< A model adds them. A Parameter is an index.

  /// Throws InputError at `where` if the name is taken.
  Attribute add_attribute(const std::string& name, const AttributeTraits& its_traits,
                          const Location& where = {}) {
    const Attribute attribute{attributes.add(name, where)};
    traits.push_back(its_traits);
    return attribute;
  }

  [[nodiscard]] ValueType type(Attribute attribute) const { return *traits[index(attribute)].type; }

  /// None unless it is a category.
  [[nodiscard]] std::span<const std::string> labels(Attribute attribute) const {
    return traits[index(attribute)].labels;
  }

  /// The parameter with the same name and arguments, which may be another domain's.
  [[nodiscard]] std::optional<Parameter> find(const ParameterTraits& like) const {
    for (std::uint32_t at = 0; at < parameters.size(); ++at) {
      if (parameters[at].name == like.name && parameters[at].arguments == like.arguments) {
        return Parameter{at};
      }
    }
    return std::nullopt;
  }
};

}  // namespace sonde
