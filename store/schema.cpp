#include "sonde/store/schema.h"

#include <initializer_list>

namespace sonde {
namespace {

template <auto Member>
constexpr auto get = [](const auto& row) -> Datum { return row.*Member; };

template <auto Member>
constexpr auto get_id = [](const auto& row) -> Datum { return row.mission.*Member; };

ColumnSpec count(const char* name, const char* long_name) {
  return {name, long_name, ColumnType::int32};
}

// Seconds are spelled "s", since xarray turns "seconds" into time spans.
ColumnSpec real(const char* name, const char* long_name, const std::string& units = "1") {
  return {name, long_name, ColumnType::real, units};
}

ColumnSpec text(const char* name, const char* long_name, std::size_t width) {
  return {name, long_name, ColumnType::text, "1", width};
}

ColumnSpec answer(const char* name, const char* long_name, const Layout& layout) {
  return layout.text_answers ? text(name, long_name, layout.answer_width) : real(name, long_name);
}

std::string x_units(const Layout& layout) { return layout.geographic ? "degrees_east" : "1"; }
std::string y_units(const Layout& layout) { return layout.geographic ? "degrees_north" : "1"; }

/// Every table starts with the columns that name the mission, and ends with any metrics.
template <class Row>
std::vector<Field<Row>> table(const Layout& layout, std::initializer_list<Field<Row>> own) {
  std::vector<Field<Row>> all{
      {text("planner", "name of the planner", layout.planner_width), get_id<&MissionId::planner>},
      {count("case", "case of the sweep, from 0"), get_id<&MissionId::case_index>},
      {{"trial", "trial, from 0", ColumnType::int64}, get_id<&MissionId::trial>},
  };
  all.insert(all.end(), own);
  if constexpr (requires { &Row::metrics; }) {
    for (const std::string& name : layout.metrics) {
      all.push_back({{name, name}, [name](const Row& row) -> Datum {
                       return row.metrics.contains(name) ? row.metrics.at(name) : missing;
                     }});
    }
  }
  return all;
}

}  // namespace

template <>
std::vector<Field<TrialRow>> fields(const Layout& layout) {
  using Row = TrialRow;
  const std::string& score = layout.score_units;
  return table<Row>(
      layout,
      {
          {real("score", "objective, given the readings taken", score), get<&Row::score>},
          {real("start_score", "objective before any move", score), get<&Row::start_score>},
          {real("expected", "planner's first forecast of the score", score), get<&Row::expected>},
          {answer("answer", "best answer of the final belief", layout), get<&Row::answer>},
          {real("confidence", "chance of the answer, or of its interval"), get<&Row::confidence>},
          {real("answer_low", "low end of the answer's 90% interval"), get<&Row::answer_low>},
          {real("answer_high", "high end of the answer's 90% interval"), get<&Row::answer_high>},
          {answer("true_answer", "answer in the true world", layout), get<&Row::true_answer>},
          {count("moves", "moves made"), get<&Row::moves>},
          {real("cost", "what `until` minimises, with the charge for a miss"), get<&Row::cost>},
          {text("ending", "why the mission ended", layout.ending_width), get<&Row::ending>},
          {real("risk", "risks of the moves, summed"), get<&Row::risk>},
          {real("twin_loss", "weight of the unlucky twin if it failed, or 0"),
           get<&Row::twin_loss>},
          {real("start_x", "x of the start", x_units(layout)), get<&Row::start_x>},
          {real("start_y", "y of the start", y_units(layout)), get<&Row::start_y>},
          {real("cpu_seconds", "planner's CPU time", "s"), get<&Row::cpu_seconds>},
      });
}

template <>
std::vector<Field<MoveRow>> fields(const Layout& layout) {
  using Row = MoveRow;
  const std::string& score = layout.score_units;
  return table<Row>(
      layout,
      {
          {count("step", "move of the mission, from 1"), get<&Row::step>},
          {count("vehicle", "vehicle, from 0"), get<&Row::vehicle>},
          {real("time", "mission time of arrival", "s"), get<&Row::time_s>},
          {real("energy", "used by the vehicle so far"), get<&Row::energy_j>},
          {real("distance", "travelled by the vehicle so far"), get<&Row::distance_m>},
          {text("from", "place of departure", layout.place_width), get<&Row::from>},
          {text("to", "place of arrival", layout.place_width), get<&Row::to>},
          {real("from_x", "x of the place of departure", x_units(layout)), get<&Row::from_x>},
          {real("from_y", "y of the place of departure", y_units(layout)), get<&Row::from_y>},
          {real("x", "x of the place of arrival", x_units(layout)), get<&Row::x>},
          {real("y", "y of the place of arrival", y_units(layout)), get<&Row::y>},
          {real("risk", "chance that the move fails"), get<&Row::risk>},
          {count("failed", "1 if the vehicle was lost on the way"), get<&Row::failed>},
          {real("score", "objective after this move", score), get<&Row::score>},
          {real("expected", "planner's forecast of the score", score), get<&Row::expected>},
          {real("cpu_seconds", "planner's CPU time", "s"), get<&Row::cpu_seconds>},
      });
}

template <>
std::vector<Field<ReadingRow>> fields(const Layout& layout) {
  using Row = ReadingRow;
  std::vector<Field<Row>> all = table<Row>(
      layout,
      {
          {count("step", "move that took the reading, from 1"), get<&Row::step>},
          {count("vehicle", "vehicle, from 0"), get<&Row::vehicle>},
          {real("time", "mission time at which the reading came", "s"), get<&Row::time_s>},
          {text("site", "site read", layout.site_width), get<&Row::site>},
          {text("attribute", "attribute read", layout.attribute_width), get<&Row::attribute>},
          {real("value", "value read"), get<&Row::value>},
      });
  if (layout.label_width > 0) {
    all.push_back(
        {text("label", "label read, of a category", layout.label_width), get<&Row::label>});
  }
  return all;
}

template <>
std::vector<Field<ReplayRow>> fields(const Layout& layout) {
  using Row = ReplayRow;
  return table<Row>(
      layout, {
                  {count("step", "moves made so far"), get<&Row::step>},
                  {text("attribute", "attribute", layout.attribute_width), get<&Row::attribute>},
                  {text("site", "site", layout.site_width), get<&Row::site>},
                  {real("truth", "value in the true world"), get<&Row::truth>},
                  {real("mean", "mean of the belief"), get<&Row::mean>},
                  {real("sd", "standard deviation of the belief, if it is real"), get<&Row::sd>},
              });
}

template <>
std::vector<Field<ErrorRow>> fields(const Layout& layout) {
  using Row = ErrorRow;
  return table<Row>(layout, {
                                {{"seed", "seed of the study", ColumnType::int64}, get<&Row::seed>},
                                {text("cause", "what went wrong", any_width), get<&Row::cause>},
                            });
}

}  // namespace sonde
