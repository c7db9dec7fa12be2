#include "sonde/scenarios/sources/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "sonde/core/geodata/geodata.h"
#include "sonde/scenarios/common/node_vehicle.h"
#include "sonde/scenarios/common/vehicle_options.h"
#include "sonde/scenarios/sources/scene.h"
#include "sonde/scenarios/sources/source_gauges.h"
#include "sonde/sim/mission/truth.h"
#include "sonde/sim/world/one_world.h"

namespace sonde {
namespace {

constexpr const char* sources_starter =
    R"toml(# How few measurements find one source in a field, if a wider view gives a fainter signal?
# Run it with: sonde run THIS_FILE

trials = 100
seed = 1

[scenario]
kind = "sources"
width = 8
height = 8    # Leave it out for a line.
sources = 1   # With more, leave out [query]: the score is then how many have been visited.
strength = 6  # A region of w cells shows strength / sqrt(w) for each source in it,
noise = 1     # with this much noise.
moves = 60
# raster = "scene.tif"  # Real signals, in place of width, height, sources and strength.
# threshold = 3         # Its cells at or above this are the sources.

[query]
until = 0.95  # Stop when one cell is this likely to be the source.

[[planner]]
kind = "region-index"  # The region whose reading tells most.

[[planner]]
kind = "cass"          # Halves the field, by a fixed schedule.

[[planner]]
kind = "point-sensing"

[[planner]]
kind = "compressive"   # Random weights over all cells, which no camera could take.
)toml";

/// "12" and "8-15" on a line, and "12:3" and "8-15:0-3" on a grid.
std::string box_id(const SensedBox& box, const Raster& scene) {
  const auto range = [](std::uint32_t first, std::uint32_t count) {
    return count == 1 ? fmt::format("{}", first) : fmt::format("{}-{}", first, first + count - 1);
  };
  return range(box.column, box.width) + (scene.rows() == 1 ? "" : ":" + range(box.row, box.height));
}

/// Over a line, a wider view is from higher up.
Point viewpoint(const SensedBox& box, const Raster& scene) {
  const double climb = scene.rows() == 1 ? std::log2(box.width) * scene.step.x *
                                               static_cast<double>(scene.columns) / 32
                                         : 0;
  return {scene.corner.x + (box.column + box.width / 2.0) * scene.step.x,
          scene.corner.y + (box.row + box.height / 2.0) * scene.step.y + climb};
}

Domain region_domain(std::span<const SensedBox> boxes, const Raster& scene, Noise noise) {
  Domain domain{.sites = Names("region")};
  for (const SensedBox& box : boxes) {
    domain.sites.add(box_id(box, scene));
    domain.positions.push_back(viewpoint(box, scene));
  }
  const auto add_column = [&](const char* name, const auto& of) {
    std::vector<double> values(boxes.size());
    std::ranges::transform(boxes, values.begin(), of);
    domain.columns.push_back({.name = name, .values = std::move(values)});
  };
  add_column("cell", [&](const SensedBox& box) {
    return box.cells() == 1 && !std::isnan(scene.values[box.row * scene.columns + box.column]);
  });
  add_column("column", std::mem_fn(&SensedBox::column));
  add_column("row", std::mem_fn(&SensedBox::row));
  add_column("width", std::mem_fn(&SensedBox::width));
  add_column("height", std::mem_fn(&SensedBox::height));
  domain.add_attribute("signal", {.type = ValueType::real, .noise = noise});
  return domain;
}

/// Cells with no data add nothing.
StoredBank sensed_world(std::span<const SensedBox> boxes, const Raster& scene) {
  const std::size_t stride = scene.columns + 1;
  std::vector<double> sums(stride * (scene.rows() + 1));  // Of the cells before both coordinates.
  for (std::size_t cell = 0; cell < scene.values.size(); ++cell) {
    const std::size_t at = cell / scene.columns * stride + cell % scene.columns;
    const double value = std::isnan(scene.values[cell]) ? 0 : scene.values[cell];
    sums[at + stride + 1] = value + sums[at + 1] + sums[at + stride] - sums[at];
  }
  StoredBank world(1, {ValueType::real}, boxes.size());
  for (std::uint32_t site = 0; const SensedBox& box : boxes) {
    const std::size_t near = box.row * stride + box.column;
    const std::size_t far = near + box.height * stride;
    const double sum = sums[far + box.width] - sums[far] - sums[near + box.width] + sums[near];
    const bool exact = box.cells() == 1 && !std::isnan(scene.values[site]);
    const float signal = exact ? scene.values[site] : static_cast<float>(sum * box.gain());
    world.writable_reals(Attribute{}, Site{site++}).front() = signal;
  }
  return world;
}

/// The mean of the cells that are not sources. A wide region adds it up, and it then hides them.
/// It is taken for 0 unless the whole raster would show half as much of it as of a faint source.
float background_of(const Raster& scene, float threshold) {
  double sum = 0;
  double cells = 0;
  for (const float value : scene.values) {
    sum += value < threshold ? value : 0;
    cells += value < threshold ? 1 : 0;
  }
  return std::abs(sum) > std::sqrt(cells) * threshold / 2 ? static_cast<float>(sum / cells) : 0;
}

/// Takes the background from the scene, and returns the threshold that goes with what is left.
float level(Raster& scene, float threshold) {
  const float background = background_of(scene, threshold);
  for (float& value : scene.values) {
    value -= background;
  }
  return threshold - background;
}

/// What the model takes for granted, unless the study has its own.
struct AssumedSources {
  std::int64_t count = 1;
  double strength = 16;
};

AssumedSources sources_in(const Raster& scene, float threshold, const Options& options) {
  std::vector<float> bright;
  std::ranges::copy_if(scene.values, std::back_inserter(bright),
                       [&](float value) { return value >= threshold; });
  if (bright.empty() || (bright.size() > 100 && !options.has("sources"))) {
    options.fail("threshold", fmt::format("{} cells of the raster are at or above it, and there "
                                          "must be from 1 to 100 sources",
                                          bright.size()));
  }
  const double mean =
      std::accumulate(bright.begin(), bright.end(), 0.0) / static_cast<double>(bright.size());
  // A source of under half the strength that the model assumes looks like none at all.
  return {std::ssize(bright), std::min(mean, 1.5 * std::ranges::min(bright))};
}

Map scene_map(const Raster& scene, std::size_t sites) {
  Map map{.layers = {{.name = "cells", .kind = Layer::Kind::raster, .raster = scene}}};
  map.sites.resize(sites);
  for (std::size_t cell = 0; cell < scene.values.size(); ++cell) {
    map.sites[cell] = MapItem{.index = cell};
  }
  return map;
}

void add_source_defaults(Scenario& scenario, AssumedSources assumed, float threshold,
                         const Options& options) {
  const std::int64_t count = options.has("sources") ? options.integer("sources") : assumed.count;
  const double strength = options.has("strength") ? options.number("strength") : assumed.strength;
  scenario.default_model =
      Value::Map{{"kind", "sources"}, {"count", count}, {"strength", strength}};
  if (count == 1) {
    scenario.default_query =
        Value::Map{{"of", "argmax(signal where cell)"}, {"objective", "probability"}, {"top", 1}};
  } else if (options.has("threshold")) {
    // Clutter is no source, and the model's sources must count.
    const double least = std::min(threshold, static_cast<float>(strength));
    scenario.default_query =
        Value::Map{{"of", fmt::format("count(cell and visited and signal >= {})", least)}};
  } else {
    scenario.default_query = Value::Map{{"of", "count(cell and visited and signal > 0)"}};
  }
  // The score is only what the model believes, and gives nothing for a source that is not visited.
  if (count > 1 || options.has("raster")) {
    scenario.default_query.set("rank_by", "recall");
  }
  scenario.specialists = {"region-index"};
}

Scenario make_sources(const Options& options) {
  Raster scene = read_scene(options);
  if (scene.values.size() < 2) {
    options.fail("width", "a search needs at least two cells");
  }
  const std::vector<SensedBox> boxes = sensed_boxes(scene, options);
  const Noise noise{.sd = options.number("noise")};
  const auto domain = std::make_shared<const Domain>(region_domain(boxes, scene, noise));
  const bool real = options.has("raster");
  const float threshold = real ? level(scene, static_cast<float>(options.number("threshold")))
                               : std::numeric_limits<float>::min();
  Scenario scenario{
      .domain = domain,
      .coordinates = domain->positions,
      .map = scene_map(scene, boxes.size()),
      .vehicle = std::make_shared<NodeVehicle>(boxes.size(), 1, noise),
      .start = {.place = Place{static_cast<std::uint32_t>(boxes.size() - 1)},
                .moves_left = static_cast<std::uint32_t>(options.integer("moves"))},
      .gauges = [threshold](const Problem& problem) { return source_gauges(problem, threshold); },
      .aimable_sites = scene.values.size()};
  for (const std::string& id : domain->sites.all()) {
    scenario.places.add(id);
  }
  add_source_defaults(scenario, real ? sources_in(scene, threshold, options) : AssumedSources{},
                      threshold, options);
  if (real) {
    scenario.default_truth = [world = sensed_world(boxes, scene)](const auto& of_model) {
      return Truth{.worlds = one_world(world, of_model)};
    };
  }
  return scenario;
}

std::vector<Option> sources_options() {
  const auto whole = [](const char* name, const char* help, double most) {
    return Option{
        .name = name, .type = OptionType::integer, .help = help, .least = 1, .most = most};
  };
  const auto positive = [](const char* name, const char* help) {
    return Option{.name = name, .type = OptionType::number, .help = help, .above = 0, .most = 1e12};
  };
  std::vector<Option> options{
      whole("width", "cells in a row", most_scene_cells),
      whole("height", "rows of cells; left out, 1", most_scene_cells),
      {.name = "raster",
       .type = OptionType::file,
       .help = "each cell's true signal, over an even background: GeoTIFF, netCDF or ESRI ASCII"},
      positive("threshold", "the raster's cells at or above this are sources"),
      whole("sources",
            "how many sources the default model assumes; left out, 1 or as many as the raster has",
            100),
      positive("strength",
               "the signal in a source's own cell, in the default model; left out, 16 or as the "
               "raster suggests"),
      {.name = "noise",
       .type = OptionType::number,
       .help = "standard deviation of a reading's error",
       .fallback = 1.0,
       .least = 1e-12,
       .most = 1e12},
      whole("overlap",
            "regions start at least this often along their own side; left out, at every cell of "
            "a line, and twice on a grid",
            most_scene_cells),
      moves_option()};
  options.back().fallback = 100;
  std::ranges::copy_if(geodata_options(), std::back_inserter(options), [](const Option& option) {
    return option.name == "no_data" || option.name == "variable" || option.name == "band";
  });
  return options;
}

}  // namespace

ScenarioKind sources_scenario() {
  return {.name = "sources",
          .help = "find a few sources on a line, grid or raster, by sensing regions of any size",
          .options = sources_options(),
          .starter = sources_starter,
          .make = make_sources};
}

}  // namespace sonde
