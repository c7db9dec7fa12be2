#include "sonde/sim/query/world_grader.h"

#include <algorithm>
#include <vector>

#include "sonde/sim/estimators/mutual_information.h"

namespace sonde {
namespace {

using Worlds = WorldGrader::Worlds;

template <class Value>
std::span<const Value> pick(std::span<const Value> values, Worlds worlds, Arena& arena) {
  const std::span<Value> picked = arena.take<Value>(worlds.size());
  std::ranges::transform(worlds, picked.begin(),
                         [&](std::uint32_t world) { return values[world]; });
  return picked;
}

Bits pick(Bits flags, Worlds worlds, Arena& arena) {
  const std::span<Word> picked = arena.take<Word>(words_for(worlds.size()));
  pack_bits(worlds.size(), picked, [&](std::size_t i) { return bit(flags, worlds[i]); });
  return picked;
}

template <class Value>
double coordinate(std::span<const Value> values, std::size_t world) {
  return values[world];
}

double coordinate(Bits flags, std::size_t world) { return bit(flags, world) ? 1 : 0; }

}  // namespace

WorldGrader::WorldGrader(const Query& query, const AnswerSample& all, Arena& arena) : all_(all) {
  if (query.spread == Spread::few) {
    by_count_.emplace(query.objective, coded_.emplace(all.answers, all.worlds, arena),
                      Cell(all.worlds), true);
  } else {
    by_density_ = make_sample_grader(query, all, arena);
  }
}

double WorldGrader::grade(Worlds worlds, Arena& arena) const {
  if (counted()) {
    std::vector<double> counts(coded_->range());
    for (const std::uint32_t world : worlds) {
      ++counts[coded_->codes()[world]];
    }
    return by_count_->grade(
        {.shares = shares_of(counts), .mass = static_cast<double>(worlds.size())});
  }
  const Arena::Scope scope(arena);
  const std::span<Column> parts = arena.copy(all_.answers);
  for (Column& part : parts) {
    part = std::visit([&](auto values) { return Column(pick(values, worlds, arena)); }, part);
  }
  return by_density_->grade({parts, worlds.size()}, arena);
}

double WorldGrader::information(Worlds worlds, Points readings, Arena& arena) const {
  const Arena::Scope scope(arena);
  return counted() ? ross_information(pick(coded_->codes(), worlds, arena), readings)
                   : ksg_information(points_of(all_.answers, worlds, arena), readings);
}

double WorldGrader::information(Worlds worlds, std::span<const std::uint32_t> codes,
                                Arena& arena) const {
  const Arena::Scope scope(arena);
  return ross_information(pick(codes, worlds, arena), points_of(all_.answers, worlds, arena));
}

Points points_of(std::span<const Column> columns, Worlds worlds, Arena& arena) {
  const std::span<double> coordinates = arena.take<double>(columns.size() * worlds.size());
  for (std::size_t axis = 0; axis < columns.size(); ++axis) {
    std::visit(
        [&](auto values) {
          for (std::size_t i = 0; i < worlds.size(); ++i) {
            coordinates[i * columns.size() + axis] = coordinate(values, worlds[i]);
          }
        },
        columns[axis]);
  }
  return {coordinates, columns.size()};
}

}  // namespace sonde
