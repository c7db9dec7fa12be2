#include "sonde/store/hdf5/header_attributes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <set>

#include "sonde/store/hdf5/attributes.h"

namespace sonde::hdf5 {
namespace {

/// Names the root attributes, for both writing and reading.
void for_each_attribute(auto& header, auto visit) {
  visit("format_version", header.format);
  visit("sonde_version", header.version);
  visit("host", header.host);
  visit("cpu", header.cpu);
  visit("levels", header.levels);
  visit("study", header.study);
  visit("seed", header.seed);
  visit("planned_trials", header.planned_trials);
  visit("planners", header.planners);
  visit("cases", header.cases);
  visit("sweep_keys", header.sweep_keys);
  visit("sweep_values", header.sweep_values);
  visit("score_least", header.score_least);
  visit("score_most", header.score_most);
  visit("share_gauges", header.share_gauges);
  visit("input_names", header.input_names);
  visit("input_sha256", header.input_sha256);
}

// Each member of the aims and of the risk terms is an attribute, with a value for each case.
constexpr auto aim_members = [](auto visit) {
  visit("query_of", &Aim::of);
  visit("objective", &Aim::objective);
  visit("best_share", &Aim::best_share);
  visit("until", &Aim::until);
  visit("minimise", &Aim::minimise);
  visit("miss_cost", &Aim::miss_cost);
  visit("rank_by", &Aim::rank_by);
};
constexpr auto risk_members = [](auto visit) {
  visit("risk_bound", [](auto& terms) -> auto& { return terms.bound.text; });
  visit("risk_rule", &RiskTerms::rule);
  visit("risk_relax", &RiskTerms::relax);
  visit("risk_assumptions", &RiskTerms::assumptions);
  visit("truth_differs", &RiskTerms::truth_differs);
};

// An absent number is stored as NaN.
template <class T>
T to_stored(const T& value) {
  return value;
}
double to_stored(const std::optional<double>& value) {
  return value.value_or(std::numeric_limits<double>::quiet_NaN());
}

template <class T>
void from_stored(const T& stored, T& value) {
  value = stored;
}
void from_stored(double stored, std::optional<double>& value) {
  value = std::isnan(stored) ? std::nullopt : std::optional(stored);
}

template <class Item, class Member>
using StoredValues = std::vector<decltype(to_stored(std::invoke(Member{}, std::declval<Item&>())))>;

template <class Item>
void write_by_case(const Handle& file, const std::vector<Item>& items, auto members) {
  members([&]<class Member>(const char* name, Member member) {
    StoredValues<Item, Member> values;
    for (const Item& item : items) {
      values.push_back(to_stored(std::invoke(member, item)));
    }
    write_attribute(file, name, values);
  });
}

template <class Item>
void read_by_case(const Handle& file, std::vector<Item>& items, auto members) {
  members([&]<class Member>(const char* name, Member member) {
    StoredValues<Item, Member> values;
    read_attribute(file, name, values);
    items.resize(std::max(items.size(), values.size()));
    for (std::size_t index = 0; index < values.size(); ++index) {
      from_stored(values[index], std::invoke(member, items[index]));
    }
  });
}

/// The knots of all the cases' bounds, as three equally long attributes.
struct Knots {
  std::vector<double> cases;
  std::vector<double> rewards;
  std::vector<double> chances;

  void for_each_attribute(auto visit) {
    visit("risk_knot_case", cases);
    visit("risk_knot_reward", rewards);
    visit("risk_knot_chance", chances);
  }
};

void write_knots(const Handle& file, const std::vector<RiskTerms>& risks) {
  Knots knots;
  for (std::size_t index = 0; index < risks.size(); ++index) {
    std::ranges::copy(risks[index].bound.rewards, std::back_inserter(knots.rewards));
    std::ranges::copy(risks[index].bound.chances, std::back_inserter(knots.chances));
    knots.cases.resize(knots.rewards.size(), static_cast<double>(index));
  }
  knots.for_each_attribute(
      [&](const char* name, const auto& values) { write_attribute(file, name, values); });
}

void read_knots(const Handle& file, std::vector<RiskTerms>& risks) {
  Knots knots;
  knots.for_each_attribute(
      [&](const char* name, auto& values) { read_attribute(file, name, values); });
  const auto is_case = [&](double at) { return at >= 0 && at < static_cast<double>(risks.size()); };
  if (knots.rewards.size() != knots.cases.size() || knots.chances.size() != knots.cases.size() ||
      !std::ranges::all_of(knots.cases, is_case)) {
    throw Error("the knots of its risk bounds are damaged");
  }
  for (std::size_t knot = 0; knot < knots.cases.size(); ++knot) {
    RiskBound& bound = risks[static_cast<std::size_t>(knots.cases[knot])].bound;
    bound.rewards.push_back(knots.rewards[knot]);
    bound.chances.push_back(knots.chances[knot]);
  }
}

}  // namespace

void write_header(const Handle& file, const Header& header) {
  for_each_attribute(
      header, [&](const char* name, const auto& value) { write_attribute(file, name, value); });
  write_by_case(file, header.aims, aim_members);
  write_by_case(file, header.risks, risk_members);
  write_knots(file, header.risks);
  if (const std::optional<double>& precision = header.precision) {
    write_attribute(file, "precision", std::span(&*precision, 1));
  }
  if (header.shard) {
    write_attribute(file, "shard", header.shard->number);
    write_attribute(file, "shards", header.shard->count);
  }
}

void erase_shard(const Handle& file) {
  call(H5Adelete, file.id(), "shard");
  call(H5Adelete, file.id(), "shards");
}

void add_levels(const Handle& file, const std::vector<std::string>& levels) {
  std::vector<std::string> stored;
  read_attribute(file, "levels", stored);
  std::set<std::string> all(stored.begin(), stored.end());
  all.insert(levels.begin(), levels.end());
  if (!std::ranges::equal(all, stored)) {
    write_attribute(file, "levels", std::vector(all.begin(), all.end()));
  }
}

bool has_header(const Handle& file) {
  return has_attribute(file, "sonde_version") && has_attribute(file, "format_version");
}

Header read_header(const Handle& file) {
  if (!has_header(file)) {
    throw Error("it is an HDF5 file that Sonde did not write");
  }
  Header header;
  read_attribute(file, "format_version", header.format);
  if (header.format > results_format) {
    throw Error(fmt::format("it has format {}, and this Sonde reads up to {}; use a newer Sonde",
                            header.format, results_format));
  }
  for_each_attribute(header,
                     [&](const char* name, auto& value) { read_attribute(file, name, value); });
  read_by_case(file, header.aims, aim_members);
  read_by_case(file, header.risks, risk_members);
  read_knots(file, header.risks);
  std::vector<double> precision;
  read_attribute(file, "precision", precision);
  if (!precision.empty()) {
    header.precision = precision.front();
  }
  if (has_attribute(file, "shard")) {
    read_attribute(file, "shard", header.shard.emplace().number);
    read_attribute(file, "shards", header.shard->count);
  }
  const auto has_share = [](const Aim& aim) { return aim.best_share > 0 && aim.best_share <= 1; };
  if (!std::ranges::all_of(header.aims, has_share) || header.planners.empty() ||
      !header.shard.value_or(Shard{}).valid() || header.cases == 0 ||
      header.sweep_values.size() != header.cases * header.sweep_keys.size() ||
      header.score_least.size() != header.score_most.size() ||
      header.input_names.size() != header.input_sha256.size()) {
    throw Error("its attributes contradict each other");
  }
  return header;
}

}  // namespace sonde::hdf5
