#include "sonde/app/reproduce.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <system_error>

#include "sonde/app/campaign_flags.h"
#include "sonde/app/experiments/built_in.h"
#include "sonde/app/reproduction/reproduction.h"
#include "sonde/core/scratch_folder.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

/// Those that are named, once each, or else all.
std::vector<Experiment> chosen_experiments(std::span<const std::string> names) {
  const Catalogue<Experiment> known = built_in_experiments();
  if (names.empty()) {
    return {known.all().begin(), known.all().end()};
  }
  std::vector<Experiment> chosen;
  for (const std::string& name : names) {
    if (std::ranges::count(chosen, name, &Experiment::name) == 0) {
      chosen.push_back(known.find(name));
    }
  }
  return chosen;
}

void make_results_folder(const fs::path& out) {
  std::error_code error;
  if (fs::exists(out, error) && !fs::is_directory(out)) {
    throw InputError({out}, "this is a file; name a folder for the results");
  }
  fs::create_directories(out, error);
  if (error) {
    throw std::system_error(error, out.string() + ": cannot write");
  }
}

/// Finds what would fail every campaign, before any experiment replaces the page of an earlier run.
void check_campaigns(std::span<const Experiment> chosen, const Arguments& arguments,
                     const fs::path& out) {
  (void)study_overrides(arguments);
  if (campaign_options(arguments).if_exists != IfExists::refuse) {
    return;
  }
  for (const fs::path& file : fs::directory_iterator(out)) {
    const auto owns = [stem = file.stem().string() + "-"](const Experiment& experiment) {
      return stem.starts_with(experiment.name + "-");
    };
    if (file.extension() == ".h5" && std::ranges::any_of(chosen, owns)) {
      throw InputError(
          {file}, "this file exists. Continue it with --resume, or replace it with --overwrite");
    }
  }
}

void throw_if_any_failed(std::span<const Reproduction> all) {
  std::string causes;
  bool bad_input = true;
  for (const Reproduction& one : all) {
    if (one.failure != Reproduction::Failure::none) {
      causes += fmt::format("\n  {}: {}", one.name, one.findings.note);
      bad_input = bad_input && one.failure == Reproduction::Failure::bad_input;
    }
  }
  if (causes.empty()) {
    return;
  }
  causes.insert(0, "not every experiment ran:");
  if (bad_input) {
    throw InputError(causes);
  }
  throw std::runtime_error(causes);
}

/// Fills in `all`, which starts as foreseen, and renews the page with each result.
/// Returns whether there was any.
bool run_in_turn(std::span<const Experiment> chosen, ExperimentSetting setting,
                 const fs::path& page, std::span<Reproduction> all) {
  const auto runs = [](const Reproduction& one) { return one.data != DataStanding::absent; };
  const auto count = std::ranges::count_if(all, runs);
  std::vector<bool> due;
  for (Reproduction& one : all) {
    due.push_back(runs(one));
    if (due.back()) {
      one = {one.name, one.source, DataStanding::absent, {.note = "The run has not reached it."}};
    }
  }
  const Context& context = setting.context;
  for (std::size_t at = 0, started = 0; at < chosen.size(); ++at) {
    if (due[at]) {
      setting.name = chosen[at].name;
      context.err << fmt::format("Running {} ({} of {}).\n", setting.name, ++started, count);
      all[at] = reproduce(chosen[at], setting);
    }
    if (!setting.arguments.has("json")) {
      context.out << reproduction_text(all[at]) << '\n' << std::flush;
    }
    if (runs(all[at])) {
      write_page(reproduction_page(all), page);
    }
  }
  return std::ranges::any_of(all, runs);
}

void run_experiments(const Arguments& arguments, const Context& context) {
  const std::vector<Experiment> chosen = chosen_experiments(arguments.operands);
  const fs::path data = arguments.value("data").value_or("");
  if (arguments.has("data") && !fs::is_directory(data)) {
    throw InputError({data}, "there is no such folder");
  }
  std::vector<Reproduction> all;
  std::ranges::transform(chosen, std::back_inserter(all),
                         [&](const Experiment& experiment) { return foresee(experiment, data); });
  const bool json = arguments.has("json");
  const auto print_list = [&] {
    context.out << (json ? reproduction_json(all) : exhibits_text(all)) << std::flush;
  };
  if (arguments.has("list")) {
    print_list();
    return;
  }

  const fs::path page = arguments.value("report").value_or(
      fs::path(arguments.value("out").value_or("")) / "reproduction.html");
  check_page_replaceable(page);
  const ScratchFolder temporary;
  const fs::path out = arguments.value("out").value_or(temporary.path());
  make_results_folder(out);
  check_campaigns(chosen, arguments, out);
  static_cast<void>(PendingFile(page));  // If it cannot be written, no experiment need run.

  const bool any = run_in_turn(chosen, {data, out, "", arguments, context}, page, all);
  print_list();
  // A page with no result never replaces one that may have some.
  if (any || !fs::exists(page)) {
    write_page(reproduction_page(all), page);
    (json ? context.err : context.out) << "Report: " << fs::absolute(page).string() << '\n';
  }
  throw_if_any_failed(all);
}

}  // namespace

Command reproduce_command() {
  std::string names;
  for (const Experiment& experiment : chosen_experiments({})) {
    names += (names.empty() ? "" : ", ") + experiment.name;
  }
  std::vector<Flag> flags{
      {"json", "", "Print JSON"},
      {"list", "", "List the sources' tables and figures, and run nothing"},
      {"quick", "", "Run each at its smallest, to see that it works; the figures mean little"},
      {"out", "DIR", "Keep each experiment's results there, as NAME.h5"},
      {"report", "FILE", "The page to write (default: reproduction.html, in --out or this folder)"},
      {"data", "DIR", "Where outside data is, for experiments that need any"}};
  std::ranges::copy(campaign_flags(), std::back_inserter(flags));
  return {.name = "reproduce",
          .help = "Set published figures beside ours: " + names,
          .operands = {"[NAME...]"},
          .flags = flags,
          .run = run_experiments};
}

}  // namespace sonde
