#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sonde/sim/query/expression/operators.h"
#include "sonde/sim/query/function.h"

namespace sonde {

/// While a program runs, a label is the number that codes it. A site's id has the site's index.
enum class Sort : std::uint8_t { flag, number, label };

/// The index of an instruction, and of its result.
using Slot = std::uint32_t;

struct Instruction {
  Operator op;
  Sort sort;
  bool per_site = false;
  bool per_world = false;  ///< If not, it is plain: one double that serves every world.
  /// Earlier slots; spare places repeat the last. A source has its own slot, and a reduction has
  /// its loop's value and mask.
  std::array<Slot, 3> inputs{};
  std::uint32_t item = 0;  ///< Which constant, attribute, call or loop.
};

/// Instructions to run in order, the plain ones first.
struct Steps {
  std::vector<Slot> plain;
  std::vector<Slot> per_world;
};

/// What is known of a site's part in a loop before any world or route is.
struct SiteRole {
  bool if_unvisited = false;  ///< Whether the site can matter then.
  bool if_visited = false;
  bool kept_if_unvisited = false;  ///< Whether the mask is sure to be true then.
  bool kept_if_visited = false;
  bool heeds_visit = false;
};

/// A pass over the sites, for a reduction or for a field that is an answer.
struct SiteLoop {
  Slot value = 0;
  Slot mask = 0;
  Steps steps;            ///< For each site.
  std::size_t first = 0;  ///< The site of the first role. Sites with no role never matter.
  std::vector<SiteRole> roles;
  std::vector<Site> unvisited;  ///< Those that can matter while unvisited, in order.
  double share = 0;             ///< Of a quantile.

  [[nodiscard]] SiteRole role(Site site) const {
    return index(site) - first < roles.size() ? roles[index(site) - first] : SiteRole{};
  }
};

struct ScenarioCall {
  std::shared_ptr<const QueryFunction> function;
  std::vector<float> codes;  ///< Of its labels.
};

/// One part of the answer, or with a loop, one for each site that the loop keeps.
struct AnswerPart {
  Slot value = 0;
  Sort sort = Sort::flag;
  std::optional<std::uint32_t> loop;
};

/// An expression that has been checked, with all that is known beforehand worked out.
struct Program {
  std::vector<Instruction> instructions;
  std::vector<std::shared_ptr<const std::vector<double>>> constants;  ///< One value, or one a site.
  std::vector<ScenarioCall> calls;
  std::vector<std::vector<float>> category_codes;  ///< By attribute: the codes of its labels.
  std::vector<SiteLoop> loops;
  std::vector<double> areas;  ///< Empty if they are equal.
  std::uint32_t none = 0;     ///< The code of the label "none".

  Steps steps;  ///< All that the answer needs and that is not per site.
  std::vector<AnswerPart> parts;
  AnswerType type;
  std::vector<std::int32_t> label_of_code;  ///< Indices into type.labels.
  bool reads_attributes = false;

  [[nodiscard]] const Instruction& operator[](Slot slot) const { return instructions[slot]; }
  [[nodiscard]] double area(Site site) const { return areas.empty() ? 1 : areas[index(site)]; }
  [[nodiscard]] double constant(const Instruction& instruction, Site site) const {
    return (*constants[instruction.item])[instruction.per_site ? index(site) : 0];
  }
};

}  // namespace sonde
