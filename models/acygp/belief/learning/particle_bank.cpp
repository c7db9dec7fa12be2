#include "sonde/models/acygp/belief/learning/particle_bank.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sonde/models/acygp/belief/learning/world_processes.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;

enum Purpose : std::uint64_t { for_particles, for_factors, for_values, for_straying };

/// Makes every attribute at a panel of sites together, when the first of them is asked for.
class ParticleBank final : public Bank {
 public:
  ParticleBank(std::shared_ptr<const Population> population, std::size_t worlds, Key key)
      : population_(std::move(population)),
        model_(*population_->target().model),
        domain_(*model_.setting->domain),
        key_(key),
        sample_(population_->sample(worlds, key.child(for_particles))),
        panels_((domain_.sites.size() + panel_sites - 1) / panel_sites),
        parameters_(domain_.parameters.size()) {}

  [[nodiscard]] std::size_t size() const override { return sample_.picks.size(); }
  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return domain_.type(attribute);
  }

  [[nodiscard]] Bits bits(Attribute attribute, Site site) const override {
    const std::size_t words = words_for(size());
    return Bits(columns(attribute, site).words).subspan(index(site) % panel_sites * words, words);
  }

  [[nodiscard]] Reals reals(Attribute attribute, Site site) const override {
    return {columns(attribute, site).numbers.col(point_of(site) % panel_sites).data(), size()};
  }

  [[nodiscard]] Reals parameter(Parameter parameter) const override {
    std::vector<float>& column = parameters_[index(parameter)];
    for (std::size_t world = column.size(); world < size(); ++world) {
      column.push_back(static_cast<float>(value_of(model_.parameters[index(parameter)], world)));
    }
    return column;
  }

 private:
  static constexpr Index panel_sites = 128;

  /// A panel in the making. Each attribute is laid out as WorldProcesses::at() has it.
  using Draft = std::vector<MatrixXf>;

  struct Columns {
    std::vector<Word> words;
    MatrixXf numbers;
  };

  [[nodiscard]] double value_of(const ParameterSource& source, std::size_t world) const {
    const FamilyGuess& family = sample_[world][source.child];
    switch (source.kind) {
      case ParameterSource::Kind::edge:
        return has_member(family.parents, source.parent) ? 1 : 0;
      case ParameterSource::Kind::weight:
        return family.weights(model_.first_term(source.parent) + source.term, source.latent);
      default:
        return model_.menu(source.child)[family.kernel].lengths[source.input];
    }
  }

  const Columns& columns(Attribute attribute, Site site) const {
    std::vector<Columns>& panel = panels_[index(site) / panel_sites];
    if (panel.empty()) {
      const Draft draft = draw_panel(point_of(site) / panel_sites * panel_sites);
      for (std::uint32_t each = 0; each < domain_.attributes.size(); ++each) {
        panel.push_back(type(Attribute{each}) == ValueType::binary
                            ? Columns{.words = packed(draft, each)}
                            : Columns{.numbers = by_site(draft, each)});
      }
    }
    return panel[index(attribute)];
  }

  /// Known attributes follow the modelled ones, and are the same in every world.
  [[nodiscard]] Eigen::Map<const Eigen::VectorXf> values_in(const Draft& draft,
                                                            std::size_t attribute,
                                                            std::size_t world) const {
    const Index column = attribute < processes_.size() ? processes_[attribute].column(world) : 0;
    return {draft[attribute].col(column).data(), draft[attribute].rows()};
  }

  [[nodiscard]] MatrixXf by_site(const Draft& draft, std::size_t attribute) const {
    constexpr auto largest = static_cast<float>(largest_real);
    MatrixXf numbers(draft[attribute].rows(), size());
    for (Index world = 0; world < numbers.cols(); ++world) {
      numbers.col(world) = values_in(draft, attribute, world).cwiseMax(-largest).cwiseMin(largest);
    }
    return numbers.transpose();
  }

  [[nodiscard]] std::vector<Word> packed(const Draft& draft, std::size_t attribute) const {
    const std::size_t words = words_for(size());
    const auto sites = static_cast<std::size_t>(draft[attribute].rows());
    std::vector<Word> all(words * sites);
    for (std::size_t word = 0; word < words; ++word) {
      std::array<Word, panel_sites> block{};
      for (std::size_t i = 0; i < std::min(word_bits, size() - word * word_bits); ++i) {
        const float* const values = values_in(draft, attribute, word * word_bits + i).data();
        for (std::size_t site = 0; site < sites; ++site) {
          block[site] |= static_cast<Word>(values[site] != 0) << i;
        }
      }
      for (std::size_t site = 0; site < sites; ++site) {
        all[site * words + word] = block[site];
      }
    }
    return all;
  }

  [[nodiscard]] Draft draw_processes(Index first, QuickNoise& noise) const {
    const Index count = std::min(panel_sites, static_cast<Index>(domain_.sites.size()) - first);
    Draft draft;
    for (std::size_t attribute = 0; attribute < model_.attributes(); ++attribute) {
      if (model_.attribute(attribute).known) {
        draft.emplace_back(model_.setting->column(attribute).segment(first, count).cast<float>());
        continue;
      }
      if (processes_.size() == attribute) {
        processes_.emplace_back(population_->target(), sample_, attribute,
                                key_.child(for_factors).child(attribute));
      }
      draft.push_back(processes_[attribute].at(first, count, noise));
    }
    return draft;
  }

  /// Turns an attribute's process in one world into its values, in the first of its columns.
  void draw_values(Draft& draft, std::size_t attribute, std::size_t world, RandomStream& random,
                   QuickNoise& noise) const {
    const FamilyGuess& family = sample_[world][attribute];
    auto latents =
        draft[attribute].middleCols(processes_[attribute].column(world), family.mean.size());
    for (Index latent = 0; latent < latents.cols(); ++latent) {
      latents.col(latent) = static_cast<float>(family.mean[latent]) +
                            static_cast<float>(family.sd) * latents.col(latent).array();
    }
    for (const std::size_t parent : Members{family.parents}) {
      model_.add_effect(parent, values_in(draft, parent, world), family.weights, latents);
    }
    const std::span<float> all(latents.data(), latents.size());
    if (const AttributeSpec& given = model_.attribute(attribute);
        given.type == AttributeType::binary) {
      noise.toss(all);
    } else {
      ValueLaw(given, family.scatter).draw(all, all.first(latents.rows()), random);
    }
  }

  /// In such a world the site's label is drawn as if unread. All the labels of a row stray
  /// together.
  [[nodiscard]] bool read_elsewhere(const PooledReadings& cell, Index row,
                                    std::size_t world) const {
    return !cell.likelihoods.empty() && cell.strayed > 0 &&
           RandomStream(key_.child(for_straying).child(row).child(world)).uniform() < cell.strayed;
  }

  /// Each world has an order of its own in which its attributes can be drawn.
  [[nodiscard]] Draft draw_panel(Index first) const {
    RandomStream random(key_.child(for_values).child(first));
    QuickNoise noise(random);
    Draft draft = draw_processes(first, noise);
    const EvidenceTable& evidence = population_->target().evidence;
    std::vector<Index> rows;
    for (Index row = 0; row < evidence.rows(); ++row) {
      if (const Index site = evidence.points()[row] - first; site >= 0 && site < draft[0].rows()) {
        rows.push_back(row);
      }
    }
    Lineage lineage;
    for (std::size_t world = 0; world < size(); ++world) {
      lineage.trace(sample_[world]);
      for (const std::size_t attribute : lineage.order()) {
        if (model_.attribute(attribute).known) {
          continue;
        }
        draw_values(draft, attribute, world, random, noise);
        auto values = draft[attribute].col(processes_[attribute].column(world));
        for (const Index row : rows) {
          if (!read_elsewhere(evidence.cell(row, attribute), row, world)) {
            values[evidence.points()[row] - first] =
                static_cast<float>(sample_[world][attribute].values[row]);
          }
        }
      }
    }
    return draft;
  }

  std::shared_ptr<const Population> population_;
  const LearningModel& model_;
  const Domain& domain_;
  Key key_;
  Population::Sample sample_;
  mutable std::vector<WorldProcesses> processes_;
  mutable std::vector<std::vector<Columns>> panels_;
  mutable std::vector<std::vector<float>> parameters_;
};

}  // namespace

std::unique_ptr<Bank> draw_worlds(std::shared_ptr<const Population> population, std::size_t worlds,
                                  Key key) {
  return std::make_unique<ParticleBank>(std::move(population), worlds, key);
}

}  // namespace sonde
