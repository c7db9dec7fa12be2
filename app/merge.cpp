#include "sonde/app/merge.h"

#include <fmt/core.h>

#include <ostream>

#include "sonde/store/merge.h"

namespace sonde {
namespace {

void merge_files(const Arguments& arguments, const Context& context) {
  const std::optional<std::string> out = arguments.value("out");
  if (!out) {
    throw InputError("name the merged file with --out R.h5");
  }
  const std::vector<std::filesystem::path> shards(arguments.operands.begin(),
                                                  arguments.operands.end());
  const Header header = merge_shards(shards, *out, arguments.has("overwrite"));
  context.err << fmt::format("{} holds all {} trials.\n", *out, header.planned_trials);
  if (const std::string note = mixed_levels_note(header.levels); !note.empty()) {
    context.err << note << '\n';
  }
}

}  // namespace

Command merge_command() {
  return {.name = "merge",
          .help = "Join the shards of `sonde run --shard` into one file of results",
          .operands = {"SHARD.h5", "[MORE.h5...]"},
          .flags = {{"out", "R.h5", "Where to put the results"},
                    {"overwrite", "", "Replace the results if they exist"}},
          .run = merge_files};
}

}  // namespace sonde
