#pragma once

#include <string>
#include <vector>

#include "sonde/sim/registry.h"

namespace sonde {

struct ListedKey {
  std::string name;  ///< With the tables that hold it: "sensor.flip".
  std::string help;
  std::string accepts;

  bool operator==(const ListedKey&) const = default;
};

/// A scenario, model, planner or metric.
struct ListedKind {
  std::string name;
  std::string help;
  std::vector<ListedKey> keys;
};

struct ListedFunction {
  std::string name;
  std::string call;  ///< "quantile(field, share)".
  std::string help;
  std::string only_in;  ///< Empty if any study can call it.
};

/// One part of a study. It has keys, kinds or functions.
struct ListedSection {
  std::string name;
  std::string title;
  std::vector<ListedKey> keys;
  std::vector<ListedKind> kinds;
  std::vector<ListedFunction> functions;
};

/// All that a study can name or set, for `sonde list` and the reference. No section is empty.
[[nodiscard]] std::vector<ListedSection> study_listing(const Registry& registry);

}  // namespace sonde
