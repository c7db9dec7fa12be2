#include "sonde/sim/query/leads.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sonde/core/lanes.h"
#include "sonde/sim/query/answers.h"
#include "sonde/sim/world/selection.h"

namespace sonde {
namespace {

std::vector<Site> with_sites(std::vector<Site> sites, std::span<const Probe> probes) {
  for (const Probe& probe : probes) {
    sites.push_back(probe.site);
  }
  std::ranges::sort(sites);
  sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
  return sites;
}

/// The first candidate at each site whose visit is still to come and can matter.
std::vector<std::uint32_t> visits_among(std::span<const Probe> candidates, const Footing& footing) {
  std::vector<bool> met(footing.belief->domain()->sites.size());
  for (const Site site : footing.visited) {
    met[index(site)] = true;
  }
  std::vector<std::uint32_t> visits;
  for (std::uint32_t at = 0; at < candidates.size(); ++at) {
    const Site site = candidates[at].site;
    if (!met[index(site)] && footing.query.of->heeds_visit(site)) {
      visits.push_back(at);
    }
    met[index(site)] = true;
  }
  return visits;
}

/// Adds to `risen` the worlds whose answer is higher `after`, and returns the sum of the rises.
double add_rises(const Column& before, const Column& after, const Cell& everyone,
                 std::span<Word> risen, bool& fell) {
  double sum = 0;
  if (const Bits* was = std::get_if<Bits>(&before)) {
    const Bits now = std::get<Bits>(after);
    for (std::size_t word = 0; word < risen.size(); ++word) {
      const Word rose = now[word] & ~(*was)[word] & everyone.members()[word];
      fell = fell || (~now[word] & (*was)[word] & everyone.members()[word]) != 0;
      risen[word] |= rose;
      sum += std::popcount(rose);
    }
    return sum;
  }
  const Reals was = std::get<Reals>(before);
  const Reals now = std::get<Reals>(after);
  for (std::size_t world = 0; world < was.size(); ++world) {
    risen[world / word_bits] |= Word{now[world] > was[world]} << (world % word_bits);
    fell = fell || now[world] < was[world];
    sum += std::max(now[world] - was[world], 0.0F);
  }
  return sum;
}

/// A smallest set of `visits` that makes `holds` true, using the earliest that will do; it is true
/// for them all. Empty if the set has more than `longest`.
template <class Holds>
std::vector<std::uint32_t> smallest_proof(std::span<const std::uint32_t> visits,
                                          std::size_t longest, Holds holds) {
  std::vector<std::uint32_t> proof;
  while (!visits.empty() && !holds(proof, visits.first(0))) {
    if (proof.size() == longest) {
      return {};
    }
    std::size_t too_few = 0;
    while (visits.size() - too_few > 1) {
      const std::size_t middle = std::midpoint(too_few, visits.size());
      if (holds(proof, visits.first(middle))) {
        visits = visits.first(middle);
      } else {
        too_few = middle;
      }
    }
    proof.push_back(visits.back());
    visits = visits.first(too_few);
  }
  return proof;
}

}  // namespace

Leads::Leads(const Footing& footing, HeldWorlds& held, std::span<const Probe> candidates,
             std::size_t longest)
    : everyone_(held.everyone()),
      present_(held.bank().size()),
      worlds_(held.bank().size()),
      seeks_(footing.query.of && footing.query.of->uses_visited() &&
             footing.query.objective.kind == Objective::Kind::value) {
  if (seeks_) {
    find_single_gains(footing, held, candidates);
    if (footing.query.of->type().kind == AnswerType::Kind::boolean) {
      find_proofs(footing, held, candidates, longest);
    }
    return;
  }
  const bool reveals_only = !footing.query.of || footing.query.spread == Spread::wide;
  if (!reveals_only) {
    describe_answers(footing, held, with_sites(footing.visited, candidates));
  }
  for (std::uint32_t at = 0; at < candidates.size(); ++at) {
    const Probe& probe = candidates[at];
    if (!reveals_only || footing.query.reveals(probe)) {
      leads_.push_back({.probes = {at}, .repeats = !probe.noise.exact()});
      bases_.push_back(
          {held.bank().bits(probe.attribute, probe.site), static_cast<float>(probe.noise.flip)});
    }
  }
}

// A number is described by whether it passes each octile, and anything else by its likeliest
// values.
void Leads::describe_answers(const Footing& footing, HeldWorlds& held,
                             std::span<const Site> visited) {
  constexpr std::size_t most_features = 12;
  Arena arena;
  const CodedAnswers answers(held.answers(visited, arena), worlds_, arena);
  std::vector<Share> shares = shares_of(answers.weights(everyone_.cell(worlds_)));
  const auto add = [&](auto holds) { features_.push_back(answers.flags(lasting_, holds)); };
  if (footing.query.of->type().kind == AnswerType::Kind::number && shares.size() > 4) {
    double below = 0;
    double since = 0;
    for (const Share& share : std::span(shares).first(shares.size() - 1)) {
      below += share.weight;
      if (8 * (below - since) >= everyone_.mass) {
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

void Leads::find_single_gains(const Footing& footing, HeldWorlds& held,
                              std::span<const Probe> candidates) {
  Arena arena;
  std::vector<Site> visited = footing.visited;
  const Column before = held.answers(visited, arena).front();
  bool fell = false;
  for (const std::uint32_t visit : visits_among(candidates, footing)) {
    const Arena::Scope scope(arena);
    const std::span<Word> risen = arena.filled(present_.members().size(), Word{0});
    visited.push_back(candidates[visit].site);
    const double sum =
        add_rises(before, held.answers(visited, arena).front(), present_, risen, fell);
    visited.pop_back();
    if (sum > 0) {
      leads_.push_back({.probes = {visit}});
      bases_.push_back(
          {lasting_.copy<Word>(risen), static_cast<float>(sum / present_.mass(risen))});
    }
  }
  visits_never_hurt_ = !fell;
}

// Takes one world after another whose answer visits can raise, but no lead found so far does.
void Leads::find_proofs(const Footing& footing, HeldWorlds& held, std::span<const Probe> candidates,
                        std::size_t longest) {
  // A try takes longer on a larger map, and more worlds mean that more time may be spent.
  const std::size_t most_tries = std::clamp<std::size_t>(2 * worlds_ / candidates.size(), 6, 32);
  Arena arena;
  const std::vector<std::uint32_t> visits = visits_among(candidates, footing);
  std::vector<Site> visited;
  const auto visit = [&](std::span<const std::uint32_t> some, std::span<const std::uint32_t> more) {
    visited = footing.visited;
    for (const auto part : {some, more}) {
      for (const std::uint32_t at : part) {
        visited.push_back(candidates[at].site);
      }
    }
    return std::span<const Site>(visited);
  };

  const std::span<Word> open = arena.filled(present_.members().size(), Word{0});
  bool fell = false;
  const Column before = held.answers(footing.visited, arena).front();
  add_rises(before, held.answers(visit(visits, {}), arena).front(), present_, open, fell);
  visits_never_hurt_ = visits_never_hurt_ && !fell;
  const auto close = [&](Bits worlds) {
    std::ranges::transform(open, worlds, open.begin(), [](Word a, Word b) { return a & ~b; });
  };
  std::ranges::for_each(bases_, close, &Basis::worlds);

  for (std::size_t tries = 0; tries < most_tries; ++tries) {
    const auto word = std::ranges::find_if(open, [](Word worlds) { return worlds != 0; });
    if (word == open.end()) {
      return;
    }
    const auto world =
        static_cast<std::uint32_t>((word - open.begin()) * word_bits + std::countr_zero(*word));
    *word &= *word - 1;
    const auto one =
        select_worlds(std::shared_ptr<const Bank>(std::shared_ptr<void>(), &held.bank()), {world});
    std::vector<std::uint32_t> proof = smallest_proof(visits, longest, [&](auto&& some, auto more) {
      const Arena::Scope scope(arena);
      return bit(std::get<Bits>(footing.query.of->evaluate(*one, visit(some, more), arena).front()),
                 0);
    });
    if (!proof.empty()) {
      const Arena::Scope scope(arena);
      const std::span<Word> holds = lasting_.filled(open.size(), Word{0});
      add_rises(before, held.answers(visit(proof, {}), arena).front(), present_, holds, fell);
      close(holds);
      std::ranges::sort(proof);
      leads_.push_back({.probes = std::move(proof)});
      bases_.push_back({holds});
    }
  }
}

void Leads::weigh(const Outlook& outlook, std::span<const std::uint32_t> chosen,
                  std::span<float> worths, Arena& arena) const {
  // A few hundred drawn worlds are enough to go by.
  constexpr double enough = 256;
  Portion worlds = outlook.worlds ? outlook.worlds : everyone_;
  if (worlds.weights.empty() && worlds.mass > 2 * enough) {
    const auto words =
        static_cast<std::size_t>(static_cast<double>(worlds.members.size()) * enough / worlds.mass);
    worlds.members = worlds.members.first(
        std::min(worlds.members.size(), (words / Lanes::words + 1) * Lanes::words));
    worlds.mass = worlds.mass_in(worlds.members);
  }
  const auto chance = [](const Portion& among, Bits flags) {
    return static_cast<float>(among.mass_in(flags)) / static_cast<float>(among.mass);
  };
  const auto varies = [](float share) { return share > 1e-6F && share < 1 - 1e-6F; };
  if (seeks_) {
    std::ranges::transform(chosen, worths.begin(), [&](std::uint32_t lead) {
      return bases_[lead].size * chance(worlds, bases_[lead].worlds);
    });
    return;
  }

  struct Feature {
    Portion worlds;
    float share;
  };
  const Arena::Scope scope(arena);
  const std::span<Feature> varying = arena.take<Feature>(features_.size());
  const std::span<float> shares = arena.take<float>(features_.size());
  float widest = 0;
  std::ranges::transform(features_, shares.begin(), [&](Bits feature) {
    const float share = chance(worlds, feature);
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
    const auto& [column, flip] = bases_[lead];
    const float one = count > 0 || features_.empty() ? chance(worlds, column) : 0;
    if (!varies(one)) {
      return 0.0F;
    }
    float explained = features_.empty() ? one * one * (1 - one) * (1 - one) : 0;
    for (const Feature& feature : varying.first(count)) {
      const float covariance = feature.share * (chance(feature.worlds, column) - one);
      explained += covariance * covariance;
    }
    const float shown = flip + (1 - 2 * flip) * one;
    return explained * (1 - 2 * flip) * (1 - 2 * flip) / (shown * (1 - shown));
  });
}

}  // namespace sonde
