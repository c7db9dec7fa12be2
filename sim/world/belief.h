#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/sim/world/bank.h"
#include "sonde/sim/world/cell.h"
#include "sonde/sim/world/domain.h"
#include "sonde/sim/world/gaussian.h"

namespace sonde {

/// Every world that a belief allows, with its exact weight.
struct Enumeration {
  std::shared_ptr<const Bank> bank;  ///< The same for all beliefs of a model; threads may share it.
  Cell cell;
};

/// A reading that the model rules out. The message names it.
class ImpossibleReading : public std::runtime_error {
 public:
  ImpossibleReading(const Reading& reading, const Domain& domain);
};

/// A distribution over worlds: a model, given some readings. It never sees a route or a query.
/// Beliefs are immutable and cheap to extend, and threads may share one.
class Belief : public std::enable_shared_from_this<Belief> {
 public:
  virtual ~Belief() = default;

  /// The scenario's domain, with every type settled and any attributes that the model adds.
  [[nodiscard]] virtual const std::shared_ptr<const Domain>& domain() const = 0;

  /// Throws ImpossibleReading.
  [[nodiscard]] virtual std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const = 0;

  /// Equally likely worlds in random order. The bank may outlive the belief.
  [[nodiscard]] virtual std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const = 0;

  /// Whether the attribute at this site has only one possible value.
  [[nodiscard]] virtual bool certain(Attribute attribute, Site site) const = 0;

  /// Whether given() takes a reading whose probe has a `sum`.
  [[nodiscard]] virtual bool reads_sums() const { return false; }

  /// The attributes that take their units from readings and have had none, so that their values
  /// are of an arbitrary size.
  [[nodiscard]] virtual std::vector<Attribute> without_units() const { return {}; }

  /// Null unless the worlds can be listed.
  [[nodiscard]] virtual const Enumeration* enumeration() const { return nullptr; }

  /// Null unless there are real attributes, jointly normal and independent of the binary ones,
  /// and every parameter is certain.
  [[nodiscard]] virtual const Gaussian* gaussian() const { return nullptr; }
};

/// The sites at which every attribute is certain.
[[nodiscard]] std::vector<Site> known_sites(const Belief& belief);

}  // namespace sonde
