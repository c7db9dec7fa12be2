#include "sonde/campaign/same_ground.h"

#include <algorithm>
#include <cmath>

namespace sonde {
namespace {

bool same(const std::string& a, const std::string& b) { return a == b; }
bool same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }
bool same(Point a, Point b) { return a.x == b.x && a.y == b.y; }
bool same(const Reading& a, const Reading& b) { return a.probe == b.probe && a.value == b.value; }
bool same(const KnownColumn& a, const KnownColumn& b);

bool same(const AttributeTraits& a, const AttributeTraits& b) {
  return a.type == b.type && a.noise == b.noise && a.flipped == b.flipped && a.whole == b.whole &&
         a.never_negative == b.never_negative && a.labels == b.labels;
}

bool same(const Names& a, const Names& b) {
  const auto same_thing = [&](const std::string& alias) { return a.find(alias) == b.find(alias); };
  return a.noun() == b.noun() && std::ranges::equal(a.all(), b.all()) &&
         std::ranges::equal(a.aliases(), b.aliases()) &&
         std::ranges::all_of(a.aliases(), same_thing);
}

template <class T>
bool same(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(a, b, [](const T& one, const T& other) { return same(one, other); });
}

bool same(const KnownColumn& a, const KnownColumn& b) {
  const auto same_values = [&]<class Values>(const Values& values) {
    return std::holds_alternative<Values>(b.values) && same(values, std::get<Values>(b.values));
  };
  return a.name == b.name && std::visit(same_values, a.values);
}

bool same(const Domain& a, const Domain& b) {
  // Unpacked, so that this stops compiling if a domain gains a part.
  const auto& [sites, positions, areas, columns, edges, attributes, traits, parameters] = a;
  return same(sites, b.sites) && same(positions, b.positions) && same(areas, b.areas) &&
         same(columns, b.columns) && edges == b.edges && same(attributes, b.attributes) &&
         same(traits, b.traits) && parameters == b.parameters;
}

}  // namespace

bool same_columns_and_edges(const Domain& a, const Domain& b) {
  return same(a.columns, b.columns) && a.edges == b.edges;
}

bool same_ground(const Scenario& a, const Scenario& b) {
  return same(*a.domain, *b.domain) && same(a.known, b.known);
}

}  // namespace sonde
