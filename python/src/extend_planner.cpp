#include <algorithm>
#include <limits>
#include <utility>

#include "extend_calls.h"
#include "sonde/planners/route_draft.h"
#include "sonde/planners/search_options.h"
#include "sonde/planners/survival.h"

namespace sonde {
namespace {

using PlaceNames = std::vector<std::string>;

/// What all the missions of one planner in one case share.
struct PlannerCase {
  HeldObject definition;
  HeldObject call;
  Problem problem;
  Sampling sampling;

  [[nodiscard]] std::vector<Place> places(const PlaceNames& names) const {
    std::vector<Place> route;
    for (const std::string& name : names) {
      route.push_back(Place{problem.scenario->places.index(name)});
    }
    return route;
  }
};

/// The work of one decision. It runs without the interpreter lock.
class RouteJudge {
 public:
  RouteJudge(const PlannerCase& shared, const Situation& situation, RouteDraft& draft, Key key)
      : shared_(shared), situation_(situation), draft_(draft), key_(key) {
    draft_.start(situation);
  }

  /// Minus infinity if the route cannot be flown.
  [[nodiscard]] double score(const PlaceNames& route) {
    if (situation_.interrupt != nullptr && *situation_.interrupt) {
      throw Interrupted();
    }
    if (!evaluator_) {
      evaluator_.emplace(situation_.belief, situation_.query, situation_.readings, shared_.sampling,
                         key_.child(0), situation_.awaited);
    }
    const auto so_far = [&] { return evaluator_->score(Outlook::now, draft_.probes()); };
    const Arena::Scope scope(arena_);
    Survival survival;
    return follow(route, [&](const Move& move) { survival.risk(move, so_far); })
               ? survival.mean(so_far())
               : -std::numeric_limits<double>::infinity();
  }

  /// They last as long as this does.
  [[nodiscard]] std::span<const Move> moves_after(const PlaceNames& route) {
    if (!follow(route, [](const Move&) {})) {
      throw InputError("the vehicle cannot fly the route " + listed(route));
    }
    return situation_.vehicle.moves(draft_.state(), arena_);
  }

  [[nodiscard]] std::shared_ptr<const Bank> draw(std::size_t worlds) {
    return situation_.belief.draw(worlds, key_.child(1).child(draws_++));
  }

 private:
  bool follow(const PlaceNames& route, const auto& before_move) {
    draft_.rewind();
    return std::ranges::all_of(shared_.places(route), [&](Place place) {
      const std::span<const Move> moves = situation_.vehicle.moves(draft_.state(), arena_);
      const auto move = std::ranges::find(moves, place, &Move::to);
      if (move != moves.end()) {
        before_move(*move);
        draft_.extend(*move);
      }
      return move != moves.end();
    });
  }

  const PlannerCase& shared_;
  const Situation& situation_;
  RouteDraft& draft_;
  Key key_;
  std::optional<Evaluator> evaluator_;
  std::uint64_t draws_ = 0;
  Arena arena_;
};

/// What a `sonde.Situation` asks. Python may keep it after the judge has gone.
struct LentTurn {
  std::shared_ptr<const PlannerCase> shared;
  RouteJudge* judge;
  Loan loan;

  auto unlocked(const auto& work) const {
    loan.check("a planner's `situation`");
    const py::gil_scoped_release release;
    return work();
  }

  [[nodiscard]] std::vector<double> scores(const std::vector<PlaceNames>& routes) const {
    return unlocked([&] {
      std::vector<double> found(routes.size());
      std::ranges::transform(routes, found.begin(),
                             [&](const PlaceNames& route) { return judge->score(route); });
      return found;
    });
  }

  [[nodiscard]] py::list moves_after(const PlaceNames& route) const {
    py::list moves;
    for (const Move& move : unlocked([&] { return judge->moves_after(route); })) {
      std::vector<Site> sites;
      py::list ids;
      for (const Probe& probe : move.probes) {
        add_site(sites, probe.site);
      }
      for (const Site site : sites) {
        ids.append(shared->problem.prior->domain()->sites[index(site)]);
      }
      moves.append(py::make_tuple(shared->problem.scenario->places[index(move.to)], move.risk,
                                  py::tuple(ids), move.duration_s, move.energy_j, move.distance_m));
    }
    return moves;
  }

  [[nodiscard]] std::shared_ptr<LentBank> draw(std::size_t worlds) const {
    const SiteRun sites{
        .count = static_cast<std::uint32_t>(shared->problem.prior->domain()->sites.size())};
    return std::make_shared<LentBank>(
        LentBank{.bank = unlocked([&] { return judge->draw(worlds); }),
                 .copies = {std::make_shared<BankCopy>(worlds, sites)}});
  }
};

class PythonPlanner final : public Planner {
 public:
  PythonPlanner(std::shared_ptr<const PlannerCase> shared, RouteDraft draft)
      : shared_(std::move(shared)), draft_(std::move(draft)) {}

  Decision decide(const Situation& situation, Key key) override {
    RouteJudge judge(*shared_, situation, draft_, key);
    const PlaceNames route =
        call_python(shared_->definition, [&] { return ask(situation, judge, key.child(2)); });
    return {.route = shared_->places(route)};
  }

 private:
  PlaceNames ask(const Situation& situation, RouteJudge& judge, Key key) {
    const auto turn = std::make_shared<LentTurn>(LentTurn{shared_, &judge});
    const Loan::Term term{turn->loan};
    if (!memory_) {
      memory_ = hold(py::dict());
    }
    py::list readings;
    for (const auto& [probe, value] : situation.readings) {
      readings.append(py::make_tuple(index(probe.attribute), index(probe.site), value));
    }
    const VehicleState& state = situation.state;
    return (*shared_->call)(turn, shared_->problem.scenario->places[index(state.place)],
                            state.moves_left, state.risk, readings,
                            py::make_tuple(key.high, key.low), *memory_)
        .cast<PlaceNames>();
  }

  std::shared_ptr<const PlannerCase> shared_;
  RouteDraft draft_;
  HeldObject memory_;
};

}  // namespace

PlannerKind python_planner(const HeldObject& definition) {
  std::vector<Option> declared = declared_options(*definition);
  std::ranges::copy(sampling_options(), std::back_inserter(declared));
  const auto make = [definition](const Options& options, const Problem& problem) -> PlannerSetup {
    HeldObject call = call_python(definition, [&] {
      return hold(definition->attr("bind")(python_sites(*problem.prior->domain()),
                                           keyword_arguments(*definition, options)));
    });
    return [shared = std::make_shared<const PlannerCase>(PlannerCase{
                definition, std::move(call), problem, read_sampling(options, *problem.prior)}),
            draft = RouteDraft(problem)] { return std::make_unique<PythonPlanner>(shared, draft); };
  };
  return {.name = py::str(definition->attr("name")), .options = std::move(declared), .make = make};
}

void bind_turn(py::module_& module) {
  py::class_<LentTurn, std::shared_ptr<LentTurn>>(module, "LentTurn")
      .def("scores", &LentTurn::scores)
      .def("moves_after", &LentTurn::moves_after)
      .def("draw", &LentTurn::draw);
}

}  // namespace sonde
