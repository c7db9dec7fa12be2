#include "sonde/models/acygp/belief/described/field_bank.h"

#include <algorithm>

namespace sonde {
namespace {

using Eigen::Index;

/// Makes the columns of a panel of neighbouring sites together, by one matrix product, when the
/// first of them is asked for.
class FieldBank final : public Bank {
 public:
  FieldBank(const AttributeFields& fields, std::size_t worlds, Key key)
      : fields_(fields), worlds_(worlds), key_(key), drawn_(fields.size()) {}

  [[nodiscard]] std::size_t size() const override { return worlds_; }

  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return type_of(fields_, attribute);
  }

  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    const BinaryField& field = *std::get<BinaryFieldPointer>(fields_[index(attribute)]);
    const std::size_t words = words_for(worlds_);
    if (field.certain(site)) {
      const bool one = field.log_odds(site) > 0;
      std::vector<Word>& constant = one ? ones_ : zeros_;
      constant.resize(words, one ? all_ones : 0);
      return constant;
    }

    // With few factors the product costs less than the values do, so unused ones are not made.
    constexpr Index many_factors = 64;
    const std::size_t width = field.latent().loadings.factors() < many_factors ? 1 : panel_sites;
    const std::size_t first = index(site) / width * width;
    std::vector<Word>& panel = panel_at(attribute, first / width).words;
    if (panel.empty()) {
      const Key key = key_.child(index(attribute));
      Eigen::MatrixXf latent = deviations(field, attribute, first, width);
      panel.resize(words * latent.cols());
      for (std::size_t i = 0; i * words < panel.size(); ++i) {
        if (const auto each = static_cast<Site>(first + i); !field.certain(each)) {
          field.draw_values(each, column(latent, i), key.child(first + i),
                            std::span(panel).subspan(i * words, words));
        }
      }
    }
    return Bits(panel).subspan((index(site) - first) * words, words);
  }

  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    const NormalField& field = *std::get<NormalFieldPointer>(fields_[index(attribute)]);
    const Attribute leader = field.attributes().front();
    const std::size_t members = field.attributes().size();
    const std::size_t first = index(site) / panel_sites * panel_sites;
    Eigen::MatrixXf& panel = panel_at(leader, first / panel_sites).numbers;
    if (panel.size() == 0) {
      panel = deviations(field, leader, first * members, panel_sites * members);
      const auto width = static_cast<Index>(members);
      for (Index i = 0; i * width < panel.cols(); ++i) {
        field.to_values(static_cast<Site>(first + i), key_.child(index(leader)),
                        panel.middleCols(i * width, width));
      }
    }
    return column(panel, (index(site) - first) * members + field.member(attribute));
  }

 private:
  static constexpr std::size_t panel_sites = 32;

  struct Panel {
    std::vector<Word> words;
    Eigen::MatrixXf numbers;
  };

  struct Drawn {
    Eigen::MatrixXf factors;
    std::vector<Panel> panels;
  };

  std::span<float> column(Eigen::MatrixXf& panel, std::size_t at) const {
    return {panel.data() + at * worlds_, worlds_};
  }

  Panel& panel_at(Attribute attribute, std::size_t at) const {
    std::vector<Panel>& panels = drawn_[index(attribute)].panels;
    if (at >= panels.size()) {
      panels.resize(at + 1);
    }
    return panels[at];
  }

  /// The factors times `width` columns of the loadings.
  template <class Field>
  Eigen::MatrixXf deviations(const Field& field, Attribute attribute, std::size_t first,
                             std::size_t width) const {
    Eigen::MatrixXf& factors = drawn_[index(attribute)].factors;
    if (factors.rows() == 0) {
      RandomStream random(key_.child(index(attribute)));
      factors = field.draw_factors(static_cast<Index>(worlds_), random);
    }
    const Eigen::MatrixXd& all = field.latent().loadings.across();
    const auto rest = all.rightCols(all.cols() - static_cast<Index>(first));
    const Eigen::MatrixXf loadings =
        rest.leftCols(std::min(static_cast<Index>(width), rest.cols())).cast<float>();
    return factors * loadings;
  }

  AttributeFields fields_;
  std::size_t worlds_;
  Key key_;
  mutable std::vector<Drawn> drawn_;  ///< By attribute.
  mutable std::vector<Word> zeros_;
  mutable std::vector<Word> ones_;
};

}  // namespace

std::unique_ptr<Bank> draw_fields(const AttributeFields& fields, std::size_t worlds, Key key) {
  return std::make_unique<FieldBank>(fields, worlds, key);
}

}  // namespace sonde
