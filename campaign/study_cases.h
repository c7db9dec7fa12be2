#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sonde/campaign/study.h"
#include "sonde/campaign/study_fleet.h"
#include "sonde/campaign/study_sweep.h"
#include "sonde/core/table.h"

namespace sonde {

/// Makes the cases of one study. They share each scenario, prior and truth that they can.
class CaseMaker {
 public:
  struct Made {
    Operation operation;
    Truth truth;
    std::vector<NamedPlanner> planners;
    std::vector<Metric> metrics;
    std::vector<std::string> warnings;
    Value resolved;  ///< The case's sections, with defaults filled in.
  };

  CaseMaker(const Registry& registry, std::filesystem::path folder, Start start)
      : registry_(registry), folder_(std::move(folder)), start_(start) {}

  /// Changes to the model or planner may amend the default one. Throws InputError.
  [[nodiscard]] Made make(Value study, std::span<const Change> changes);

  /// The path of each file that any case has named, by its name in the study.
  [[nodiscard]] const std::map<std::string, std::filesystem::path>& files() const { return files_; }

 private:
  Options check(std::span<const Option> declared, const Value& given);

  template <class Kind>
  static const Kind& kind_of(const Catalogue<Kind>& catalogue, const Value& given);

  template <class Kind>
  std::pair<const Kind&, Options> check_piece(const Catalogue<Kind>& catalogue, const Value& given,
                                              std::vector<Option> declared = {});

  /// Equal for scenarios whose domains and known readings are.
  std::size_t ground_of(const std::shared_ptr<const Scenario>& scenario);

  /// The scenario's `columns`, if it reads this file too.
  Renames renames_of(const std::filesystem::path& file, const Value& scenario);

  /// A case while it is made.
  struct Making : Made {
    /// A vehicle's scenario, and the text of all that it is made from.
    struct Member {
      std::shared_ptr<const Scenario> scenario;
      std::string recipe;
      Options mission;

      [[nodiscard]] bool at_risk() const { return scenario->vehicle->dearest().risk > 0; }
    };

    std::vector<Member> fleet;
    Value first_scenario;  ///< Resolved.
    std::shared_ptr<const Belief> prior;

    [[nodiscard]] const std::shared_ptr<const Scenario>& scenario() const {
      return fleet.front().scenario;
    }
  };

  void add_fleet(const Value& study, Making& made);
  void pool_known(const Value::List& tables, Making& made);
  Value common_part(const Value& scenario, const ScenarioKind& kind);
  void add_model(const Value& given, Making& made);
  void amend(Making::Member& member, const std::string& cause,
             const std::function<void(Scenario&)>& change);
  void fit_out(Making::Member& member, const Making& made);
  void add_truth(const Value& given, Making& made);
  void add_true_worlds(const Value& given, Making& made);
  void add_queries(const Value& study, Making& made);
  void add_risk(const Value& given, Making& made);
  void add_default_planner(std::vector<std::string> kinds, const Location& where,
                           std::span<const Change> changes, Making& made);
  void add_planners(const Value& given, Making& made);

  const Registry& registry_;
  std::filesystem::path folder_;
  Start start_;
  std::map<std::string, std::filesystem::path> files_;
  std::vector<std::shared_ptr<const Scenario>> grounds_;
  // Each is keyed by the text of all that it is made from.
  std::map<std::string, std::shared_ptr<const Scenario>> scenarios_;
  std::map<std::string, std::shared_ptr<const Belief>> priors_;
  std::map<std::string, Truth> truths_;
};

template <class Kind>
const Kind& CaseMaker::kind_of(const Catalogue<Kind>& catalogue, const Value& given) {
  const Value* name = given.find("kind");
  if (name == nullptr || name->as<std::string>() == nullptr) {
    std::vector<std::string> kinds;
    for (const Kind& kind : catalogue.all()) {
      kinds.push_back(kind.name);
    }
    throw InputError(name != nullptr ? name->where : given.where,
                     "expected a table whose 'kind' is one of " + listed(kinds));
  }
  return catalogue.find(*name->as<std::string>(), name->where);
}

template <class Kind>
std::pair<const Kind&, Options> CaseMaker::check_piece(const Catalogue<Kind>& catalogue,
                                                       const Value& given,
                                                       std::vector<Option> declared) {
  const Kind& kind = kind_of(catalogue, given);
  declared.insert(declared.begin(), Option{.name = "kind"});
  declared.insert(declared.end(), kind.options.begin(), kind.options.end());
  return {kind, check(declared, given)};
}

}  // namespace sonde
