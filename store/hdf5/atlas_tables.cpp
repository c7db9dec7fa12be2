#include "sonde/store/hdf5/atlas_tables.h"

#include <algorithm>
#include <initializer_list>

#include "sonde/store/hdf5/table_writer.h"

namespace sonde::hdf5 {
namespace {

/// A table that is written in one go.
class WholeTable {
 public:
  WholeTable(const Handle& group, const char* name, const std::vector<ColumnSpec>& columns)
      : writer_(created(group, name, columns), name, columns) {}

  void add(std::initializer_list<Datum> row) {
    for (std::size_t column = 0; const Datum& datum : row) {
      writer_.set(column++, datum);
    }
    writer_.end_row();
  }

  void flush() { writer_.flush(); }

 private:
  static const Handle& created(const Handle& group, const char* name,
                               std::span<const ColumnSpec> columns) {
    create_table(group, name, columns);
    return group;
  }

  TableWriter writer_;
};

Datum integer(std::size_t value) { return static_cast<std::int64_t>(value); }

ColumnSpec count(const char* name, const char* long_name) {
  return {name, long_name, ColumnType::int32};
}

ColumnSpec map_column() { return count("map", "map, from 0"); }
ColumnSpec layer_column() { return count("layer", "layer of the map, from 0"); }
ColumnSpec shape_column() { return count("shape", "shape of the layer, from 0"); }

/// Calls `visit(map's number, layer's number, layer)`.
void for_each_layer(const Atlas& atlas, const auto& visit) {
  for (std::size_t map = 0; map < atlas.maps.size(); ++map) {
    const std::vector<Layer>& layers = atlas.maps[map].map.layers;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      visit(integer(map), integer(layer), layers[layer]);
    }
  }
}

void write_cases(const Handle& group, const Atlas& atlas) {
  WholeTable table(group, "cases",
                   {count("case", "case of the sweep, from 0"), map_column(),
                    count("geographic", "1 if x,y are lon,lat")});
  for (std::size_t one = 0; const std::size_t map : atlas.map_of_case) {
    table.add({integer(one++), integer(map), integer(atlas.maps[map].geographic ? 1 : 0)});
  }
  table.flush();
}

void write_layers(const Handle& group, const Atlas& atlas) {
  WholeTable table(group, "layers",
                   {map_column(),
                    layer_column(),
                    {"name", "name of the layer", ColumnType::text},
                    {"kind", "points, lines, polygons or raster", ColumnType::text},
                    count("landmark", "1 if its points are drawn boldly"),
                    count("columns", "cells in a row of a raster"),
                    {"corner_x", "x of the outer corner of a raster's first cell"},
                    {"corner_y", "y of the outer corner of a raster's first cell"},
                    {"step_x", "from one column of a raster to the next"},
                    {"step_y", "from one row of a raster to the next"}});
  for_each_layer(atlas, [&](const Datum& map, const Datum& number, const Layer& layer) {
    const auto& [corner, step, columns, values] = layer.raster;
    table.add({map, number, layer.name, layer.kind_name(), integer(layer.landmark ? 1 : 0),
               integer(columns), corner.x, corner.y, step.x, step.y});
  });
  table.flush();
}

void write_shapes(const Handle& group, const Atlas& atlas) {
  ColumnSpec label{"label", "label of the shape", ColumnType::text, "1", 1};
  for_each_layer(atlas, [&](const Datum& /*map*/, const Datum& /*number*/, const Layer& layer) {
    for (const Shape& shape : layer.shapes) {
      label.width = std::max(label.width, shape.label.size());
    }
  });
  WholeTable shapes(group, "shapes", {map_column(), layer_column(), shape_column(), label});
  WholeTable vertices(group, "vertices",
                      {map_column(),
                       layer_column(),
                       shape_column(),
                       count("part", "part of the shape, from 0; later ones are a polygon's holes"),
                       {"x", "x or longitude"},
                       {"y", "y or latitude"}});
  for_each_layer(atlas, [&](const Datum& map, const Datum& number, const Layer& layer) {
    for (std::size_t at = 0; at < layer.shapes.size(); ++at) {
      const Shape& shape = layer.shapes[at];
      shapes.add({map, number, integer(at), shape.label});
      for (std::size_t part = 0; part < shape.parts.size(); ++part) {
        for (const Point point : shape.parts[part]) {
          vertices.add({map, number, integer(at), integer(part), point.x, point.y});
        }
      }
    }
  });
  shapes.flush();
  vertices.flush();
}

void write_cells(const Handle& group, const Atlas& atlas) {
  WholeTable table(group, "cells",
                   {map_column(), layer_column(), {"value", "value of a cell, row after row"}});
  for_each_layer(atlas, [&](const Datum& map, const Datum& number, const Layer& layer) {
    for (const float value : layer.raster.values) {
      table.add({map, number, double{value}});
    }
  });
  table.flush();
}

void write_sites(const Handle& group, const Atlas& atlas) {
  ColumnSpec id{"site", "id of the site", ColumnType::text, "1", 1};
  for (const StoredMap& stored : atlas.maps) {
    for (const std::string& text : stored.site_ids) {
      id.width = std::max(id.width, text.size());
    }
  }
  WholeTable table(group, "sites",
                   {map_column(), id, count("layer", "its layer, or -1 if it is not on the map"),
                    count("item", "its shape or cell in that layer")});
  const Datum nowhere = std::int64_t{-1};
  for (std::size_t map = 0; map < atlas.maps.size(); ++map) {
    const StoredMap& stored = atlas.maps[map];
    for (std::size_t site = 0; site < stored.site_ids.size(); ++site) {
      const std::optional<MapItem>& item = stored.map.sites[site];
      table.add({integer(map), stored.site_ids[site], item ? integer(item->layer) : nowhere,
                 item ? integer(item->index) : nowhere});
    }
  }
  table.flush();
}

void write_units(const Handle& group, const Atlas& atlas) {
  WholeTable table(group, "units",
                   {map_column(),
                    {"quantity", "an attribute, or x,y", ColumnType::text},
                    {"unit", "its unit", ColumnType::text}});
  for (std::size_t map = 0; map < atlas.maps.size(); ++map) {
    for (const auto& [quantity, unit] : atlas.maps[map].map.units.by_quantity) {
      table.add({integer(map), quantity, unit});
    }
  }
  table.flush();
}

}  // namespace

void write_atlas(const Handle& file, const Atlas& atlas) {
  const Handle group(H5Gcreate2, file, maps_group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  write_cases(group, atlas);
  write_layers(group, atlas);
  write_shapes(group, atlas);
  write_cells(group, atlas);
  write_sites(group, atlas);
  const auto states_units = [](const StoredMap& one) { return one.map.units != Units{}; };
  if (std::ranges::any_of(atlas.maps, states_units)) {
    write_units(group, atlas);
  }
}

}  // namespace sonde::hdf5
