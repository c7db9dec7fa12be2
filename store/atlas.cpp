#include "sonde/store/atlas.h"

#include <algorithm>
#include <stdexcept>

#include "sonde/store/column_cursor.h"
#include "sonde/store/hdf5/atlas_tables.h"

namespace sonde {
namespace {

/// A table of the maps, whose numbers refer to things read before it.
class MapTable {
 public:
  static std::string path_of(const std::string& name) { return hdf5::maps_group + ("/" + name); }

  MapTable(const ResultsReader& results, const std::string& name)
      : table_(results.table(path_of(name))), map_(table_, "map"), layer_(table_, "layer") {}

  [[nodiscard]] const TableReader& reader() const { return table_; }
  [[nodiscard]] std::uint64_t rows() const { return table_.rows(); }

  template <class T>
  T& at(std::vector<T>& things, std::int64_t index) const {
    if (index < 0 || index >= std::ssize(things)) {
      table_.fail("it refers to something that is not there");
    }
    return things[index];
  }

  /// As at(), but the next index adds a thing.
  template <class T>
  T& at_or_next(std::vector<T>& things, std::int64_t index) const {
    return index == std::ssize(things) ? things.emplace_back() : at(things, index);
  }

  StoredMap& stored(Atlas& atlas, std::uint64_t row) { return at(atlas.maps, map_[row]); }
  Layer& layer(Atlas& atlas, std::uint64_t row) {
    return at(stored(atlas, row).map.layers, layer_[row]);
  }

 private:
  TableReader table_;
  ColumnCursor<Integers> map_;
  ColumnCursor<Integers> layer_;
};

void read_cases(const MapTable& table, Atlas& atlas) {
  ColumnCursor<Integers> map(table.reader(), "map");
  ColumnCursor<Integers> geographic(table.reader(), "geographic");
  for (std::uint64_t row = 0; row < table.rows(); ++row) {
    table.at_or_next(atlas.maps, map[row]).geographic = geographic[row] != 0;
    atlas.map_of_case.push_back(map[row]);
  }
}

void read_layers(MapTable table, Atlas& atlas) {
  ColumnCursor<Texts> name(table.reader(), "name");
  ColumnCursor<Texts> kind(table.reader(), "kind");
  ColumnCursor<Integers> landmark(table.reader(), "landmark");
  ColumnCursor<Integers> columns(table.reader(), "columns");
  PointCursor corner(table.reader(), "corner_");
  PointCursor step(table.reader(), "step_");
  for (std::uint64_t row = 0; row < table.rows(); ++row) {
    const auto* found = std::ranges::find(Layer::kind_names, kind[row]);
    if (found == Layer::kind_names.end()) {
      table.reader().fail("it has a layer of an unknown kind");
    }
    table.stored(atlas, row)
        .map.layers.push_back({.name = name[row],
                               .kind = static_cast<Layer::Kind>(found - Layer::kind_names.begin()),
                               .raster = {.corner = corner[row],
                                          .step = step[row],
                                          .columns = static_cast<std::size_t>(columns[row])},
                               .landmark = landmark[row] != 0});
  }
}

void read_shapes(MapTable table, Atlas& atlas) {
  ColumnCursor<Texts> label(table.reader(), "label");
  for (std::uint64_t row = 0; row < table.rows(); ++row) {
    table.layer(atlas, row).shapes.push_back({.label = label[row]});
  }
}

void read_vertices(MapTable table, Atlas& atlas) {
  ColumnCursor<Integers> shape(table.reader(), "shape");
  ColumnCursor<Integers> part(table.reader(), "part");
  PointCursor point(table.reader());
  for (std::uint64_t row = 0; row < table.rows(); ++row) {
    Shape& its_shape = table.at(table.layer(atlas, row).shapes, shape[row]);
    table.at_or_next(its_shape.parts, part[row]).push_back(point[row]);
  }
}

void read_cells(MapTable table, Atlas& atlas) {
  ColumnCursor<Doubles> value(table.reader(), "value");
  for (std::uint64_t row = 0; row < table.rows(); ++row) {
    table.layer(atlas, row).raster.values.push_back(static_cast<float>(value[row]));
  }
}

void read_sites(MapTable table, Atlas& atlas) {
  ColumnCursor<Texts> id(table.reader(), "site");
  ColumnCursor<Integers> layer(table.reader(), "layer");
  ColumnCursor<Integers> item(table.reader(), "item");
  for (std::uint64_t row = 0; row < table.rows(); ++row) {
    StoredMap& stored = table.stored(atlas, row);
    stored.site_ids.push_back(id[row]);
    stored.map.sites.emplace_back();
    if (layer[row] >= 0) {
      stored.map.sites.back() = {.layer = static_cast<std::size_t>(layer[row]),
                                 .index = static_cast<std::size_t>(item[row])};
    }
  }
}

void read_units(MapTable table, Atlas& atlas) {
  ColumnCursor<Texts> quantity(table.reader(), "quantity");
  ColumnCursor<Texts> unit(table.reader(), "unit");
  for (std::uint64_t row = 0; row < table.rows(); ++row) {
    table.stored(atlas, row).map.units.by_quantity[quantity[row]] = unit[row];
  }
}

}  // namespace

Atlas read_atlas(const ResultsReader& results) {
  Atlas atlas;
  const MapTable cases(results, "cases");
  read_cases(cases, atlas);
  read_layers({results, "layers"}, atlas);
  read_shapes({results, "shapes"}, atlas);
  read_vertices({results, "vertices"}, atlas);
  read_cells({results, "cells"}, atlas);
  read_sites({results, "sites"}, atlas);
  if (results.has_table(MapTable::path_of("units"))) {
    read_units({results, "units"}, atlas);
  }
  if (cases.rows() != 0 && cases.rows() != results.header().cases) {
    cases.reader().fail("it should have a row for each case");
  }
  try {
    std::ranges::for_each(atlas.maps, &Map::check, &StoredMap::map);
  } catch (const std::invalid_argument& error) {
    cases.reader().fail(error.what());
  }
  return atlas;
}

}  // namespace sonde
