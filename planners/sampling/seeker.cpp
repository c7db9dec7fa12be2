#include "sonde/planners/sampling/seeker.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "sonde/sim/world/all_sites.h"

namespace sonde {
namespace {

std::vector<float> term_weights(const QueryFunction& sum, std::size_t sites) {
  std::vector<float> weights(sites);
  const auto add = [&](const LinearForm& form, double sign) {
    for (const Term& term : form.terms) {
      weights[index(term.site)] += static_cast<float>(sign * term.weight);
    }
  };
  const LinearForm whole = std::move(sum.linear_parts(all_sites(sites)).front());
  const LinearForm start = std::move(sum.linear_parts({}).front());
  add(whole, 1);
  add(start, -1);
  return whole.constant == start.constant ? weights : std::vector<float>();
}

class Seeker final : public Planner {
 public:
  Seeker(std::shared_ptr<const Bounty> bounty, WorldGuess guess)
      : bounty_(std::move(bounty)), guess_(std::move(guess)) {}

  Decision decide(const Situation& situation, Key key) override {
    const Arena::Scope scope(arena_);
    const std::unique_ptr<Bank> world = guess_(situation.belief, bounty_->attributes, key);
    if (bounty_->terms) {
      note_paid(situation);
      unvisited_answer_ = answer(*world, {});
    }

    // A move that reads something new comes first, and ties go to chance.
    std::tuple best{false, -std::numeric_limits<double>::infinity(), std::uint64_t{0}, Place{}};
    for (const Move& move : situation.vehicle.moves(situation.state, arena_)) {
      const double pay = pay_of(move, *world);
      if (!std::get<bool>(best) || pay >= std::get<double>(best)) {
        best = std::max(best, {finds_new(move, situation.belief), pay,
                               scramble(key.low + index(move.to)), move.to});
      }
    }
    return {.route = {std::get<Place>(best)}, .aim = aim_in(*world, key)};
  }

 private:
  void note_paid(const Situation& situation) {
    paid_.assign(situation.belief.domain()->sites.size(), false);
    for (const Site site : sites_read(situation.readings)) {
      paid_[index(site)] = true;
    }
    for (const Probe& probe : situation.awaited) {
      paid_[index(probe.site)] = true;
    }
  }

  [[nodiscard]] bool finds_new(const Move& move, const Belief& belief) const {
    return std::ranges::any_of(move.probes, [&](const Probe& probe) {
      return bounty_->terms ? !paid_[index(probe.site)]
                            : !belief.certain(probe.attribute, probe.site);
    });
  }

  double pay_of(const Move& move, const Bank& world) {
    double pay = 0;
    for (auto probe = move.probes.begin(); probe != move.probes.end(); ++probe) {
      if (std::ranges::find(move.probes.begin(), probe, probe->site, &Probe::site) == probe) {
        pay += pay_at(probe->site, world);
      }
    }
    return pay;
  }

  double pay_at(Site site, const Bank& world) {
    if (!bounty_->terms) {
      return value_at(site, world);
    }
    if (paid_[index(site)]) {
      return 0;
    }
    return bounty_->weights.empty() ? answer(world, {&site, 1}) - unvisited_answer_
                                    : bounty_->weights[index(site)] * value_at(site, world);
  }

  [[nodiscard]] double value_at(Site site, const Bank& world) const {
    return world.value({.attribute = bounty_->attributes.front(), .site = site}, 0);
  }

  double answer(const Bank& world, std::span<const Site> visited) {
    const Arena::Scope scope(arena_);
    return std::get<Reals>(bounty_->terms->evaluate(world, visited, arena_).front()).front();
  }

  /// The unit vector that pays most, or any if all pay the same.
  [[nodiscard]] std::vector<double> aim_in(const Bank& world, Key key) const {
    std::vector<double> aim(bounty_->aimable_sites);
    std::ranges::generate(aim, [&, site = 0U]() mutable { return value_at(Site{site++}, world); });
    if (std::ranges::all_of(aim, [](double weight) { return weight == 0; })) {
      std::ranges::generate(aim,
                            [random = RandomStream(key)]() mutable { return random.normal(); });
    }
    const double length = std::sqrt(std::inner_product(aim.begin(), aim.end(), aim.begin(), 0.0));
    std::ranges::transform(aim, aim.begin(), [&](double weight) { return weight / length; });
    return aim;
  }

  std::shared_ptr<const Bounty> bounty_;
  WorldGuess guess_;
  std::vector<bool> paid_;
  double unvisited_answer_ = 0;
  Arena arena_;
};

}  // namespace

Option seek_option() {
  return {.name = "seek",
          .help =
              "the attribute whose high values pay, at every visit; left out, the terms of a query "
              "that sums over visited sites, or else the first attribute"};
}

Bounty read_bounty(const Options& options, const Problem& problem) {
  const Domain& domain = *problem.prior->domain();
  const std::shared_ptr<const QueryFunction>& of = problem.query.of;
  if (options.has("seek") || !problem.query.sums_sites()) {
    const Attribute sought{
        options.has("seek") ? domain.attributes.index(options.text("seek"), options.where("seek"))
                            : 0};
    return {.attributes = {sought},
            .aimable_sites = problem.prior->reads_sums() ? problem.scenario->aimable_sites : 0};
  }
  Bounty bounty{.attributes = of->site_sum()->attributes, .terms = of};
  if (of->linear() && bounty.attributes.size() == 1) {
    bounty.weights = term_weights(*of, domain.sites.size());
  }
  return bounty;
}

PlannerFactory seekers_of(Bounty bounty, WorldGuess guess) {
  return [shared = std::make_shared<const Bounty>(std::move(bounty)), guess = std::move(guess)] {
    return std::make_unique<Seeker>(shared, guess);
  };
}

}  // namespace sonde
