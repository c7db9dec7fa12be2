#include "sonde/models/acygp/belief/learning/learning_belief.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sonde/models/acygp/belief/learning/particle_bank.h"
#include "sonde/models/acygp/belief/learning/recent_updates.h"
#include "sonde/sim/world/sampled_belief.h"

namespace sonde {
namespace {

using PopulationPointer = std::shared_ptr<const Population>;

/// Takes readings a visit at a time: a run of them at one site. The last visit stays open, so the
/// belief does not depend on how its readings were split among calls.
class LearningBelief final : public Belief, public SampledBelief {
 public:
  explicit LearningBelief(const PopulationPointer& population)
      : before_(population), now_(population) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override {
    return now_->target().model->setting->domain;
  }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    auto next = std::make_shared<LearningBelief>(*this);
    for (const Reading& reading : readings) {
      if (reading.value) {
        next->add(reading);
      }
    }
    next->catch_up();
    return next;
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    return draw_worlds(now_, worlds, key);
  }

  [[nodiscard]] bool certain(Attribute attribute, Site site) const override {
    const EvidenceTable& evidence = now_->target().evidence;
    const Eigen::Index row = evidence.row_of(site);
    return row < evidence.rows() && evidence.cell(row, index(attribute)).exact;
  }

  [[nodiscard]] std::vector<Attribute> without_units() const override {
    const SamplingTarget& target = now_->target();
    std::vector<Attribute> attributes;
    for (const std::size_t attribute : Members{target.model->constraints.modelled()}) {
      if (!has_units(*target.model, target.evidence, attribute)) {
        attributes.push_back(static_cast<Attribute>(attribute));
      }
    }
    return attributes;
  }

  [[nodiscard]] std::shared_ptr<const Belief> afresh(std::size_t thinning, Key key) const override {
    constexpr std::size_t fewest = 128;  // So that a thinned sample still has two chains.
    const std::size_t usual = now_->target().model->options.particles;
    return std::make_shared<LearningBelief>(now_->afresh(std::max(usual / thinning, fewest), key));
  }

  [[nodiscard]] std::shared_ptr<const Belief> thinned(std::size_t thinning) const override {
    return std::make_shared<LearningBelief>(now_->thinned(thinning));
  }

  [[nodiscard]] std::shared_ptr<const Belief> given_at_once(std::span<const Reading> readings,
                                                            Key key) const override {
    return std::make_shared<LearningBelief>(now_->after_all(readings, key));
  }

  [[nodiscard]] double work() const override { return now_->work(); }

 private:
  void add(const Reading& reading) {
    if (!visit_.empty() && visit_.back().probe.site != reading.probe.site) {
      catch_up();
      before_ = now_;
      ++earlier_visits_;
      visit_.clear();
    }
    visit_.push_back(reading);
    now_ = nullptr;
  }

  void catch_up() {
    if (!now_) {
      now_ = recent_->after(before_, earlier_visits_, visit_);
    }
  }

  std::shared_ptr<RecentUpdates> recent_ = std::make_shared<RecentUpdates>();
  std::size_t earlier_visits_ = 0;
  PopulationPointer before_;  ///< The last visit.
  std::vector<Reading> visit_;
  PopulationPointer now_;  ///< Null only while readings are being added.
};

/// Otherwise the rules of an unlikely edge could first fail in the middle of a mission.
void try_every_edge(const LearningModel& model) {
  const Priors priors(model, EvidenceTable(model.attributes()));
  const Constraints& constraints = model.constraints;
  RandomStream random(Key{});
  for (const std::size_t child : Members{constraints.modelled()}) {
    FamilyGuess family{.weights = Eigen::MatrixXd::Zero(model.all_terms(), model.terms(child))};
    for (const std::size_t parent :
         Members{constraints.required()[child] | constraints.optional(child)}) {
      priors.draw_weights(parent, child, family, random);
    }
  }
}

}  // namespace

std::shared_ptr<const Belief> learning_belief(AcyGpSetting setting,
                                              const LearningOptions& options) {
  const auto model =
      std::make_shared<LearningModel>(std::make_shared<AcyGpSetting>(std::move(setting)), options);
  try_every_edge(*model);
  return std::make_shared<LearningBelief>(std::make_shared<Population>(model));
}

}  // namespace sonde
