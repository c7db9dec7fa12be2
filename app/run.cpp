#include "sonde/app/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <ostream>

#include "sonde/analysis/number_text.h"
#include "sonde/analysis/precision.h"
#include "sonde/analysis/summary_text.h"
#include "sonde/app/attended_campaign.h"
#include "sonde/app/campaign_flags.h"
#include "sonde/app/interruption.h"
#include "sonde/app/warnings.h"
#include "sonde/campaign/mpi/launch.h"
#include "sonde/campaign/mpi/ranks.h"
#include "sonde/campaign/mpi/serve.h"

namespace sonde {
namespace {

constexpr std::uint64_t default_cap = 1'000'000;

std::optional<double> precision_asked(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("precision");
  if (!text) {
    return std::nullopt;
  }
  double precision = 0;
  const char* last = text->data() + text->size();
  if (std::from_chars(text->data(), last, precision).ptr != last || !std::isfinite(precision) ||
      precision <= 0) {
    throw InputError({"--precision"},
                     fmt::format("expected a number above 0, such as 0.01, not '{}'", *text));
  }
  return precision;
}

std::string precision_outcome(const Summary& summary, double precision) {
  const double reached = precision_reached(summary);
  const std::uint64_t trials = summary.files.front().finished_trials;
  if (reached <= precision) {
    return fmt::format("The precision of {:g} was reached, with {} trials.\n", precision, trials);
  }
  return fmt::format(
      "The precision of {:g} was not reached: the cap stopped the run at {} trials{}. To go on, "
      "use --resume with a larger --trials.\n",
      precision, trials, std::isinf(reached) ? "" : ", with " + brief_text(reached));
}

std::string outcome(const Progress& progress, const std::string& results) {
  if (progress.done == progress.resumed) {
    return fmt::format("Nothing to run: {} already holds {} missions.\n", results, progress.done);
  }
  return fmt::format("Ran {} missions in {}. {} holds {}.\n", progress.done - progress.resumed,
                     format_duration(progress.elapsed_s), results,
                     progress.resumed == 0 ? "them" : fmt::format("all {}", progress.done));
}

std::optional<Shard> shard_asked(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("shard");
  if (!text) {
    return std::nullopt;
  }
  Shard shard{0, 0};
  const char* last = text->data() + text->size();
  const char* slash = std::from_chars(text->data(), last, shard.number).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, last, shard.count).ptr != last ||
      !shard.valid()) {
    throw InputError(
        {"--shard"},
        fmt::format("expected I/N, such as 2/3, with I from 1 to N and N up to {}, not {}",
                    Shard::most, in_quotes(*text)));
  }
  if (arguments.has("precision")) {
    throw InputError(
        "--precision needs to see all trials, and a shard has only its own. Give the shards "
        "--trials, or use --precision under mpirun");
  }
  return shard;
}

/// What a command line asks to be run.
struct RunOrder {
  Study study;
  std::string results;
  CampaignOptions options;
};

RunOrder read_run_order(const Arguments& arguments, const Context& context) {
  const std::filesystem::path file = arguments.operands.front();
  CampaignOptions options = campaign_options(arguments);
  options.shard = shard_asked(arguments);
  const std::string part =
      options.shard ? fmt::format(".shard-{}-of-{}", options.shard->number, options.shard->count)
                    : "";
  const std::optional<double> precision = precision_asked(arguments);
  std::vector<std::string> overrides = arguments.values("set");
  if (precision) {
    overrides.insert(overrides.begin(), fmt::format("trials={}", default_cap));
  }
  std::ranges::copy(study_overrides(arguments), std::back_inserter(overrides));
  Study study = load_study(file, context.registry, overrides);
  study.precision = precision;
  show_warnings(study, context);
  return {std::move(study), arguments.value("out").value_or(file.stem().string() + part + ".h5"),
          options};
}

/// What every rank but the first does.
void assist(mpi::World& world, const Arguments& arguments, const Context& context) {
  std::optional<RunOrder> order;
  try {
    order = read_run_order(arguments, context);
  } catch (const std::exception& error) {
    return decline_to_serve(world, error.what());
  }
  const Interruption interruption;
  serve_first_rank(world, order->study, order->results, order->options.threads,
                   Interruption::requested());
}

void run(const Arguments& arguments, const Context& context) {
  std::optional<Ranks> ranks;
  if (const auto launch = arguments.has("shard") ? std::nullopt : mpi::find_launch()) {
    mpi::World& world = mpi::join(*launch);
    if (world.rank() != 0) {
      return assist(world, arguments, context);
    }
    ranks.emplace(world);
  }
  auto [study, results, options] = read_run_order(arguments, context);
  if (ranks) {
    const std::size_t threads = ranks->enlist(study, options.threads);
    context.err << fmt::format("Running on {} ranks, with {} threads in all.\n", ranks->size(),
                               threads);
    options.ranks = &*ranks;
  }

  const std::optional<double> precision = study.precision;
  const Progress progress = run_attended_campaign(study, results, options, context);
  ranks.reset();
  if (!progress.complete()) {
    throw std::runtime_error(fmt::format(
        "interrupted. {} holds {}{} missions; to go on, repeat the command with --resume{}",
        results, progress.done, precision ? "" : fmt::format(" of {}", progress.missions),
        arguments.has("overwrite") ? " in place of --overwrite" : ""));
  }
  context.err << outcome(progress, results);
  const Summary summary = summarise(ResultsReader(results));
  context.out << summary_text(summary);
  if (precision) {
    context.err << precision_outcome(summary, *precision);
  }
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags{
      {"out", "R.h5", "Where to put the results (default: STUDY.h5 in this folder)"},
      {.name = "set",
       .value = "KEY=VALUE",
       .help = "Change a setting, as in scenario.moves=6; may be repeated",
       .repeats = true},
      {"precision", "E",
       fmt::format(
           "Run until all differences are known to within E, or up to --trials (default: {})",
           default_cap)},
      {"shard", "I/N", "Run only part I of N, into STUDY.shard-I-of-N.h5, for `sonde merge`"}};
  std::ranges::copy(campaign_flags(), std::back_inserter(flags));
  return {.name = "run",
          .help = "Run a study's trials, and summarise them",
          .operands = {"STUDY.toml"},
          .flags = flags,
          .run = run};
}

}  // namespace sonde
