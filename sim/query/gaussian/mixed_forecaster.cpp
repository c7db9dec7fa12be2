#include "sonde/sim/query/gaussian/mixed_forecaster.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "sonde/core/resample.h"

namespace sonde {
namespace {

class MixedForecaster final : public Forecaster {
 public:
  MixedForecaster(const Footing& footing, std::unique_ptr<Forecaster> real,
                  std::unique_ptr<Forecaster> binary, Scored scored)
      : domain_(footing.belief->domain()),
        key_(footing.key),
        marks_visits_(scored == Scored::by_binary && footing.query.of->uses_visited()),
        real_(std::move(real)),
        binary_(std::move(binary)),
        scored_(scored) {}

  std::span<Outcome> outcomes(std::span<const Reading> seen, std::span<const Probe> planned,
                              Arena& arena) override {
    if (scored_ == Scored::by_real) {
      return real_->outcomes(seen, planned, arena);
    }
    keep_binary(seen, planned);
    const std::span<Outcome> binary = binary_->outcomes(seen_, planned_, arena);
    return scored_ == Scored::by_binary || binary.empty()
               ? binary
               : add(real_->outcomes(seen, planned, arena), binary);
  }

  double mean(std::span<const Reading> seen, std::span<const Probe> planned,
              Arena& arena) override {
    double sum = scored_ == Scored::by_binary ? 0 : real_->mean(seen, planned, arena);
    if (scored_ != Scored::by_real) {
      keep_binary(seen, planned);
      sum += binary_->mean(seen_, planned_, arena);
    }
    return sum;
  }

  std::span<const Showing> showings(std::span<const Reading> seen, const Probe& probe,
                                    Arena& arena) override {
    if (!binary(probe)) {
      return real_->showings(seen, probe, arena);
    }
    keep_binary(seen, {});
    return binary_->showings(seen_, probe, arena);
  }

 private:
  [[nodiscard]] bool binary(const Probe& probe) const {
    return domain_->type(probe.attribute) == ValueType::binary;
  }

  void keep_binary(std::span<const Reading> seen, std::span<const Probe> planned) {
    const auto is_binary = [&](const Probe& probe) { return binary(probe); };
    seen_.clear();
    planned_.clear();
    std::ranges::copy_if(seen, std::back_inserter(seen_), is_binary, &Reading::probe);
    std::ranges::copy_if(planned, std::back_inserter(planned_), is_binary);
    if (marks_visits_) {
      std::ranges::for_each(seen, [&](const Reading& each) { mark_visit(each.probe.site); });
      std::ranges::for_each(planned, [&](const Probe& each) { mark_visit(each.site); });
    }
  }

  /// A site where only real attributes are read is visited by a reading that tells nothing.
  void mark_visit(Site site) {
    const auto there = [&](const Probe& probe) { return probe.site == site; };
    if (std::ranges::none_of(planned_, there) &&
        std::ranges::none_of(seen_, there, &Reading::probe)) {
      const auto traits = std::ranges::find(domain_->traits, std::optional(ValueType::binary),
                                            &AttributeTraits::type);
      const auto attribute = static_cast<Attribute>(traits - domain_->traits.begin());
      seen_.push_back({{attribute, site, {.flip = 0.5}}, 0});
    }
  }

  /// The real outcomes are one, or equally likely.
  [[nodiscard]] std::span<Outcome> add(std::span<Outcome> real, std::span<Outcome> binary) const {
    if (real.size() == 1) {
      std::ranges::for_each(binary, [&](Outcome& each) { each.score += real.front().score; });
      return binary;
    }
    std::vector<double> cumulative;
    for (const Outcome& outcome : binary) {
      cumulative.push_back(outcome.chance + (cumulative.empty() ? 0 : cumulative.back()));
    }
    RandomStream random(key_);
    const std::vector<std::uint32_t> picked = resample(cumulative, real.size(), random);
    for (std::size_t i = 0; i < real.size(); ++i) {
      real[i].score += binary[picked[i]].score;
    }
    return real;
  }

  std::shared_ptr<const Domain> domain_;
  Key key_;
  bool marks_visits_;
  std::unique_ptr<Forecaster> real_;
  std::unique_ptr<Forecaster> binary_;
  Scored scored_;
  std::vector<Reading> seen_;
  std::vector<Probe> planned_;
};

}  // namespace

std::unique_ptr<Forecaster> make_mixed_forecaster(const Footing& footing,
                                                  std::unique_ptr<Forecaster> real,
                                                  std::unique_ptr<Forecaster> binary,
                                                  Scored scored) {
  return std::make_unique<MixedForecaster>(footing, std::move(real), std::move(binary), scored);
}

}  // namespace sonde
