#pragma once

// What a modeller says about an AcyGP before it sees data (thesis sections 5.8 to 5.10).

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "sonde/core/error.h"
#include "sonde/models/acygp/kernel_kind.h"

namespace sonde {

/// How an attribute at a site follows from its latent value there, which is a mean, plus a Gaussian
/// process, plus a weighted sum of its parents' values at that site.
enum class AttributeType {
  normal,    ///< The latent value, plus normal scatter.
  positive,  ///< Gamma, with the exponential of the latent value as its mean.
  fraction,  ///< From 0 to `whole`, both included; its mean rises with the latent value.
  binary,    ///< 1 with chance sigmoid(latent).
  category,  ///< The softmax of 0 for the first label, and a latent value for each other one.
  count,     ///< Negative binomial, with the exponential of the latent value as its mean.
};

struct AttributeSpec {
  std::string name;
  AttributeType type = AttributeType::normal;
  std::vector<std::string> labels;  ///< Of a category, whose values are indices into these.
  double whole = 1;                 ///< Of a fraction: 100 for percentages.
  /// A column that is given everywhere. It can be a parent, and has no law of its own.
  bool known = false;

  KernelKind kernel = KernelKind::rbf;
  std::size_t waves = 2;  ///< In a spectral mixture.
  /// Whether inputs of one group may differ in length too.
  bool length_per_input = false;

  // Fixed where given, and otherwise learned. AttributeLaw says what they mean.
  std::optional<double> mean;
  std::optional<double> sd;
  std::optional<double> scatter;
  std::optional<double> shape;
  std::vector<double> lengths;  ///< None, or one for each input.

  Location where;

  /// How many latent values it has at a site.
  [[nodiscard]] std::size_t latents() const {
    return type == AttributeType::category ? labels.size() - 1 : 1;
  }
  /// How many terms it adds to a child's latent value: for a category, whether it has each label
  /// but the first; otherwise one, which ValueLaw::term() gives.
  [[nodiscard]] std::size_t terms() const { return latents(); }
};

/// Expert knowledge of one edge.
struct EdgeRule {
  enum class Presence { learned, required, forbidden };

  std::size_t from = 0;  ///< Indices of attributes.
  std::size_t to = 0;
  Presence presence = Presence::learned;
  /// Limits on its weights where the edge exists, for a unit of its term. Equal limits fix them.
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  /// For an end that is a category: the label that the limits are about (thesis equation 5.44).
  std::optional<std::size_t> from_label;
  std::optional<std::size_t> to_label;

  Location where;
};

struct InputSpec {
  std::string name;
  /// Inputs of one group share units and a length, as x and y do. A date has a group of its own.
  std::size_t group = 0;
};

struct ModelSpec {
  std::vector<InputSpec> inputs;
  std::vector<AttributeSpec> attributes;
  std::vector<EdgeRule> edges;
  bool other_edges = true;  ///< Whether edges that no rule names may be learned.
  std::size_t most_parents = std::numeric_limits<std::size_t>::max();
};

}  // namespace sonde
