#include "sonde/app/command_line.h"

#include <fmt/core.h>

#include <filesystem>
#include <new>
#include <ostream>

#include "sonde/app/calibrate.h"
#include "sonde/app/check.h"
#include "sonde/app/export.h"
#include "sonde/app/fit.h"
#include "sonde/app/init.h"
#include "sonde/app/list.h"
#include "sonde/app/manual.h"
#include "sonde/app/merge.h"
#include "sonde/app/plan.h"
#include "sonde/app/reference.h"
#include "sonde/app/report.h"
#include "sonde/app/reproduce.h"
#include "sonde/app/run.h"
#include "sonde/app/score.h"
#include "sonde/app/summary.h"
#include "sonde/store/provenance.h"

namespace sonde {
namespace {

Catalogue<Command> all_commands() {
  Catalogue<Command> commands("command");
  commands.add(init_command());
  commands.add(run_command());
  commands.add(merge_command());
  commands.add(summary_command());
  commands.add(report_command());
  commands.add(export_command());
  commands.add(score_command());
  commands.add(plan_command());
  commands.add(calibrate_command());
  commands.add(fit_command());
  commands.add(reproduce_command());
  commands.add(list_command());
  commands.add(check_command());
  return commands;
}

std::string overview(const Catalogue<Command>& commands) {
  std::string text =
      "Usage: sonde COMMAND [ARGUMENTS]\n\n"
      "Plans where to measure next to settle a question, and compares planners.\n\n"
      "Commands:\n";
  for (const Command& command : commands.all()) {
    text += fmt::format("  {:<11}{}\n", command.name, command.help);
  }
  return text +
         "\n`sonde COMMAND --help` explains a command; `sonde --version` gives the version.\n"
         "`sonde --manual | man -l -` shows all the commands on one page.\n"
         "`sonde --reference` gives them as Markdown, with all that a study can set.";
}

void dispatch(std::span<const std::string> words, const Context& context) {
  const Catalogue<Command> commands = all_commands();
  if (words.empty()) {
    throw InputError("no command was given\n\n" + overview(commands));
  }
  const std::string& first = words.front();
  if (first == "--version") {
    context.out << "sonde " << sonde_version() << '\n';
  } else if (first == "--manual") {
    context.out << manual_page(commands);
  } else if (first == "--reference") {
    context.out << reference_page(commands, context.registry);
  } else if (first == "--help" || first == "-h" || first == "help") {
    context.out << (words.size() > 1 ? help_text(commands.find(words[1]))
                                     : overview(commands) + '\n');
  } else if (first.starts_with('-')) {
    throw InputError(
        unknown_name("option", first,
                     std::vector<std::string>{"--help", "--manual", "--reference", "--version"}));
  } else {
    const Command& command = commands.find(first);
    const Arguments arguments = parse_arguments(command, words.subspan(1));
    if (arguments.has("help")) {
      context.out << help_text(command);
    } else {
      command.run(arguments, context);
    }
  }
}

}  // namespace

int run_command_line(std::span<const std::string> words, const Context& context) {
  try {
    dispatch(words, context);
    if (!context.out.flush()) {
      throw std::runtime_error("cannot write to standard output");
    }
    return 0;
  } catch (const InputError& error) {
    context.err << "sonde: " << error.what() << '\n';
    return 2;
  } catch (const std::bad_alloc&) {
    context.err << "sonde: out of memory; try fewer threads, sites or worlds\n";
    return 1;
  } catch (const std::filesystem::filesystem_error& error) {
    context.err << fmt::format("sonde: {}: cannot use it: {}\n", error.path1().string(),
                               error.code().message());
    return 1;
  } catch (const std::exception& error) {
    context.err << "sonde: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace sonde
