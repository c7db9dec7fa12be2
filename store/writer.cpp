#include "sonde/store/writer.h"

#include <fmt/core.h>

#include <system_error>

#include "sonde/core/error.h"
#include "sonde/store/hdf5/atlas_tables.h"
#include "sonde/store/hdf5/header_attributes.h"
#include "sonde/store/hdf5/table_writer.h"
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

/// The header that a resumed file should have. Asking for less than it holds changes nothing.
Header resumed_header(const fs::path& file, const Header& wanted) {
  const ResultsReader stored(file);
  if (const auto change = what_changed(stored.header(), wanted)) {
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

bool is_results_or_empty(const fs::path& file) {
  try {
    return fs::is_empty(file) || hdf5::has_header(hdf5::open_file(file, hdf5::Access::read));
  } catch (const hdf5::Error&) {
    return false;
  }
}

hdf5::Handle start_draft(const StagedFile& draft, const fs::path& file, const Header& header,
                         IfExists if_exists, const Atlas& atlas) {
  const bool exists = fs::exists(file);
  if (exists && if_exists != IfExists::resume && !is_results_or_empty(file)) {
    throw InputError({file},
                     "this file cannot be read as Sonde's results, so it is never replaced. Name "
                     "another with --out, or remove it");
  }
  if (!exists || if_exists == IfExists::overwrite) {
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
  fs::copy_file(file, draft.path());
  hdf5::Handle opened = hdf5::open_file(draft.path(), hdf5::Access::append);
  hdf5::write_header(opened, resumed);
  return opened;
}

/// Words a failure in terms of the user's file, not the hidden ones.
void explaining_failure(const fs::path& file, const auto& action) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("{}: cannot write results: {}", file.string(), cause));
  };
  try {
    action();
  } catch (const hdf5::Error& error) {
    throw failure(error.what());
  } catch (const std::system_error& error) {
    throw failure(error.code().message());
  }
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
};

ResultsWriter::ResultsWriter(const fs::path& file, const Header& header, const Layout& layout,
                             IfExists if_exists, const Atlas& atlas)
    : file_(file) {
  explaining_failure(
      file_, [&] { state_ = std::make_unique<State>(file, header, layout, if_exists, atlas); });
  checkpoint();
}

ResultsWriter::~ResultsWriter() = default;

std::uint64_t ResultsWriter::missions() const { return state_->trials.rows(); }

void ResultsWriter::append(const MissionRows& mission) {
  explaining_failure(file_, [&] {
    state_->changed = true;
    state_->trials.append({&mission.trial, 1});
    state_->moves.append(mission.moves);
    state_->readings.append(mission.readings);
    state_->errors.append(mission.errors);
  });
}

void ResultsWriter::append_replay(const ReplayRow& row) {
  explaining_failure(file_, [&] { state_->replays.append({&row, 1}); });
}

void ResultsWriter::checkpoint() {
  if (!state_->changed) {
    return;
  }
  explaining_failure(file_, [&] {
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
