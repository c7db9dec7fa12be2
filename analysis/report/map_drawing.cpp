#include "sonde/analysis/report/map_drawing.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "sonde/analysis/report/map_shades.h"
#include "sonde/analysis/summary.h"

namespace sonde {
namespace {

// Of one layer. A panel has no more pixels than these can use.
constexpr std::size_t most_shapes = 4000;
constexpr std::size_t most_vertices = 30'000;
constexpr std::size_t most_cells_across = 256;

constexpr std::size_t most_labels = 60;
constexpr std::size_t most_bytes = 600'000;

/// The least stride that leaves at most `most` of `count`.
std::size_t stride_for(std::size_t count, std::size_t most) {
  return std::max<std::size_t>((count + most - 1) / most, 1);
}

std::size_t count_vertices(const Layer& layer) {
  std::size_t count = 0;
  for (const Shape& shape : layer.shapes) {
    for (const std::vector<Point>& part : shape.parts) {
      count += part.size();
    }
  }
  return count;
}

/// The middle one of each run of `count` cells, in the order in which the page meets them.
std::vector<std::size_t> sampled(std::size_t count, bool backwards) {
  const std::size_t kept = std::min(count, most_cells_across);
  std::vector<std::size_t> indices(kept);
  for (std::size_t i = 0; i < kept; ++i) {
    indices[backwards ? kept - 1 - i : i] = (2 * i + 1) * count / (2 * kept);
  }
  return indices;
}

/// The edges of the cells "8-15", or of the cell "8", if they are among `count`.
std::optional<std::array<double, 2>> edges_of_cells(std::string_view range, std::size_t count) {
  const auto number = [count](std::string_view text) {
    std::size_t value = count;
    const char* end = text.data() + text.size();
    return std::from_chars(text.data(), end, value).ptr == end ? value : count;
  };
  const std::size_t dash = range.find('-');
  const std::size_t first = number(range.substr(0, dash));
  const std::size_t last = dash == std::string_view::npos ? first : number(range.substr(dash + 1));
  if (first > last || last >= count) {
    return std::nullopt;
  }
  return std::array{static_cast<double>(first), static_cast<double>(last + 1)};
}

}  // namespace

MapDrawing::MapDrawing(const StoredMap& stored)
    : frame_(stored), data_(frame_.describe()), units_(stored.map.units) {
  const Map& map = stored.map;
  std::vector<std::vector<std::optional<std::size_t>>> sites(map.layers.size());
  for (std::size_t site = 0; site < map.sites.size(); ++site) {
    if (const std::optional<MapItem> item = map.sites[site]) {
      sites[item->layer].resize(map.layers[item->layer].size());
      sites[item->layer][item->index] = site;
      centres_.emplace(stored.site_ids[site], map.centre(*item));
    }
  }
  Value::List layers;
  for (std::size_t at = 0; at < map.layers.size(); ++at) {
    const Layer& layer = map.layers[at];
    Value data = Value::Map{{"name", layer.name},
                            {"kind", std::string(layer.kind_name())},
                            {"landmark", layer.landmark}};
    const std::vector<std::size_t> kept = layer.kind == Layer::Kind::raster
                                              ? draw_raster(layer.raster, data)
                                              : draw_shapes(layer, data);
    if (!sites[at].empty()) {
      data.set("first", std::int64_t{std::ssize(slots_)});
      for (const std::size_t item : kept) {
        slots_.push_back(sites[at][item]);
      }
    }
    if (!kept.empty()) {
      layers.push_back(std::move(data));
    }
  }
  if (const auto first = map.sites.empty() ? std::nullopt : map.sites.front()) {
    grid_ = map.layers[first->layer].raster;
  }
  data_.set("layers", std::move(layers));
}

std::optional<Point> MapDrawing::centre_of(const std::string& site) const {
  const auto found = centres_.find(site);
  return found == centres_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::array<Point, 2>> MapDrawing::block_of(const std::string& site) const {
  const std::size_t colon = site.find(':');
  const auto columns = edges_of_cells(site.substr(0, colon), grid_.columns);
  const auto rows =
      edges_of_cells(colon == std::string::npos ? "0" : site.substr(colon + 1), grid_.rows());
  if (!columns || !rows) {
    return std::nullopt;
  }
  const auto corner = [&](std::size_t end) {
    return Point{grid_.corner.x + columns->at(end) * grid_.step.x,
                 grid_.corner.y + rows->at(end) * grid_.step.y};
  };
  return std::array{corner(0), corner(1)};
}

std::vector<std::size_t> MapDrawing::draw_shapes(const Layer& layer, Value& data) {
  const std::size_t stride = stride_for(layer.shapes.size(), most_shapes);
  const std::size_t vertex_stride = stride_for(count_vertices(layer) / stride, most_vertices);
  std::vector<std::size_t> kept;
  Value::List shapes;
  Value::List labels;
  for (std::size_t at = 0; at < layer.shapes.size(); at += stride) {
    Value::List parts;
    for (const std::vector<Point>& part : layer.shapes[at].parts) {
      const std::size_t step = std::min(vertex_stride, stride_for(part.size(), 4));
      Value::List vertices;
      for (std::size_t vertex = 0; vertex + 1 < part.size(); vertex += step) {
        vertices.emplace_back(frame_.pair(part[vertex]));
      }
      vertices.emplace_back(frame_.pair(part.back()));
      bytes_ += 4 + 12 * vertices.size();
      parts.emplace_back(std::move(vertices));
    }
    kept.push_back(at);
    shapes.emplace_back(std::move(parts));
    if (layer.shapes.size() <= most_labels) {
      labels.emplace_back(layer.shapes[at].label);
    }
  }
  data.set("shapes", std::move(shapes));
  data.set("labels", std::move(labels));
  data.set("stride", static_cast<std::int64_t>(stride));
  return kept;
}

std::vector<std::size_t> MapDrawing::draw_raster(const Raster& raster, Value& data) {
  const std::vector<std::size_t> columns = sampled(raster.columns, raster.step.x < 0);
  std::vector<std::size_t> kept;
  Shades shades;
  for (const std::size_t row : sampled(raster.rows(), raster.step.y > 0)) {
    for (const std::size_t column : columns) {
      kept.push_back(row * raster.columns + column);
      shades.include(raster.values[kept.back()]);
    }
  }
  std::string cells;
  for (const std::size_t cell : kept) {
    cells += shades.letter(raster.values[cell]);
  }
  bytes_ += cells.size();
  data.set("corners", Value::List{frame_.pair(raster.corner), frame_.pair(raster.far_corner())});
  data.set("columns", std::int64_t{std::ssize(columns)});
  data.set("cells", std::move(cells));
  data.set("range", shades.range());
  return kept;
}

MapDrawings::MapDrawings(const ResultsReader& results)
    : planners_(results.header().planners.begin(), results.header().planners.end()) {
  const Atlas atlas = read_atlas(results);
  std::vector<std::optional<std::size_t>> drawing_of_map(atlas.maps.size());
  std::size_t bytes = 0;
  for (std::size_t stored = 0; stored < atlas.maps.size() && bytes < most_bytes; ++stored) {
    if (std::ranges::any_of(atlas.maps[stored].map.layers, &Layer::size)) {
      drawing_of_map[stored] = drawings_.size();
      bytes += drawings_.emplace_back(atlas.maps[stored]).bytes();
    }
  }
  for (const std::size_t stored : atlas.map_of_case) {
    site_counts_.push_back(atlas.maps[stored].site_ids.size());
    const CaseSummary settings{.settings = results.header().settings(cases_.size())};
    Value& one = cases_.emplace_back(Value::Map{{"name", settings.label()}});
    if (const auto drawing = drawing_of_case_.emplace_back(drawing_of_map[stored])) {
      one.set("map", static_cast<std::int64_t>(*drawing));
    }
  }
}

const MapDrawing* MapDrawings::of_case(std::size_t case_index) const {
  return case_index < drawing_of_case_.size() && drawing_of_case_[case_index]
             ? &drawings_[*drawing_of_case_[case_index]]
             : nullptr;
}

Value MapDrawings::data() const {
  Value::List maps;
  for (const MapDrawing& drawing : drawings_) {
    maps.push_back(drawing.data());
  }
  return Value::Map{{"maps", std::move(maps)}, {"cases", cases_}, {"planners", planners_}};
}

}  // namespace sonde
