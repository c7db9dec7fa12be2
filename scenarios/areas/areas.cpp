#include "sonde/scenarios/areas/areas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/scenarios/areas/outlines.h"
#include "sonde/scenarios/areas/region_scores.h"
#include "sonde/scenarios/areas/site_grid.h"
#include "sonde/scenarios/areas/starter.h"
#include "sonde/scenarios/areas/swirl.h"
#include "sonde/scenarios/survey/survey.h"
#include "sonde/sim/query/expression/compile.h"
#include "sonde/sim/query/make_query.h"

namespace sonde {
namespace {

std::vector<Option> area_options() {
  using enum OptionType;
  std::vector<Option> options{
      {.name = "grid",
       .type = numbers,
       .help = "in place of `sites`, a grid of them: [columns, rows]"},
      {.name = "spacing",
       .type = number,
       .help = "the distance between neighbouring sites of `grid`",
       .fallback = 1.0,
       .above = 0},
      {.name = "window",
       .type = number,
       .help = "regions are squares with this side, in metres for lon,lat",
       .above = 0},
      {.name = "stride",
       .type = number,
       .help = "the distance from one window to the next; left out, a window's side",
       .above = 0},
      {.name = "polygons", .type = file, .help = "regions as GeoJSON, in the sites' coordinates"},
      {.name = "group", .help = "a column of `sites` that names each one's region"},
      {.name = "pattern",
       .help = "a flag or number, as an expression over one region's sites; left out, the mean "
               "of the first attribute"},
      {.name = "above", .type = number, .help = "a pattern that is a number matches above this"},
      {.name = "confidence",
       .type = number,
       .help = "a region is flagged once its chance of matching is above this",
       .fallback = 0.8,
       .least = 0.5,
       .most = 0.999}};
  for (Option& option : survey_scenario().options) {
    option.required = option.required && option.name != "sites";
    options.push_back(std::move(option));
  }
  return options;
}

/// The region's sites alone, with their offsets from its centre.
Domain window_domain(const Domain& whole, std::span<const Site> sites) {
  const auto own = [&]<class T>(const std::vector<T>& all) {
    std::vector<T> kept;
    for (const Site site : all.empty() ? sites.first(0) : sites) {
      kept.push_back(all[index(site)]);
    }
    return kept;
  };
  Domain window{.positions = own(whole.positions),
                .areas = own(whole.areas),
                .attributes = whole.attributes,
                .traits = whole.traits};
  for (const Site site : sites) {
    window.sites.add(whole.sites[index(site)]);
  }
  for (const auto& [name, axis] : {std::pair("dx", &Point::x), std::pair("dy", &Point::y)}) {
    double centre = 0;
    for (const Point& position : window.positions) {
      centre += position.*axis / static_cast<double>(sites.size());
    }
    std::vector<double> offsets(sites.size());
    std::ranges::transform(window.positions, offsets.begin(),
                           [&](const Point& position) { return position.*axis - centre; });
    window.columns.push_back({.name = name, .values = std::move(offsets)});
  }
  for (const KnownColumn& column : whole.columns) {
    if (column.name != "dx" && column.name != "dy") {
      window.columns.push_back({.name = column.name, .stray_cell = column.stray_cell});
      std::visit([&](const auto& all) { window.columns.back().values = own(all); }, column.values);
    }
  }
  return window;
}

std::shared_ptr<const QueryFunction> pattern_over(const Domain& window, const Options& options,
                                                  std::span<const PatternFunction> offered) {
  std::vector<ScenarioFunction> functions;
  for (const PatternFunction& function : offered) {
    functions.push_back({function.signature, std::bind_front(function.bind, std::cref(window))});
  }
  const std::string text = options.has("pattern")
                               ? options.text("pattern")
                               : fmt::format("mean({})", query_for({&window.attributes[0], 1}));
  auto pattern = compile_expression(text, {window, functions}, options.where("pattern"));
  const AnswerType::Kind kind = pattern->type().kind;
  if (pattern->uses_visited() ||
      (kind != AnswerType::Kind::boolean && kind != AnswerType::Kind::number)) {
    options.fail("pattern",
                 "a pattern is one flag or number for a whole region, such as mean(x) or "
                 "max(x) > 2, and does not use 'visited'");
  }
  if (kind == AnswerType::Kind::number && !options.has("above")) {
    options.fail("pattern", "the pattern is a number, so 'above' must say when it matches");
  }
  return pattern;
}

/// Patterns are compiled before there is a model, so the sensors settle each attribute's type.
std::shared_ptr<const Domain> with_types(Domain domain) {
  for (AttributeTraits& traits : domain.traits) {
    traits.type = traits.type.value_or(ValueType::real);
    traits.flipped = false;
  }
  return std::make_shared<Domain>(std::move(domain));
}

Scenario make_areas(std::span<const PatternFunction> functions, const Options& options) {
  if (options.has("grid") == options.has("sites")) {
    options.fail("grid", "give the sites by one of 'grid' and 'sites'");
  }
  Scenario scenario = options.has("grid") ? site_grid(options) : survey_scenario().make(options);
  scenario.domain = with_types(*scenario.domain);
  Outlines outlines =
      read_outlines(options, scenario, options.has("grid") ? options.number("spacing") : 0);
  for (RegionSet::Member& region : outlines.regions) {
    region.pattern =
        pattern_over(window_domain(*scenario.domain, region.sites), options, functions);
  }
  score_regions(std::make_shared<RegionSet>(
                    RegionSet{.members = std::move(outlines.regions),
                              .above = options.has("above") ? options.number("above") : 0,
                              .confidence = options.number("confidence")}),
                scenario);
  if (!outlines.shapes.empty()) {
    scenario.map = map_of(scenario);
    for (Shape& shape : outlines.shapes) {
      for (std::vector<Point>& ring : shape.parts) {
        ring.push_back(ring.front());
      }
    }
    scenario.map->layers.push_back(
        {.name = "regions", .kind = Layer::Kind::lines, .shapes = std::move(outlines.shapes)});
  }
  scenario.default_query = Value::Map{{"of", "found()"}, {"rank_by", "recall"}};
  scenario.specialists = {"area-search", "pattern-search"};
  return scenario;
}

Scenario make_vortex(const Options& options) {
  Scenario scenario = make_areas({{swirl_function()}}, options);
  Value::List flow;
  for (const std::string& name : scenario.domain->attributes.all()) {
    flow.emplace_back(Value::Map{
        {"name", name}, {"mean", 0}, {"sd", 1}, {"length", options.number("window") * 5 / 11}});
  }
  scenario.default_model =
      Value::Map{{"kind", "acygp"}, {"other_edges", false}, {"attribute", std::move(flow)}};
  return scenario;
}

}  // namespace

ScenarioKind areas_scenario(std::vector<PatternFunction> functions) {
  functions.push_back(swirl_function());
  return {.name = "areas",
          .help = "find the regions that match a pattern, by reading single sites",
          .options = area_options(),
          .functions = region_signatures(),
          .starter = std::string(areas_starter),
          .make = std::bind_front(make_areas, std::move(functions))};
}

ScenarioKind vortex_scenario() {
  const auto sensor = [](const char* name) {
    return Value(Value::Map{{"attribute", name}, {"noise", 0.1}});
  };
  const Value usual = Value::Map{{"grid", Value::List{31, 31}},
                                 {"window", 11.0},
                                 {"stride", 2.0},
                                 {"pattern", R"(abs(swirl("u", "v")))"},
                                 {"above", 0.5},
                                 {"confidence", 0.7},
                                 {"moves", 60},
                                 {"sensor", Value::List{sensor("u"), sensor("v")}}};
  std::vector<Option> options = area_options();
  for (Option& option : options) {
    if (const Value* value = usual.find(option.name)) {
      option.fallback = *value;
      option.required = false;
    }
  }
  return {.name = "vortex",
          .help = "find the windows of a flow that hold a vortex",
          .options = std::move(options),
          .functions = region_signatures(),
          .starter = std::string(vortex_starter),
          .make = make_vortex};
}

}  // namespace sonde
