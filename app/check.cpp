#include "sonde/app/check.h"

#include <fmt/core.h>

#include <ostream>
#include <stdexcept>

#include "sonde/campaign/conformance.h"
#include "sonde/campaign/plugins.h"

namespace sonde {
namespace {

void check_plugin(const Arguments& arguments, const Context& context) {
  const std::string& file = arguments.operands.front();
  Registry registry = context.registry;
  add_plugin(file, registry);
  const Conformance found = check_conformance(registry, context.registry);
  for (const auto& [scenario, piece, cause] : found.faults) {
    context.out << fmt::format("Fault: {} on {}: {}\n", piece.empty() ? "the starter" : piece,
                               scenario, cause);
  }
  for (const auto& [scenario, piece, cause] : found.unchecked) {
    context.out << fmt::format("Not checked: {} applies to no starter. On {}: {}\n", piece,
                               scenario, cause);
  }
  context.out << fmt::format("Checks run: {}. Faults: {}. Skipped as not applying: {}.\n",
                             found.pairs, found.faults.size(), found.refusals.size());
  if (!found.faults.empty()) {
    throw std::runtime_error(file + " does not conform");
  }
  if (found.pairs == 0) {
    throw std::runtime_error(file + " adds nothing that could be checked");
  }
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .help = "Run the conformance suite on what a plugin adds",
          .operands = {"PLUGIN"},
          .run = check_plugin};
}

}  // namespace sonde
