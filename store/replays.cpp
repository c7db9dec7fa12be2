#include "sonde/store/replays.h"

#include <utility>

#include "sonde/store/column_cursor.h"

namespace sonde {
namespace {

/// Walks a table, whose rows come in the order of the missions.
struct Walk {
  Walk(const ResultsReader& results, const char* name) : table(results.table(name)) {}

  /// Whether `row` is one of the mission's.
  bool within(const MissionId& mission) {
    return row < table.rows() && trial[row] == mission.trial &&
           case_index[row] == mission.case_index && planner[row] == mission.planner;
  }

  TableReader table;
  std::uint64_t row = 0;
  ColumnCursor<Texts> planner{table, "planner"};
  ColumnCursor<Integers> case_index{table, "case"};
  ColumnCursor<Integers> trial{table, "trial"};
  ColumnCursor<Integers> step{table, "step"};
};

struct Moves : Walk {
  using Walk::Walk;

  void read(const MissionId& mission, StoredReplay& replay) {
    for (; within(mission); ++row) {
      replay.legs.push_back(leg[row]);
      replay.scores.push_back(score[row]);
    }
  }

  LegCursor leg{table};
  ColumnCursor<Doubles> score{table, "score"};
};

struct Readings : Walk {
  using Walk::Walk;

  void read(const MissionId& mission, StoredReplay& replay) {
    for (; within(mission); ++row) {
      replay.readings.push_back({step[row], site[row], attribute[row], value[row]});
    }
  }

  ColumnCursor<Texts> site{table, "site"};
  ColumnCursor<Texts> attribute{table, "attribute"};
  ColumnCursor<Doubles> value{table, "value"};
};

struct Beliefs : Walk {
  using Walk::Walk;

  void read(const MissionId& mission, std::size_t sites, StoredReplay& replay) {
    for (; sites > 0 && within(mission); row += sites) {
      replay.beliefs.push_back({step[row], attribute[row], {row, sites}});
    }
  }

  ColumnCursor<Texts> attribute{table, "attribute"};
};

}  // namespace

void for_each_replay(const ResultsReader& results, const std::vector<std::size_t>& sites,
                     const std::function<bool(StoredReplay)>& visit) {
  const Header& header = results.header();
  const TableReader trials = results.table(TrialRow::table);
  PointCursor start(trials, "start_");
  ColumnCursor<Doubles> start_score(trials, "start_score");
  ColumnCursor<Texts> ending(trials, "ending");
  Moves moves(results, MoveRow::table);
  Readings readings(results, ReadingRow::table);
  Beliefs beliefs(results, ReplayRow::table);
  for (std::uint64_t row = 0; row < trials.rows() && beliefs.row < beliefs.table.rows(); ++row) {
    StoredReplay replay{.planner = row % header.planners.size(),
                        .case_index = row / header.planners.size() % header.cases,
                        .trial = static_cast<std::int64_t>(header.first_trial() +
                                                           row / header.missions_per_trial()),
                        .ending = ending[row],
                        .start = start[row],
                        .scores = {start_score[row]}};
    const MissionId mission{header.planners[replay.planner],
                            static_cast<std::int64_t>(replay.case_index), replay.trial};
    moves.read(mission, replay);
    readings.read(mission, replay);
    beliefs.read(mission, sites.at(replay.case_index), replay);
    if (!replay.beliefs.empty() && !visit(std::move(replay))) {
      return;
    }
  }
}

}  // namespace sonde
