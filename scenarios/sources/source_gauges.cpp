#include "sonde/scenarios/sources/source_gauges.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "sonde/sim/world/source_search.h"

namespace sonde {
namespace {

class SourceGauge final : public Gauge {
 public:
  explicit SourceGauge(std::vector<Site> sources) : sources_(std::move(sources)) {}

  void measure(const Belief& belief, std::span<const Reading> /*readings*/,
               std::span<double> values) override {
    const std::span<const Suspect> suspects = dynamic_cast<const SourceSearch&>(belief).suspects();
    std::size_t right = 0;
    std::size_t claimed = 0;
    std::size_t found = 0;
    for (const Suspect& suspect : suspects) {
      const bool is_source = std::ranges::binary_search(sources_, suspect.cell);
      const bool is_claimed = suspect.chance() > 0.5;
      right += is_source ? 1 : 0;
      claimed += is_claimed ? 1 : 0;
      found += is_source && is_claimed ? 1 : 0;
    }
    const auto share = [](std::size_t part, std::size_t whole) {
      return whole == 0 ? std::numeric_limits<double>::quiet_NaN()
                        : static_cast<double>(part) / static_cast<double>(whole);
    };
    values[0] = share(right, suspects.size());
    values[1] = share(found, sources_.size());
    values[2] = share(found, claimed);
  }

 private:
  std::vector<Site> sources_;  ///< In order.
};

}  // namespace

std::vector<Gauges> source_gauges(const Problem& problem, float threshold) {
  const auto* search = dynamic_cast<const SourceSearch*>(problem.prior.get());
  if (search == nullptr) {
    return {};
  }
  const std::vector<std::string> names{"accuracy", "recall", "precision"};
  return {{.names = names,
           .make =
               [cells = search->grid().open_cells, threshold](const Bank& truth, Key /*key*/) {
                 std::vector<Site> sources;
                 std::ranges::copy_if(cells, std::back_inserter(sources), [&](Site cell) {
                   return truth.reals(Attribute{}, cell).front() >= threshold;
                 });
                 return std::make_unique<SourceGauge>(std::move(sources));
               },
           .shares = names}};
}

}  // namespace sonde
