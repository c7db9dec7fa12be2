#include "sonde/app/reproduce.h"

#include <algorithm>
#include <ostream>

#include "sonde/app/campaign_flags.h"
#include "sonde/app/experiments/built_in.h"
#include "sonde/app/reproduction/reproduction.h"
#include "sonde/core/scratch_folder.h"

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

void run_experiments(const Arguments& arguments, const Context& context) {
  const std::vector<Experiment> chosen = chosen_experiments(arguments.operands);
  const fs::path data = arguments.value("data").value_or("");
  if (arguments.has("data") && !fs::is_directory(data)) {
    throw InputError({data}, "there is no such folder");
  }
  const fs::path page = arguments.value("report").value_or(
      fs::path(arguments.value("out").value_or("")) / "reproduction.html");
  check_page_replaceable(page);

  const ScratchFolder temporary;
  const fs::path out = arguments.value("out").value_or(temporary.path());
  fs::create_directories(out);
  const bool json = arguments.has("json");
  std::vector<Reproduction> all;
  for (const Experiment& experiment : chosen) {
    all.push_back(reproduce(experiment, {data, out, experiment.name, arguments, context}));
    if (!json) {
      context.out << reproduction_text(all.back()) << '\n' << std::flush;
    }
  }
  if (json) {
    context.out << reproduction_json(all) << std::flush;
  }
  write_page(reproduction_page(all), page);
  (json ? context.err : context.out) << "Report: " << fs::absolute(page).string() << '\n';
}

}  // namespace

Command reproduce_command() {
  std::string names;
  for (const Experiment& experiment : chosen_experiments({})) {
    names += (names.empty() ? "" : ", ") + experiment.name;
  }
  std::vector<Flag> flags{
      {"json", "", "Print JSON"},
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
