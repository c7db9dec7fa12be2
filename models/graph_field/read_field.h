#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sonde/models/graph_field/field_law.h"

namespace sonde {

/// One attribute after some readings: a line of laws, with what each reading showed. Beliefs that
/// saw the same share links. Threads may share it. Vectors are over the nodes.
class ReadField : public std::enable_shared_from_this<ReadField> {
 public:
  /// For the prior there is no parent, and `shown` is its mean.
  ReadField(std::shared_ptr<const FieldLaw> law, std::shared_ptr<const ReadField> parent,
            double shown)
      : law_(std::move(law)), parent_(std::move(parent)), shown_(shown) {}

  /// As for FieldLaw::after().
  [[nodiscard]] std::shared_ptr<const ReadField> after(std::uint32_t node, double noise,
                                                       double shown) const;

  [[nodiscard]] const FieldLaw& law() const { return *law_; }
  [[nodiscard]] const ReadField* parent() const { return parent_.get(); }
  [[nodiscard]] double shown() const { return shown_; }

  /// What an exact reading of the node showed.
  [[nodiscard]] std::optional<double> certain(std::uint32_t node) const;

  [[nodiscard]] SharedValues means() const;

  /// Exact draws: the worlds of the first site, then those of the next.
  [[nodiscard]] std::vector<float> draw(std::size_t worlds, Key key) const;

 private:
  std::shared_ptr<const FieldLaw> law_;
  std::shared_ptr<const ReadField> parent_;
  double shown_;
  KeptValues means_;
  LiveSet<ReadField> children_;
};

}  // namespace sonde
