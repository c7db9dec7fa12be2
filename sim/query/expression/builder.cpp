#include "sonde/sim/query/expression/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/sim/query/expression/plain_values.h"
#include "sonde/sim/query/expression/site_loop.h"

namespace sonde {
namespace {

std::uint32_t next_index(const auto& list) { return static_cast<std::uint32_t>(list.size()); }

bool can_matter(const SiteRole& role) { return role.if_unvisited || role.if_visited; }

}  // namespace

ProgramBuilder::ProgramBuilder(const Domain& domain) : domain_(domain) {
  program_.none = code("none");
  for (const double area : domain.areas) {
    program_.areas.push_back(saturated(area));
  }
}

std::uint32_t ProgramBuilder::code(const std::string& label) {
  if (const auto site = domain_.sites.find(label); site && domain_.sites[*site] == label) {
    return *site;
  }
  const auto [entry, is_new] =
      other_codes_.try_emplace(label, next_index(domain_.sites) + next_index(other_labels_));
  if (is_new) {
    other_labels_.push_back(label);
  }
  return entry->second;
}

const std::string& ProgramBuilder::label(std::uint32_t code) const {
  const std::size_t sites = domain_.sites.size();
  return code < sites ? domain_.sites[code] : other_labels_[code - sites];
}

Operand ProgramBuilder::visited() {
  return source({.op = Operator::visited, .sort = Sort::flag, .per_site = true});
}

Operand ProgramBuilder::attribute(Attribute attribute) {
  std::vector<float> codes;
  for (const std::string& label : domain_.labels(attribute)) {
    codes.push_back(static_cast<float>(code(label)));
  }
  const Sort sort = domain_.type(attribute) == ValueType::binary ? Sort::flag
                    : codes.empty()                              ? Sort::number
                                                                 : Sort::label;
  program_.category_codes.resize(domain_.attributes.size());
  program_.category_codes[index(attribute)] = std::move(codes);
  return source({.op = Operator::attribute,
                 .sort = sort,
                 .per_site = true,
                 .per_world = true,
                 .item = static_cast<std::uint32_t>(attribute)});
}

Operand ProgramBuilder::call(const std::shared_ptr<const QueryFunction>& function, Sort sort) {
  const std::uint32_t item = next_index(program_.calls);
  program_.calls.push_back({.function = function});
  for (const std::string& label : function->type().labels) {
    program_.calls.back().codes.push_back(static_cast<float>(code(label)));
  }
  return source({.op = Operator::call, .sort = sort, .per_world = true, .item = item});
}

Operand ProgramBuilder::apply(Operator op, Sort sort, std::initializer_list<Operand> inputs) {
  const Operand& a = *inputs.begin();
  const Operand& b = inputs.size() > 1 ? *(inputs.begin() + 1) : a;
  const Operand& c = *(inputs.end() - 1);
  const bool per_site = a.per_site || b.per_site || c.per_site;
  if (a.known && b.known && c.known) {
    std::vector<double> values(per_site ? domain_.sites.size() : 1);
    for (std::size_t site = 0; site < values.size(); ++site) {
      values[site] = apply_operator(op, a.at(site), b.at(site), c.at(site));
    }
    return {sort, per_site, std::make_shared<std::vector<double>>(std::move(values))};
  }
  const Slot first = slot_of(a);
  if (op == Operator::power && b.is(2)) {  // Squares are common, and std::pow is slow.
    return emit({Operator::multiply, sort, per_site, per_world(a), {first, first, first}});
  }
  const Slot second = &b == &a ? first : slot_of(b);
  const Slot third = &c == &b ? second : slot_of(c);
  return emit(
      {op, sort, per_site, per_world(a) || per_world(b) || per_world(c), {first, second, third}});
}

Operand ProgramBuilder::as_number(const Operand& operand) {
  return operand.sort == Sort::flag ? apply(Operator::to_number, Sort::number, {operand}) : operand;
}

Operand ProgramBuilder::opposite(const Operand& flag) {
  return apply(Operator::logical_not, Sort::flag, {flag});
}

Operand ProgramBuilder::both(const Operand& a, const Operand& b) {
  return a.is(1) ? b : b.is(1) ? a : apply(Operator::logical_and, Sort::flag, {a, b});
}

Operand ProgramBuilder::at(const Operand& operand, Site site) {
  if (operand.known) {
    return Operand::constant(operand.sort, operand.at(index(site)));
  }
  const Slot mask = slot_of(Operand::constant(Sort::flag, 1));
  return reduction(
      Operator::at, operand.sort,
      plan_loop(program_, {.value = operand.slot, .mask = mask, .first = index(site), .count = 1}));
}

Operand ProgramBuilder::reduce(Operator op, const Operand& field, const Operand& mask,
                               double share) {
  using enum Operator;
  // Counting flags is far quicker than adding numbers.
  if (field.sort == Sort::flag && op == mean && program_.areas.empty()) {
    return apply(
        divide, Sort::number,
        {reduce(count, field, mask), reduce(count, mask, Operand::constant(Sort::flag, 1))});
  }
  op = field.sort == Sort::flag && op == sum ? count : op;
  const Operand value = op == count || op == any ? field : as_number(field);
  const Sort sort = op == any                      ? Sort::flag
                    : op == argmin || op == argmax ? Sort::label
                                                   : Sort::number;
  if (value.known && mask.known) {
    std::vector<SiteValue> kept;
    for (std::uint32_t site = 0; site < domain_.sites.size(); ++site) {
      if (mask.at(site) != 0) {
        kept.push_back({Site{site}, value.at(site)});
      }
    }
    return Operand::constant(sort, reduce_plain(op, kept, share, program_));
  }
  SiteLoop loop = plan_loop(program_, {.value = slot_of(value),
                                       .mask = slot_of(mask),
                                       .count = domain_.sites.size(),
                                       .ignores_zeros = op == count || op == any || op == sum});
  if (std::ranges::none_of(loop.roles, can_matter)) {
    return Operand::constant(sort, reduce_plain(op, {}, share, program_));
  }
  loop.share = share;
  return reduction(op, sort, std::move(loop));
}

bool ProgramBuilder::per_world(const Operand& operand) const {
  return !operand.known && program_[operand.slot].per_world;
}

std::vector<std::uint32_t> ProgramBuilder::candidates(const Operand& site) const {
  const SiteLoop* loop = site.known ? nullptr : &program_.loops[program_[site.slot].item];
  std::vector<std::uint32_t> codes;
  bool always_some = false;
  for (std::uint32_t code = 0; code < domain_.sites.size(); ++code) {
    const SiteRole role = loop != nullptr ? loop->role(Site{code}) : SiteRole{.if_visited = true};
    always_some = always_some || (role.kept_if_unvisited && role.kept_if_visited);
    if (can_matter(role)) {
      codes.push_back(code);
    }
  }
  if (!always_some) {
    codes.push_back(program_.none);
  }
  return codes;
}

void ProgramBuilder::add_part(const Operand& value) {
  program_.parts.push_back({.value = slot_of(value), .sort = value.sort});
}

void ProgramBuilder::add_field(const Operand& field, const Operand& mask) {
  SiteLoop loop = plan_loop(
      program_, {.value = slot_of(field), .mask = slot_of(mask), .count = domain_.sites.size()});
  if (std::ranges::any_of(loop.roles, can_matter)) {
    program_.parts.push_back({loop.value, field.sort, next_index(program_.loops)});
    program_.loops.push_back(std::move(loop));
  }
}

Program ProgramBuilder::finish(AnswerType::Kind kind, std::span<const std::uint32_t> labels) && {
  program_.type.kind = kind;
  program_.label_of_code.assign(domain_.sites.size() + other_labels_.size(), -1);
  for (const std::uint32_t code : labels) {
    if (program_.label_of_code[code] < 0) {
      program_.label_of_code[code] = static_cast<std::int32_t>(program_.type.labels.size());
      program_.type.labels.push_back(label(code));
    }
  }
  schedule();
  return std::move(program_);
}

Operand ProgramBuilder::emit(const Instruction& instruction) {
  const Slot slot = next_index(program_.instructions);
  program_.instructions.push_back(instruction);
  return {.sort = instruction.sort, .per_site = instruction.per_site, .slot = slot};
}

Operand ProgramBuilder::source(Instruction instruction) {
  instruction.inputs.fill(next_index(program_.instructions));
  return emit(instruction);
}

Slot ProgramBuilder::slot_of(const Operand& operand) {
  if (!operand.known) {
    return operand.slot;
  }
  const std::uint32_t item = next_index(program_.constants);
  program_.constants.push_back(operand.known);
  return source({.op = Operator::constant,
                 .sort = operand.sort,
                 .per_site = operand.per_site,
                 .item = item})
      .slot;
}

Operand ProgramBuilder::reduction(Operator op, Sort sort, SiteLoop loop) {
  const Instruction instruction{
      .op = op,
      .sort = sort,
      .per_world = program_[loop.value].per_world || program_[loop.mask].per_world,
      .inputs = {loop.value, loop.mask, loop.mask},
      .item = next_index(program_.loops)};
  program_.loops.push_back(std::move(loop));
  return emit(instruction);
}

void ProgramBuilder::schedule() {
  std::vector<bool> needed(program_.instructions.size());
  for (const AnswerPart& part : program_.parts) {
    needed[part.value] = true;
    if (part.loop) {
      needed[program_.loops[*part.loop].mask] = true;
    }
  }
  for (Slot slot = next_index(needed); slot-- > 0;) {
    for (const Slot input : program_[slot].inputs) {
      needed[input] = needed[input] || needed[slot];
    }
  }
  for (Slot slot = 0; slot < needed.size(); ++slot) {
    const Instruction& instruction = program_[slot];
    if (needed[slot] && !instruction.per_site) {
      (instruction.per_world ? program_.steps.per_world : program_.steps.plain).push_back(slot);
    }
    program_.reads_attributes |= needed[slot] && instruction.op == Operator::attribute;
  }
}

}  // namespace sonde
