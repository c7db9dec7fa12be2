#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "sonde/sim/query/leads.h"
#include "sonde/sim/world/selection.h"

namespace sonde {
namespace {

/// Positions among the candidates.
using Visits = std::vector<std::uint32_t>;

/// The first candidate at each site whose visit is still to come and can matter.
Visits visits_among(std::span<const Probe> candidates, const Footing& footing) {
  std::vector<bool> met(footing.belief->domain()->sites.size());
  for (const Site site : footing.visited) {
    met[index(site)] = true;
  }
  Visits visits;
  for (std::uint32_t at = 0; at < candidates.size(); ++at) {
    const Site site = candidates[at].site;
    if (!met[index(site)] && footing.query.of->heeds_visit(site)) {
      visits.push_back(at);
    }
    met[index(site)] = true;
  }
  return visits;
}

/// A smallest set of `visits` that makes `holds` true, using the earliest that will do; it is true
/// for them all. Empty if the set has more than `longest`.
template <class Holds>
Visits smallest_proof(std::span<const std::uint32_t> visits, std::size_t longest, Holds holds) {
  Visits proof;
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

/// The worlds whose answer some visits raise, and the mean rise among them.
struct Rise {
  Bits worlds;
  float size = 1;
};

/// Tries visits on a bank.
class Tester {
 public:
  Tester(const Footing& footing, HeldWorlds& held, std::span<const Probe> candidates)
      : footing_(footing),
        held_(held),
        candidates_(candidates),
        present_(held.bank().size()),
        before_(held.answers(footing.visited, lasting_).front()) {}

  [[nodiscard]] Rise rise(std::span<const std::uint32_t> visits, Arena& arena) {
    const std::span<Word> risen = arena.copy(present_.members());
    const Arena::Scope scope(arena);
    const Column after = held_.answers(sites(visits, {}), arena).front();
    if (const Bits* was = std::get_if<Bits>(&before_)) {
      const Bits now = std::get<Bits>(after);
      for (std::size_t word = 0; word < risen.size(); ++word) {
        risen[word] &= now[word] & ~(*was)[word];
      }
      return {risen};
    }
    const std::span<float> rises = arena.take<float>(held_.bank().size());
    std::ranges::transform(std::get<Reals>(after), std::get<Reals>(before_), rises.begin(),
                           std::minus{});
    pack_bits(rises.size(), risen,
              [&, values = rises.data()](std::size_t world) { return values[world] > 0; });
    return {risen, masked_sum(rises, risen) /
                       static_cast<float>(std::max<std::size_t>(count_common(risen, risen), 1))};
  }

  [[nodiscard]] double mass_raised(std::span<const std::uint32_t> visits, Arena& arena) {
    const Arena::Scope scope(arena);
    return held_.everyone().mass_in(rise(visits, arena).worlds);
  }

  [[nodiscard]] Bits column(std::uint32_t visit) const {
    return held_.bank().bits(candidates_[visit].attribute, candidates_[visit].site);
  }

  /// For a yes-or-no answer that `visits` raise in `world`.
  [[nodiscard]] Visits proof_in(std::size_t world, std::span<const std::uint32_t> visits,
                                std::size_t longest, Arena& arena) {
    const std::shared_ptr<const Bank> borrowed(std::shared_ptr<void>(), &held_.bank());
    const auto one = select_worlds(borrowed, {static_cast<std::uint32_t>(world)});
    return smallest_proof(
        visits, longest, [&](const Visits& some, std::span<const std::uint32_t> more) {
          const Arena::Scope scope(arena);
          return bit(
              std::get<Bits>(footing_.query.of->evaluate(*one, sites(some, more), arena).front()),
              0);
        });
  }

 private:
  std::span<const Site> sites(std::span<const std::uint32_t> some,
                              std::span<const std::uint32_t> more) {
    sites_ = footing_.visited;
    for (const auto part : {some, more}) {
      for (const std::uint32_t at : part) {
        sites_.push_back(candidates_[at].site);
      }
    }
    return sites_;
  }

  const Footing& footing_;
  HeldWorlds& held_;
  std::span<const Probe> candidates_;
  Cell present_;
  Arena lasting_;
  Column before_;
  std::vector<Site> sites_;
};

/// If many visits can stand in for one of `proof`, all the visits in order of how often they do;
/// otherwise none. Each member in turn gives way to its best stand-in, to sharpen the next test.
Visits by_helpfulness(Tester& tester, Visits proof, const Visits& visits, Arena& arena) {
  std::vector<std::pair<double, std::uint32_t>> ranked;
  for (std::size_t member = 0; member < proof.size(); ++member) {
    ranked.clear();
    const Visits others = proof;
    for (const std::uint32_t visit : visits) {
      const bool taken = visit != others[member] && std::ranges::count(others, visit) > 0;
      proof[member] = visit;
      ranked.emplace_back(
          taken ? std::numeric_limits<double>::infinity() : tester.mass_raised(proof, arena),
          visit);
    }
    std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.first; });
    const std::size_t needed = 2 * proof.size();
    if (ranked.size() <= needed || ranked[needed].first == 0) {
      return {};
    }
    proof[member] = ranked[proof.size() - 1].second;
  }
  Visits order(ranked.size());
  std::ranges::transform(ranked, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

class VisitLeads final : public Leads {
 public:
  VisitLeads(const Footing& footing, HeldWorlds& held, std::span<const Probe> candidates,
             std::size_t longest) {
    Tester tester(footing, held, candidates);
    Arena arena;
    const Visits visits = visits_among(candidates, footing);
    for (const std::uint32_t visit : visits) {
      const Arena::Scope scope(arena);
      add({visit}, tester.rise({&visit, 1}, arena));
    }
    if (footing.query.of->type().kind != AnswerType::Kind::boolean) {
      return;
    }

    const std::size_t singles = leads_.size();
    const std::span<Word> open = arena.copy(tester.rise(visits, arena).worlds);
    for (const Rise& rise : rises_) {
      close(open, rise.worlds);
    }
    // A try takes longer on a larger map, and more worlds mean that more time may be spent.
    const std::size_t tries =
        std::clamp<std::size_t>(2 * held.bank().size() / candidates.size(), 6, 32);
    add_proofs(tester, visits, arena.copy<Word>(open), longest, tries, arena);
    if (leads_.size() > singles) {
      const Visits likeliest = by_helpfulness(tester, leads_[singles].probes, visits, arena);
      if (!likeliest.empty()) {
        const std::size_t size = leads_[singles].probes.size();
        add_proofs(tester, likeliest, open, longest, tries, arena);
        add_stand_ins(tester, likeliest, size, arena);
      }
    }
  }

  [[nodiscard]] std::span<const Lead> all() const override { return leads_; }

  void weigh(const Portion& worlds, std::span<const std::uint32_t> chosen, std::span<float> worths,
             Arena& /*arena*/) const override {
    std::ranges::transform(chosen, worths.begin(), [&](std::uint32_t lead) {
      return rises_[lead].size *
             static_cast<float>(worlds.mass_in(rises_[lead].worlds) / worlds.mass);
    });
  }

 private:
  static void close(std::span<Word> open, Bits worlds) {
    std::ranges::transform(open, worlds, open.begin(), [](Word a, Word b) { return a & ~b; });
  }

  void add(Visits visits, const Rise& rise) {
    std::ranges::sort(visits);
    const bool known = visits.size() > 1 && std::ranges::count(leads_, visits, &Lead::probes) > 0;
    if (!known && count_common(rise.worlds, rise.worlds) > 0) {
      leads_.push_back({.probes = std::move(visits)});
      rises_.push_back({lasting_.copy(rise.worlds), rise.size});
    }
  }

  /// Takes one `open` world after another, and closes every world that its proof serves.
  void add_proofs(Tester& tester, const Visits& visits, std::span<Word> open, std::size_t longest,
                  std::size_t tries, Arena& arena) {
    for (auto word = open.begin(); tries > 0; --tries) {
      word = std::find_if(word, open.end(), [](Word worlds) { return worlds != 0; });
      if (word == open.end()) {
        return;
      }
      const auto world =
          static_cast<std::size_t>(word - open.begin()) * word_bits + std::countr_zero(*word);
      *word &= *word - 1;
      if (const Visits proof = tester.proof_in(world, visits, longest, arena); !proof.empty()) {
        const Arena::Scope scope(arena);
        const Rise rise = tester.rise(proof, arena);
        close(open, rise.worlds);
        add(proof, rise);
      }
    }
  }

  /// Where any `size` of many sites will do, no few proofs cover the choices. Each site then also
  /// earns its part of a proof, in the worlds where it has the value that completes one.
  void add_stand_ins(Tester& tester, const Visits& likeliest, std::size_t size, Arena& arena) {
    for (std::size_t at = 0; at < likeliest.size(); ++at) {
      const Arena::Scope scope(arena);
      Visits proof(likeliest.begin(), likeliest.begin() + static_cast<std::ptrdiff_t>(size));
      proof.back() = at < size ? proof.back() : likeliest[at];
      const Bits raised = tester.rise(proof, arena).worlds;
      const std::span<Word> helps = arena.copy(tester.column(likeliest[at]));
      const std::size_t count = count_common(raised, raised);
      if (2 * count_common(raised, helps) < count) {
        std::ranges::transform(helps, helps.begin(), std::bit_not{});
      }
      if (count > 0) {
        add({likeliest[at]}, {helps, 1 / static_cast<float>(size)});
      }
    }
  }

  std::vector<Lead> leads_;
  std::vector<Rise> rises_;  ///< By lead.
  Arena lasting_;
};

}  // namespace

std::unique_ptr<Leads> visit_leads(const Footing& footing, HeldWorlds& held,
                                   std::span<const Probe> candidates, std::size_t longest) {
  return std::make_unique<VisitLeads>(footing, held, candidates, longest);
}

}  // namespace sonde
