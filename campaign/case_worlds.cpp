// How CaseMaker makes what is believed and what is true.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sonde/campaign/same_ground.h"
#include "sonde/campaign/study_cases.h"
#include "sonde/campaign/truth_file.h"

namespace sonde {
namespace {

std::shared_ptr<const Belief> make_model(const ModelKind& kind, const Options& options,
                                         const std::shared_ptr<const Domain>& domain) {
  if (kind.needs_positions && domain->positions.empty()) {
    options.fail(
        "kind",
        fmt::format(
            "the model {} needs the sites' positions, as x,y or lon,lat; if those columns have "
            "other names, add columns = {{x = \"that name\", y = \"that name\"}} to [scenario]",
            in_quotes(kind.name)));
  }
  return kind.make(options, domain);
}

/// Worlds of an arbitrary size would make every answer, interval and score arbitrary too.
void check_units_are_known(const Belief& belief, std::string_view section, const Location& where) {
  if (const std::vector<Attribute> unknown = belief.without_units(); !unknown.empty()) {
    throw InputError(
        where,
        fmt::format("nothing tells the {0} the size of {1}; say roughly where its values lie, as "
                    "in between = [10, 50] under its [[{0}.attribute]], or fix its 'mean' and "
                    "'sd', or give the {0} 'data' in which it varies",
                    section, in_quotes(belief.domain()->attributes[index(unknown.front())])));
  }
}

std::shared_ptr<const Belief> given_known(const Belief& belief, const Scenario& scenario,
                                          std::string_view section, const Location& where) {
  try {
    std::shared_ptr<const Belief> start = belief.given(scenario.known);
    check_units_are_known(*start, section, where);
    return start;
  } catch (const ImpossibleReading& error) {
    throw InputError(where, fmt::format("the {} rules out what the scenario knows at the start: {}",
                                        section, error.what()));
  }
}

/// In order, with their types.
std::string attributes_of(const Domain& domain) {
  std::vector<std::string> each;
  for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
    const AttributeTraits& traits = domain.traits[attribute];
    const std::string type = !traits.labels.empty() ? fmt::format("labels {}", traits.labels)
                             : traits.type == ValueType::binary ? "binary"
                                                                : "real";
    each.push_back(fmt::format("{} ({})", spell(domain.attributes[attribute]), type));
  }
  return fmt::to_string(fmt::join(each, " and "));
}

}  // namespace

std::size_t CaseMaker::ground_of(const std::shared_ptr<const Scenario>& scenario) {
  const auto first = std::ranges::find_if(grounds_, [&](const auto& other) {
    return other == scenario || same_ground(*other, *scenario);
  });
  const auto ground = static_cast<std::size_t>(first - grounds_.begin());
  if (first == grounds_.end()) {
    grounds_.push_back(scenario);
  }
  return ground;
}

Renames CaseMaker::renames_of(const std::filesystem::path& file, const Value& scenario) {
  const Options options = check_piece(registry_.scenarios, scenario).second;
  const auto is_it = [&](const NamedFile& other) {
    return std::filesystem::equivalent(other.path, file);
  };
  Renames renames;
  if (scenario.find("columns") != nullptr && std::ranges::any_of(options.files(), is_it)) {
    for (const auto& [key, theirs] : options.names("columns")) {
      renames.emplace_back(key.substr(key.find('.') + 1), theirs);  // Without its file's prefix.
    }
  }
  return renames;
}

void CaseMaker::add_model(const Value& given, Making& made) {
  const auto [kind, options] = check_piece(registry_.models, given);
  made.resolved.set("model", options.resolved());
  std::shared_ptr<const Belief>& prior =
      priors_[fmt::format("{} {}", ground_of(made.scenario()), spell(options.resolved()))];
  if (!prior) {
    const Scenario& scenario = *made.scenario();
    prior =
        given_known(*make_model(kind, options, scenario.domain), scenario, "model", given.where);
  }
  if (made.scenario()->aimable_sites > 0 && !prior->reads_sums()) {
    options.fail("kind", fmt::format("this scenario's sensor can be aimed at a weighted sum of "
                                     "sites, and the model {} cannot take such a reading",
                                     in_quotes(kind.name)));
  }
  made.prior = prior;
}

void CaseMaker::add_truth(const Value& given, Making& made) {
  const Value* errors = given.find("vehicle");
  if (errors == nullptr) {
    add_true_worlds(given, made);
    return;
  }
  const Scenario& scenario = *made.scenario();
  if (!scenario.motion_with) {
    throw InputError(errors->where, "this scenario's vehicle has no errors for a truth to change");
  }
  Value worlds = given;
  auto& keys = std::get<Value::Map>(worlds.data);
  std::erase_if(keys, [](const auto& key) { return key.first == "vehicle"; });
  if (keys.empty()) {
    made.resolved.set("truth", worlds);
  } else {
    add_true_worlds(worlds, made);
  }
  // What is left out is each vehicle's own.
  made.resolved.find("truth")->set(
      "vehicle",
      made.fleet.size() == 1 ? check(scenario.error_options, *errors).resolved() : *errors);
  for (const Making::Member& member : made.fleet) {
    made.truth.motions.push_back(
        member.scenario->motion_with(check(member.scenario->error_options, *errors)));
  }
}

void CaseMaker::add_true_worlds(const Value& given, Making& made) {
  const bool from_model = given.find("kind") != nullptr;
  if (from_model == (given.find("file") != nullptr)) {
    throw InputError(given.where,
                     "[truth] needs either a 'file' of real values or the 'kind' of a model");
  }
  const auto domain = std::make_shared<Domain>(*made.prior->domain());
  domain->parameters.clear();  // The truth has its own, or none.
  const Scenario& scenario = *made.scenario();
  const auto share = [&](const Options& options, const Renames& renames, const auto& make) {
    made.resolved.set("truth", options.resolved());
    Truth& truth = truths_[fmt::format("{} {} {} {}", ground_of(made.scenario()),
                                       attributes_of(*domain), spell(options.resolved()), renames)];
    if (!truth.worlds) {
      truth = make();
      truth.worlds = given_known(*truth.worlds, scenario, "truth", given.where);
    }
    made.truth = truth;
  };
  if (from_model) {
    const auto piece = check_piece(registry_.models, given);
    share(piece.second, {}, [&] { return Truth{make_model(piece.first, piece.second, domain)}; });
  } else {
    const Options options = check(truth_file_options(), given);
    const Renames renames = renames_of(options.file("file"), made.first_scenario);
    share(options, renames,
          [&] { return read_truth_file(options, renames, domain, scenario.known); });
  }
  if (const std::string its = attributes_of(*made.truth.worlds->domain());
      its != attributes_of(*domain)) {
    throw InputError(given.where,
                     fmt::format("the truth must have the model's attributes, {}, but has {}",
                                 attributes_of(*domain), its));
  }
}

}  // namespace sonde
