#include "sonde/models/acygp/field_bank.h"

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
    return std::holds_alternative<BinaryFieldPointer>(fields_[index(attribute)]) ? ValueType::binary
                                                                                 : ValueType::real;
  }

  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    const std::size_t words = words_for(worlds_);
    std::vector<Word>& panel = panel_of(attribute, site).words;
    if (panel.empty()) {
      const BinaryField& field = *std::get<BinaryFieldPointer>(fields_[index(attribute)]);
      const Key key = key_.child(index(attribute));
      Eigen::MatrixXf latent = deviations(field, attribute, site);
      panel.resize(words * latent.cols());
      for (std::size_t i = 0; i * words < panel.size(); ++i) {
        const std::size_t each = first_in_panel(site) + i;
        field.draw_values(static_cast<Site>(each), column(latent, i), key.child(each),
                          std::span(panel).subspan(i * words, words));
      }
    }
    return Bits(panel).subspan(index(site) % panel_sites * words, words);
  }

  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    Eigen::MatrixXf& panel = panel_of(attribute, site).numbers;
    if (panel.size() == 0) {
      const NormalField& field = *std::get<NormalFieldPointer>(fields_[index(attribute)]);
      panel = deviations(field, attribute, site);
      for (Index i = 0; i < panel.cols(); ++i) {
        field.to_values(static_cast<Site>(first_in_panel(site) + i), column(panel, i));
      }
    }
    return column(panel, index(site) % panel_sites);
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

  static std::size_t first_in_panel(Site site) { return index(site) / panel_sites * panel_sites; }

  std::span<float> column(Eigen::MatrixXf& panel, std::size_t at) const {
    return {panel.data() + at * worlds_, worlds_};
  }

  Panel& panel_of(Attribute attribute, Site site) const {
    std::vector<Panel>& panels = drawn_[index(attribute)].panels;
    if (index(site) / panel_sites >= panels.size()) {
      panels.resize(index(site) / panel_sites + 1);
    }
    return panels[index(site) / panel_sites];
  }

  /// The factors times the loadings of each site in the panel.
  template <class Field>
  Eigen::MatrixXf deviations(const Field& field, Attribute attribute, Site site) const {
    Eigen::MatrixXf& factors = drawn_[index(attribute)].factors;
    if (factors.rows() == 0) {
      RandomStream random(key_.child(index(attribute)));
      factors = field.draw_factors(static_cast<Index>(worlds_), random);
    }
    const Eigen::MatrixXd& all = field.latent().loadings;
    const auto first = static_cast<Index>(first_in_panel(site));
    const Eigen::MatrixXf loadings =
        all.middleCols(first, std::min<Index>(panel_sites, all.cols() - first)).cast<float>();
    return factors * loadings;
  }

  AttributeFields fields_;
  std::size_t worlds_;
  Key key_;
  mutable std::vector<Drawn> drawn_;  ///< By attribute.
};

}  // namespace

std::unique_ptr<Bank> draw_fields(const AttributeFields& fields, std::size_t worlds, Key key) {
  return std::make_unique<FieldBank>(fields, worlds, key);
}

}  // namespace sonde
