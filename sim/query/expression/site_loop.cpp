#include "sonde/sim/query/expression/site_loop.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sonde {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// A result at one site, as far as it is the same in every world and whatever else is visited.
struct Foresight {
  double if_unvisited = unknown;
  double if_visited = unknown;
  bool heeds_visit = false;
};

double foresee(const Instruction& instruction, double a, double b, double c) {
  const Operator op = instruction.op;
  if (op == Operator::choose) {
    return std::isnan(a) ? (b == c ? b : unknown) : apply_operator(op, a, b, c);
  }
  if ((op == Operator::logical_and || op == Operator::multiply || op == Operator::divide) &&
      (a == 0 || b == 0)) {
    return 0;
  }
  if (op == Operator::logical_or && (a == 1 || b == 1)) {
    return 1;
  }
  if (std::isnan(a) || std::isnan(b)) {
    return unknown;
  }
  return instruction.per_world
             ? apply_operator(op, static_cast<float>(a), static_cast<float>(b), 0.0F)
             : apply_operator(op, a, b, 0.0);
}

Foresight foresee(const Program& program, const Instruction& instruction, Site site,
                  std::span<const Foresight> earlier) {
  switch (instruction.op) {
    case Operator::constant:
      return {program.constant(instruction, site), program.constant(instruction, site)};
    case Operator::visited:
      return {.if_unvisited = 0, .if_visited = 1, .heeds_visit = true};
    case Operator::attribute:
      return {};
    default:
      break;
  }
  const Foresight& a = earlier[instruction.inputs[0]];
  const Foresight& b = earlier[instruction.inputs[1]];
  const Foresight& c = earlier[instruction.inputs[2]];
  if (instruction.op == Operator::choose && a.if_unvisited == a.if_visited) {
    return a.if_visited != 0 ? b : c;
  }
  const double if_unvisited = foresee(instruction, a.if_unvisited, b.if_unvisited, c.if_unvisited);
  const double if_visited = foresee(instruction, a.if_visited, b.if_visited, c.if_visited);
  return {if_unvisited, if_visited,
          if_unvisited != if_visited && (a.heeds_visit || b.heeds_visit || c.heeds_visit)};
}

/// The instructions that run for each site, and the constants that they use, in order.
std::vector<Slot> body_of(const Program& program, const LoopRequest& request) {
  std::vector<bool> needed(program.instructions.size());
  needed[request.value] = needed[request.mask] = true;
  std::vector<Slot> body;
  for (Slot slot = std::max(request.value, request.mask) + 1; slot-- > 0;) {
    if (needed[slot] && (program[slot].per_site || program[slot].op == Operator::constant)) {
      body.push_back(slot);
      for (const Slot input : program[slot].inputs) {
        needed[input] = true;
      }
    }
  }
  std::ranges::reverse(body);
  return body;
}

SiteRole role_of(const Foresight& value, const Foresight& mask, bool ignores_zeros) {
  const bool if_unvisited = mask.if_unvisited != 0 && (!ignores_zeros || value.if_unvisited != 0);
  const bool if_visited = mask.if_visited != 0 && (!ignores_zeros || value.if_visited != 0);
  return {.if_unvisited = if_unvisited,
          .if_visited = if_visited,
          .kept_if_unvisited = mask.if_unvisited == 1,
          .kept_if_visited = mask.if_visited == 1,
          .heeds_visit = (if_unvisited || if_visited) && (value.heeds_visit || mask.heeds_visit)};
}

}  // namespace

SiteLoop plan_loop(const Program& program, const LoopRequest& request) {
  SiteLoop loop{.value = request.value, .mask = request.mask, .first = request.first};
  const std::vector<Slot> body = body_of(program, request);
  for (const Slot slot : body) {
    if (program[slot].per_site) {
      (program[slot].per_world ? loop.steps.per_world : loop.steps.plain).push_back(slot);
    }
  }

  std::vector<Foresight> results(program.instructions.size());
  for (std::size_t i = 0; i < request.count; ++i) {
    const auto site = static_cast<Site>(request.first + i);
    for (const Slot slot : body) {
      results[slot] = foresee(program, program[slot], site, results);
    }
    loop.roles.push_back(role_of(results[loop.value], results[loop.mask], request.ignores_zeros));
    if (loop.roles.back().if_unvisited) {
      loop.unvisited.push_back(site);
    }
  }
  return loop;
}

}  // namespace sonde
