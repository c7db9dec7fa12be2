#include "sonde/store/hdf5/header_attributes.h"

#include <fmt/core.h>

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

}  // namespace

void write_header(const Handle& file, const Header& header) {
  for_each_attribute(
      header, [&](const char* name, const auto& value) { write_attribute(file, name, value); });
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
  if (header.planners.empty() || header.cases == 0 ||
      header.sweep_values.size() != header.cases * header.sweep_keys.size() ||
      header.score_least.size() != header.score_most.size() ||
      header.input_names.size() != header.input_sha256.size()) {
    throw Error("its attributes contradict each other");
  }
  return header;
}

}  // namespace sonde::hdf5
