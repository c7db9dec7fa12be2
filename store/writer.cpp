#include "sonde/store/writer.h"

#include <fmt/core.h>

#include <utility>

#include "sonde/core/error.h"
#include "sonde/store/copy_whole.h"
#include "sonde/store/hdf5/atlas_tables.h"
#include "sonde/store/hdf5/header_attributes.h"
#include "sonde/store/hdf5/output.h"
#include "sonde/store/hdf5/table_writer.h"
#include "sonde/store/provenance.h"
#include "sonde/store/reader.h"
#include "sonde/store/staged_file.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

template <class Row>
class Appender {
 public:
  /// Makes the table unless the file has it.
  Appender(const hdf5::Handle& file, const Layout& layout)
      : fields_(fields<Row>(layout)), writer_(open(file)) {}

  void append(std::span<const Row> rows) {
    for (const Row& row : rows) {
      for (std::size_t column = 0; column < fields_.size(); ++column) {
        writer_.set(column, fields_[column].get(row));
      }
      writer_.end_row();
    }
  }

  void flush() { writer_.flush(); }
  [[nodiscard]] std::uint64_t rows() const { return writer_.rows(); }

 private:
  hdf5::TableWriter open(const hdf5::Handle& file) const {
    std::vector<ColumnSpec> columns;
    columns.reserve(fields_.size());
    for (const Field<Row>& field : fields_) {
      columns.push_back(field.column);
    }
    if (hdf5::call(H5Lexists, file.id(), Row::table, H5P_DEFAULT) == 0) {
      hdf5::create_table(file, Row::table, columns);
    }
    return {file, Row::table, columns};
  }

  std::vector<Field<Row>> fields_;
  hdf5::TableWriter writer_;
};

/// A shard's trials depend on how many there are in all.
std::optional<std::string> change_of_part(const Header& stored, const Header& wanted) {
  const auto part = [](const Header& header) {
    return header.shard
               ? fmt::format("{} of {} trials", header.shard->name(), header.planned_trials)
               : "a whole campaign";
  };
  if (part(stored) == part(wanted)) {
    return std::nullopt;
  }
  return fmt::format("it holds {}, and this run is {}", part(stored), part(wanted));
}

/// The header that a resumed file should have. Asking for less than it holds changes nothing.
Header resumed_header(const fs::path& file, const Header& wanted) {
  const ResultsReader stored(file);
  std::optional<std::string> change = what_changed(stored.header(), wanted);
  change = change ? change : change_of_part(stored.header(), wanted);
  if (change) {
    throw InputError({file}, fmt::format("cannot resume, because {}. Undo that, or write to "
                                         "another file with --out",
                                         *change));
  }
  Header header = stored.header();
  header.precision = wanted.precision ? wanted.precision : header.precision;
  if (wanted.planned_trials * wanted.missions_per_trial() >= stored.table(TrialRow::table).rows()) {
    header.planned_trials = wanted.planned_trials;
  }
  return header;
}

hdf5::Handle start_draft(const StagedFile& draft, const fs::path& file, const Header& header,
                         IfExists if_exists, const Atlas& atlas) {
  const bool exists = fs::exists(file);
  if (if_exists != IfExists::resume) {
    hdf5::check_replaceable(file);
  }
  if (!exists || if_exists == IfExists::overwrite) {
    fs::remove(crash_log_beside(file));
    hdf5::Handle created = hdf5::open_file(draft.path(), hdf5::Access::create);
    hdf5::write_header(created, header);
    hdf5::write_atlas(created, atlas);
    return created;
  }
  if (if_exists == IfExists::refuse) {
    throw InputError({file},
                     "this file exists. Continue it with --resume, replace it with --overwrite, "
                     "or name another with --out");
  }
  const Header resumed = resumed_header(file, header);
  copy_whole(file, draft.path());
  hdf5::Handle opened = hdf5::open_file(draft.path(), hdf5::Access::append);
  hdf5::write_header(opened, resumed);
  return opened;
}

}  // namespace

struct ResultsWriter::State {
  State(const fs::path& path, const Header& header, const Layout& layout, IfExists if_exists,
        const Atlas& atlas)
      : draft(path),
        file(start_draft(draft, path, header, if_exists, atlas)),
        trials(file, layout),
        moves(file, layout),
        readings(file, layout),
        replays(file, layout),
        errors(file, layout) {}

  StagedFile draft;
  hdf5::Handle file;
  Appender<TrialRow> trials;
  Appender<MoveRow> moves;
  Appender<ReadingRow> readings;
  Appender<ReplayRow> replays;
  Appender<ErrorRow> errors;
  bool changed = true;
  bool level_added = false;
};

ResultsWriter::ResultsWriter(const fs::path& file, const Header& header, const Layout& layout,
                             IfExists if_exists, const Atlas& atlas)
    : file_(file) {
  hdf5::explaining_failure(
      file_, [&] { state_ = std::make_unique<State>(file, header, layout, if_exists, atlas); });
  checkpoint();
}

ResultsWriter::~ResultsWriter() = default;

std::uint64_t ResultsWriter::missions() const { return state_->trials.rows(); }

void ResultsWriter::append(const MissionRows& mission) {
  hdf5::explaining_failure(file_, [&] {
    if (!std::exchange(state_->level_added, true)) {
      hdf5::add_levels(state_->file, {vector_level()});
    }
    state_->changed = true;
    state_->trials.append({&mission.trial, 1});
    state_->moves.append(mission.moves);
    state_->readings.append(mission.readings);
    state_->errors.append(mission.errors);
  });
}

void ResultsWriter::append_replay(const ReplayRow& row) {
  hdf5::explaining_failure(file_, [&] { state_->replays.append({&row, 1}); });
}

void ResultsWriter::checkpoint() {
  if (!state_->changed) {
    return;
  }
  hdf5::explaining_failure(file_, [&] {
    state_->trials.flush();
    state_->moves.flush();
    state_->readings.flush();
    state_->replays.flush();
    state_->errors.flush();
    hdf5::call(H5Fflush, state_->file.id(), H5F_SCOPE_LOCAL);
    state_->draft.publish_copy();
    state_->changed = false;
  });
}

}  // namespace sonde
