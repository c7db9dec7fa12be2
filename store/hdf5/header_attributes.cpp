#include "sonde/store/hdf5/header_attributes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "sonde/store/hdf5/attributes.h"

namespace sonde::hdf5 {
namespace {

/// Names the root attributes, for both writing and reading.
void for_each_attribute(auto& header, auto visit) {
  visit("format_version", header.format);
  visit("sonde_version", header.version);
  visit("host", header.host);
  visit("cpu", header.cpu);
  visit("study", header.study);
  visit("seed", header.seed);
  visit("planned_trials", header.planned_trials);
  visit("planners", header.planners);
  visit("cases", header.cases);
  visit("sweep_keys", header.sweep_keys);
  visit("sweep_values", header.sweep_values);
  visit("score_least", header.score_least);
  visit("score_most", header.score_most);
  visit("input_names", header.input_names);
  visit("input_sha256", header.input_sha256);
}

/// Each member of the aims is an attribute, with a value for each case.
void for_each_aim_attribute(auto visit) {
  visit("query_of", &Aim::of);
  visit("objective", &Aim::objective);
  visit("best_share", &Aim::best_share);
  visit("until", &Aim::until);
  visit("minimise", &Aim::minimise);
  visit("miss_cost", &Aim::miss_cost);
}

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

template <class Member>
using StoredValues = std::vector<decltype(to_stored(Member{}))>;

void write_aims(const Handle& file, const std::vector<Aim>& aims) {
  for_each_aim_attribute([&]<class Member>(const char* name, Member Aim::*member) {
    StoredValues<Member> values;
    for (const Aim& aim : aims) {
      values.push_back(to_stored(aim.*member));
    }
    write_attribute(file, name, values);
  });
}

std::vector<Aim> read_aims(const Handle& file) {
  std::vector<Aim> aims;
  for_each_aim_attribute([&]<class Member>(const char* name, Member Aim::*member) {
    StoredValues<Member> values;
    read_attribute(file, name, values);
    aims.resize(std::max(aims.size(), values.size()));
    for (std::size_t index = 0; index < values.size(); ++index) {
      from_stored(values[index], aims[index].*member);
    }
  });
  return aims;
}

}  // namespace

void write_header(const Handle& file, const Header& header) {
  for_each_attribute(
      header, [&](const char* name, const auto& value) { write_attribute(file, name, value); });
  write_aims(file, header.aims);
  if (const std::optional<double>& precision = header.precision) {
    write_attribute(file, "precision", std::span(&*precision, 1));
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
  header.aims = read_aims(file);
  std::vector<double> precision;
  read_attribute(file, "precision", precision);
  if (!precision.empty()) {
    header.precision = precision.front();
  }
  const auto has_share = [](const Aim& aim) { return aim.best_share > 0 && aim.best_share <= 1; };
  if (!std::ranges::all_of(header.aims, has_share) || header.planners.empty() ||
      header.cases == 0 || header.sweep_values.size() != header.cases * header.sweep_keys.size() ||
      header.score_least.size() != header.score_most.size() ||
      header.input_names.size() != header.input_sha256.size()) {
    throw Error("its attributes contradict each other");
  }
  return header;
}

}  // namespace sonde::hdf5
