#include "sonde/campaign/study.h"

#include <fmt/format.h>

#include <algorithm>

#include "sonde/campaign/plugins.h"
#include "sonde/campaign/study_aim.h"
#include "sonde/campaign/study_cases.h"
#include "sonde/campaign/study_defaults.h"
#include "sonde/campaign/study_extras.h"
#include "sonde/campaign/study_replays.h"
#include "sonde/campaign/study_sweep.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/core/file.h"
#include "sonde/core/table.h"
#include "sonde/store/provenance.h"

namespace sonde {
namespace {

/// A study as written, with overrides applied.
struct Draft {
  Value settings;
  Sweep sweep;
  /// Overrides of a model or planner that the study leaves to the scenario, which is not made yet.
  std::vector<Change> to_defaults;
};

/// In TOML a key belongs to the section above it, however many blank lines lie between.
void refuse_if_top_level(const std::string& key, const Location& where) {
  if (declares(study_options(), key)) {
    throw InputError(
        where,
        fmt::format("'{}' is a setting of the whole study, so it belongs above the first section",
                    key));
  }
}

void make_planners_a_list(Value& study) {
  if (Value* planners = study.find("planner");
      planners != nullptr && planners->as<Value::Map>() != nullptr) {
    planners->data = Value::List{*planners};
  }
}

Draft draft_of(Value settings, std::span<const std::string> overrides) {
  constexpr std::string_view sweep_prefix = "sweep.";
  Draft draft{.settings = std::move(settings)};
  make_planners_a_list(draft.settings);
  if (const Value* sweep = draft.settings.find("sweep")) {
    for (const char* key : {"trials", "seed", "replays", "rare_events", "plugins"}) {
      if (const Value* value = sweep->find(key);
          value != nullptr && value->as<Value::List>() == nullptr) {
        refuse_if_top_level(key, value->where);
      }
    }
    draft.sweep = Sweep(*sweep);
  }
  for (const std::string& text : overrides) {
    const Change change = parse_override(text);
    draft.sweep.fix(change);
    if (change.key == "sweep") {
      draft.sweep = Sweep(change.value);
    } else if (change.key.starts_with(sweep_prefix)) {
      draft.sweep.vary(change.key.substr(sweep_prefix.size()), change.value);
    } else if ((change.key.starts_with("model.") && draft.settings.find("model") == nullptr) ||
               (change.key.starts_with("planner.") && draft.settings.find("planner") == nullptr)) {
      draft.to_defaults.push_back(change);
    } else {
      std::erase_if(draft.to_defaults, [&](const Change& old) { return old.within(change.key); });
      change.apply(draft.settings);
      make_planners_a_list(draft.settings);
    }
  }
  return draft;
}

std::vector<std::pair<std::string, std::string>> in_words(std::span<const Change> changes) {
  std::vector<std::pair<std::string, std::string>> words;
  for (const auto& [key, value] : changes) {
    const auto* text = value.as<std::string>();
    words.emplace_back(key, text != nullptr ? *text : spell(value));
  }
  return words;
}

CaseMaker::Made make_case(CaseMaker& maker, const Draft& draft, std::span<const Change> swept) {
  std::vector<Change> changes = draft.to_defaults;
  changes.insert(changes.end(), swept.begin(), swept.end());
  try {
    return maker.make(draft.settings, changes);
  } catch (const InputError& error) {
    if (const auto* unknown = dynamic_cast<const UnknownKey*>(&error)) {
      refuse_if_top_level(unknown->key, unknown->where);
    }
    throw InputError(error.what() + in_the_case(in_words(swept)));
  }
}

std::vector<CaseMaker::Made> make_cases(CaseMaker& maker, const Draft& draft,
                                        std::span<const std::vector<Change>> combinations) {
  std::vector<CaseMaker::Made> cases;
  for (const std::vector<Change>& swept : combinations) {
    cases.push_back(make_case(maker, draft, swept));
  }
  return cases;
}

bool share_planners(std::span<const CaseMaker::Made> cases) {
  return std::ranges::all_of(cases, [&](const CaseMaker::Made& made) {
    return std::ranges::equal(made.planners, cases.front().planners, {}, &NamedPlanner::name,
                              &NamedPlanner::name);
  });
}

/// As written, whereas Options compose the accents of texts.
Value::List plugin_paths(const Draft& draft) {
  const Value* plugins = draft.settings.find("plugins");
  if (plugins == nullptr) {
    return {};
  }
  return plugins->as<Value::List>() != nullptr ? *plugins->as<Value::List>()
                                               : Value::List{*plugins};
}

/// `cases` are each case's resolved settings, with the swept ones set back to the first case's.
/// Where they still differ, some default depends on the sweep, so that section stays as written.
std::string resolved_text(const Draft& draft, const Options& top, std::span<const Value> cases) {
  Value study = Value::Map{{"seed", top.value("seed")}};
  if (top.has("replays")) {
    study.set("replays", top.value("replays"));
  }
  if (top.flag("rare_events")) {
    study.set("rare_events", top.value("rare_events"));
  }
  if (!top.texts("plugins").empty()) {
    study.set("plugins", plugin_paths(draft));
  }
  Value::Map sweep;
  for (const auto& [section, first] : std::get<Value::Map>(cases.front().data)) {
    const auto same = [&key = section, &value = first](const Value& other) {
      return *other.find(key) == value;
    };
    if (std::ranges::all_of(cases, same)) {
      study.set(section, first);
    } else if (const Value* written = draft.settings.find(section)) {
      study.set(section, *written);
    } else if (section == "model") {
      for (const Change& change : draft.to_defaults) {
        if (change.within(section)) {
          sweep.emplace_back(change.key, Value::List{change.value});
        }
      }
    }
  }
  sweep.insert(sweep.end(), draft.sweep.lists().begin(), draft.sweep.lists().end());
  if (!sweep.empty()) {
    study.set("sweep", sweep);
  }
  return write_toml(study);
}

Registry with_study_plugins(const Draft& draft, const Options& top,
                            const std::filesystem::path& folder, Registry registry,
                            std::vector<InputFile>& inputs) {
  const Option one{.name = "plugins", .type = OptionType::file};
  for (const Value& name : plugin_paths(draft)) {
    const Options entry({&one, 1}, located(Value::Map{{one.name, name}}, top.where("plugins")),
                        folder);
    inputs.push_back({entry.files().front().name,
                      add_plugin(entry.file("plugins"), registry, top.where("plugins"))});
  }
  return registry;
}

}  // namespace

std::string in_the_case(std::span<const std::pair<std::string, std::string>> settings) {
  std::string lines;
  for (const auto& [key, value] : settings) {
    lines += fmt::format("\n  in the case where {} = {}", key, value);
  }
  return lines;
}

std::span<const Option> study_options() {
  using enum OptionType;
  static const std::vector<Option> options{
      {.name = "trials",
       .type = integer,
       .help = "missions for each planner in each case",
       .fallback = 100,
       .least = 1,
       .most = 1e9},
      {.name = "seed",
       .type = integer,
       .help = "decides the true worlds and every other random choice",
       .fallback = 1,
       .least = 0},
      {.name = "replays",
       .type = integer,
       .help = "how many of the first trials keep their truth and beliefs at every step, for the "
               "report to replay; left out, 3 or what fits in 2 million rows",
       .least = 0},
      {.name = "rare_events",
       .type = flag,
       .help = "fly each mission again with bad luck, to measure a small chance of failure",
       .fallback = false},
      {.name = "plugins",
       .type = texts,
       .help =
           "paths of shared libraries whose code is run, to add pieces that the study can name"},
      {.name = "scenario",
       .type = any,
       .help = "a table [scenario] that says where missions happen: a scenario's `kind`, and that "
               "kind's keys",
       .required = true},
      {.name = "model",
       .type = any,
       .help = "a table [model] that says what is believed before the mission: a model's `kind`, "
               "and that kind's keys; left out, the scenario's own"},
      {.name = "truth",
       .type = any,
       .help = "a table [truth] that says what sensors really meet, which planners never see. Give "
               "a `file` with a row for each site, its `id` and a column for each attribute "
               "(`columns` renames them, and an empty cell is a gap), or a model's `kind` and keys "
               "to draw true worlds from. [truth.vehicle] sets the vehicle's real errors, with the "
               "scenario's keys for them, such as `drift` and `walk`. Left out, the truth is the "
               "scenario's own, or else is drawn from the model"},
      {.name = "query",
       .type = any,
       .help = "a table [query] that says what a mission is for; left out, the scenario's own"},
      {.name = "next_query",
       .type = any,
       .help = "a table [[next_query]] for each query that takes over during the mission; the last "
               "is scored"},
      {.name = "mission",
       .type = any,
       .help = "a table [mission] of budgets, a base to return to, and readings that come late or "
               "never"},
      {.name = "vehicle",
       .type = any,
       .help = "a table [[vehicle]] for each vehicle of a fleet. It may have a `name`, any key of "
               "[scenario] that leaves the sites as they are, such as `start`, `speed`, `moves` "
               "and `sensor`, and `time`, `energy`, `distance`, `return` and `base` of [mission]. "
               "What it does not set is as in those tables; left out, there is one vehicle"},
      {.name = "risk",
       .type = any,
       .help = "a table [risk] with a `bound` on the chance of losing the vehicle; left out, any "
               "risk may be taken"},
      {.name = "planner",
       .type = any,
       .help = fmt::format("a table [[planner]] for each planner to compare: its `kind`, that "
                           "kind's keys, and perhaps a `name` for the results; left out, the "
                           "scenario's specialist for its own query, or else {}",
                           default_planner)},
      {.name = "sweep",
       .type = any,
       .help = "a table [sweep] with a list of values for each setting to vary, as in "
               "scenario.moves = [4, 8] or planner.NAME.rollouts = [100, 1000]; every planner runs "
               "in each combination, which is called a case"},
  };
  return options;
}

Study load_study(const std::filesystem::path& file, const Registry& registry,
                 std::span<const std::string> overrides, Start start) {
  return parse_study(read_file(file, most_study_megabytes), file.string(), file.parent_path(),
                     registry, overrides, start);
}

Study parse_study(std::string_view text, const std::string& name,
                  const std::filesystem::path& folder, const Registry& registry,
                  std::span<const std::string> overrides, Start start) {
  Draft draft = draft_of(parse_toml(text, name), overrides);
  const Options top(study_options(), draft.settings);
  Study study{.trials = static_cast<std::uint64_t>(top.integer("trials")),
              .seed = static_cast<std::uint64_t>(top.integer("seed")),
              .rare_events = top.flag("rare_events")};

  check_function_names(registry);
  const Registry extended = with_study_plugins(draft, top, folder, registry, study.inputs);
  CaseMaker maker(extended, folder, start);
  const std::vector<std::vector<Change>> combinations = draft.sweep.cases(draft.settings);
  std::vector<CaseMaker::Made> cases = make_cases(maker, draft, combinations);
  // Cases whose specialists differ all get the planner that serves any.
  if (!share_planners(cases) && draft.settings.find("planner") == nullptr) {
    draft.settings.set("planner", only_planner(default_planner, draft.settings.where));
    cases = make_cases(maker, draft, combinations);
  }
  if (!share_planners(cases)) {
    top.fail("sweep", "the sweep changes the planners' names, which every case must share");
  }
  std::vector<Value> resolved;
  for (const std::vector<Change>& swept : combinations) {
    CaseMaker::Made& made = cases[resolved.size()];
    for (const std::string& warning : made.warnings) {
      study.warnings.push_back(warning + in_the_case(in_words(swept)));
    }
    Simulator simulator(std::move(made.operation), std::move(made.truth), std::move(made.metrics));
    Aim aim = aim_of(simulator, made.resolved);
    study.cases.push_back({.settings = in_words(swept),
                           .aim = std::move(aim),
                           .simulator = std::move(simulator),
                           .planners = std::move(made.planners)});
    for (const Change& change : combinations.front()) {
      change.apply(made.resolved);
    }
    resolved.push_back(std::move(made.resolved));
  }
  plan_replays(top, study.cases);
  study.resolved = resolved_text(draft, top, resolved);
  for (const auto& [file_name, path] : maker.files()) {
    study.inputs.push_back({file_name, sha256(read_file(path, most_table_megabytes))});
  }
  return study;
}

}  // namespace sonde
