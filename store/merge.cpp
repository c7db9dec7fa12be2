#include "sonde/store/merge.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "sonde/store/copy_whole.h"
#include "sonde/store/hdf5/output.h"
#include "sonde/store/hdf5/table_writer.h"
#include "sonde/store/reader.h"
#include "sonde/store/staged_file.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

using ShardFiles = std::map<std::uint64_t, fs::path>;  ///< By number.

std::optional<std::string> change_of_campaign(const Header& first, const Header& other) {
  if (auto change = what_changed(first, other)) {
    return change;
  }
  if (first.planned_trials != other.planned_trials) {
    return fmt::format("the number of trials was {} and is now {}", first.planned_trials,
                       other.planned_trials);
  }
  if (first.shard->count != other.shard->count) {
    return fmt::format("the number of shards was {} and is now {}", first.shard->count,
                       other.shard->count);
  }
  return std::nullopt;
}

/// Checks files against the first that it is shown.
class ShardCheck {
 public:
  [[nodiscard]] const Header& header() const { return *first_; }

  ResultsReader open(const fs::path& file) {
    ResultsReader results(file);
    if (!results.header().shard) {
      throw InputError({file},
                       "this is a whole campaign, and not a shard from `sonde run --shard`");
    }
    if (!first_) {
      first_ = results.header();
      first_file_ = file;
    }
    if (const auto change = change_of_campaign(*first_, results.header())) {
      throw InputError(
          {file}, fmt::format("this is not of the same campaign as {}. From that file to this, {}",
                              first_file_.string(), *change));
    }
    return results;
  }

 private:
  std::optional<Header> first_;
  fs::path first_file_;
};

bool is_finished_shard(const ResultsReader& shard) {
  const Header& header = shard.header();
  return shard.table(TrialRow::table).rows() == header.own_trials() * header.missions_per_trial();
}

/// As Slurm's --array takes them: "2,5-7".
std::string as_ranges(const std::vector<std::uint64_t>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
      ++last;
    }
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return fmt::to_string(fmt::join(ranges, ","));
}

/// Names all that are missing or unfinished at once, so that one more job can mend them.
ShardFiles order_shards(std::span<const fs::path> files, ShardCheck& check) {
  ShardFiles ordered;
  std::set<std::uint64_t> unfinished;
  for (const fs::path& file : files) {
    const ResultsReader results = check.open(file);
    const Shard shard = *results.header().shard;
    if (const auto [other, added] = ordered.emplace(shard.number, file); !added) {
      throw InputError({file}, fmt::format("this overlaps {}: both are {}", other->second.string(),
                                           shard.name()));
    }
    if (!is_finished_shard(results)) {
      unfinished.insert(shard.number);
    }
  }
  std::vector<std::uint64_t> absent;
  for (std::uint64_t number = 1; number <= check.header().shard->count; ++number) {
    if (!ordered.contains(number)) {
      absent.push_back(number);
    }
  }
  std::vector<std::string> faults;
  if (!absent.empty()) {
    faults.push_back("missing: " + as_ranges(absent));
  }
  if (!unfinished.empty()) {
    faults.push_back(fmt::format("unfinished: {}, as in {}",
                                 as_ranges({unfinished.begin(), unfinished.end()}),
                                 ordered[*unfinished.begin()].string()));
  }
  if (!faults.empty()) {
    throw InputError(
        fmt::format("of the {} shards, these are {}. Run each with --shard and --resume",
                    check.header().shard->count, fmt::join(faults, "; and these ")));
  }
  return ordered;
}

void check_merge_output(std::span<const fs::path> shards, const fs::path& out, bool overwrite) {
  if (!fs::exists(out)) {
    return;
  }
  for (const fs::path& shard : shards) {
    if (fs::equivalent(shard, out)) {
      throw InputError(
          {out}, "this is one of the shards, so it is never replaced. Name another with --out");
    }
  }
  hdf5::check_replaceable(out);
  if (!overwrite) {
    throw InputError({out},
                     "this file exists. Replace it with --overwrite, or name another with --out");
  }
}

/// Appends other files' rows to a table, a block at a time.
class TableJoiner {
 public:
  TableJoiner(const hdf5::Handle& file, const char* name, const std::vector<std::string>& columns)
      : columns_(columns), writer_(file, name, hdf5::stored_columns(file, name, columns)) {}

  void append(const TableReader& table) {
    if (table.columns() != columns_) {
      table.fail("its columns are not those of the first shard");
    }
    for (const Block block : table.blocks()) {
      std::vector<ColumnValues> values;
      values.reserve(columns_.size());
      for (const std::string& column : columns_) {
        values.push_back(table.values(column, block));
      }
      for (std::size_t row = 0; row < block.size; ++row) {
        for (std::size_t column = 0; column < values.size(); ++column) {
          std::visit([&](const auto& all) { writer_.set(column, all[row]); }, values[column]);
        }
        writer_.end_row();
      }
    }
  }

  void flush() { writer_.flush(); }

 private:
  std::vector<std::string> columns_;
  hdf5::TableWriter writer_;
};

/// Takes the shards in order, and gives `draft` the maps and attributes of the first.
void join_shards(const ShardFiles& shards, ShardCheck& check, const fs::path& draft) {
  copy_whole(shards.at(1), draft);
  fs::permissions(draft, fs::perms::owner_write, fs::perm_options::add);
  const hdf5::Handle file = hdf5::open_file(draft, hdf5::Access::append);
  std::vector<TableJoiner> tables;
  for (const auto& [number, path] : shards) {
    // They are opened one at a time, so a run may have replaced one since it was checked.
    const ResultsReader shard = check.open(path);
    if (shard.header().shard->number != number || !is_finished_shard(shard)) {
      throw InputError({path}, "this file changed during the merge");
    }
    hdf5::add_levels(file, shard.header().levels);
    for (std::size_t at = 0; at < table_names.size(); ++at) {
      const TableReader table = shard.table(table_names[at]);
      if (number == 1) {
        tables.emplace_back(file, table_names[at], table.columns());
      } else {
        tables[at].append(table);
      }
    }
  }
  for (TableJoiner& table : tables) {
    table.flush();
  }
  hdf5::erase_shard(file);
  hdf5::call(H5Fflush, file.id(), H5F_SCOPE_LOCAL);
}

}  // namespace

Header merge_shards(std::span<const fs::path> shards, const fs::path& out, bool overwrite) {
  if (shards.empty()) {
    throw InputError("there are no shards to merge");
  }
  ShardCheck check;
  const ShardFiles ordered = order_shards(shards, check);
  hdf5::explaining_failure(out, [&] {
    const StagedFile draft(out);
    check_merge_output(shards, out, overwrite);
    join_shards(ordered, check, draft.path());
    fs::remove(crash_log_beside(out));
    draft.publish();
  });
  return ResultsReader(out).header();
}

}  // namespace sonde
