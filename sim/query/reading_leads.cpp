#include <algorithm>
#include <functional>

#include "sonde/sim/query/answers.h"
#include "sonde/sim/query/leads.h"

namespace sonde {
namespace {

float share_in(const Portion& worlds, Bits flags) {
  return static_cast<float>(worlds.mass_in(flags)) / static_cast<float>(worlds.mass);
}

bool varies(float share) { return share > 1e-5F && share < 1 - 1e-5F; }

class ReadingLeads final : public Leads {
 public:
  ReadingLeads(const Footing& footing, HeldWorlds& held, std::span<const Probe> candidates);

  [[nodiscard]] std::span<const Lead> all() const override { return leads_; }
  void weigh(const Portion& worlds, std::span<const std::uint32_t> chosen, std::span<float> worths,
             Arena& arena) const override;

 private:
  struct Sensor {
    Bits column;
    float flip;
  };

  void describe_answers(const Footing& footing, HeldWorlds& held, std::span<const Site> visited);

  std::size_t worlds_;
  std::vector<Lead> leads_;
  std::vector<Sensor> sensors_;  ///< By lead.
  std::vector<Bits> features_;   ///< Yes-or-no facts about the answer; none if it is the readings.
  Arena lasting_;
};

ReadingLeads::ReadingLeads(const Footing& footing, HeldWorlds& held,
                           std::span<const Probe> candidates)
    : worlds_(held.bank().size()) {
  const bool reveals_only = !footing.query.of || footing.query.spread == Spread::wide;
  if (!reveals_only) {
    Arena arena;
    describe_answers(footing, held, footing.visited_after({}, candidates, arena));
  }
  for (std::uint32_t at = 0; at < candidates.size(); ++at) {
    const Probe& probe = candidates[at];
    if (!reveals_only || !held.sampled() || footing.query.reveals(probe)) {
      leads_.push_back({.probes = {at}, .repeats = !probe.noise.exact()});
      sensors_.push_back(
          {held.bank().bits(probe.attribute, probe.site), static_cast<float>(probe.noise.flip)});
    }
  }
}

// A number is described by whether it passes each octile, and anything else by its likeliest
// values.
void ReadingLeads::describe_answers(const Footing& footing, HeldWorlds& held,
                                    std::span<const Site> visited) {
  constexpr std::size_t most_features = 12;
  Arena arena;
  const CodedAnswers answers(held.answers(visited, arena), worlds_, arena);
  std::vector<Share> shares = shares_of(answers.weights(held.everyone().cell(worlds_)));
  const auto add = [&](auto holds) { features_.push_back(answers.flags(lasting_, holds)); };
  if (footing.query.of->type().kind == AnswerType::Kind::number && shares.size() > 4) {
    double below = 0;
    double since = 0;
    for (const Share& share : std::span(shares).first(shares.size() - 1)) {
      below += share.weight;
      if (8 * (below - since) >= held.everyone().mass) {
        add([&](std::uint32_t code) { return code > share.code; });
        since = below;
      }
    }
    if (!features_.empty()) {
      return;
    }
  }
  std::ranges::stable_sort(shares, std::greater{}, &Share::weight);
  shares.resize(shares.size() == 2 ? 1 : std::min(shares.size(), most_features));
  for (const Share& share : shares) {
    add([&](std::uint32_t code) { return code == share.code; });
  }
}

void ReadingLeads::weigh(const Portion& worlds, std::span<const std::uint32_t> chosen,
                         std::span<float> worths, Arena& arena) const {
  struct Feature {
    Portion worlds;
    float share;
  };
  const Arena::Scope scope(arena);
  const std::span<Feature> varying = arena.take<Feature>(features_.size());
  const std::span<float> shares = arena.take<float>(features_.size());
  float widest = 0;
  std::ranges::transform(features_, shares.begin(), [&](Bits feature) {
    const float share = share_in(worlds, feature);
    widest = std::max(widest, share * (1 - share));
    return share;
  });
  // A feature that varies much less than another could explain next to nothing.
  std::size_t count = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (const float share = shares[i]; varies(share) && share * (1 - share) > widest / 3) {
      varying[count++] = {worlds.showing(features_[i], true, 0, share, worlds_, arena), share};
    }
  }
  std::ranges::transform(chosen, worths.begin(), [&](std::uint32_t lead) {
    const auto& [column, flip] = sensors_[lead];
    const float one = count > 0 || features_.empty() ? share_in(worlds, column) : 0;
    if (!varies(one)) {
      return 0.0F;
    }
    float explained = features_.empty() ? one * one * (1 - one) * (1 - one) : 0;
    for (const Feature& feature : varying.first(count)) {
      const float covariance = feature.share * (share_in(feature.worlds, column) - one);
      explained += covariance * covariance;
    }
    const float shown = flip + (1 - 2 * flip) * one;
    return explained * (1 - 2 * flip) * (1 - 2 * flip) / (shown * (1 - shown));
  });
}

}  // namespace

std::unique_ptr<Leads> reading_leads(const Footing& footing, HeldWorlds& held,
                                     std::span<const Probe> candidates) {
  return std::make_unique<ReadingLeads>(footing, held, candidates);
}

}  // namespace sonde
