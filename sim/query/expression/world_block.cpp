#include "sonde/sim/query/expression/world_block.h"

#include <utility>

#include "sonde/sim/query/expression/reductions.h"

namespace sonde {
namespace {

/// A column with one number in every world.
struct Repeated {
  float value;
  float operator[](std::size_t /*world*/) const { return value; }
};

template <class T, class Make>
const T* tabulate(Arena& arena, std::size_t count, Make make) {
  T* const out = arena.take<T>(count).data();
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = make(i);
  }
  return out;
}

const float* select(Arena& arena, std::size_t count, const Word* test, auto yes, auto no) {
  float* const out = arena.take<float>(count).data();
  for_each_flag(test, count, [=](std::size_t i, bool flag) {
    const float first = yes[i];
    const float second = no[i];
    out[i] = flag ? first : second;
  });
  return out;
}

}  // namespace

template <class Use>
auto WorldBlock::with_numbers(Slot slot, Use use) const {
  return program()[slot].per_world ? use(results_[slot].numbers)
                                   : use(Repeated{static_cast<float>(in_.plain[slot])});
}

template <class Use>
auto WorldBlock::with_numbers(Slot a, Slot b, Use use) const {
  return with_numbers(a, [&](auto first) {
    return with_numbers(b, [&](auto second) { return use(first, second); });
  });
}

WorldBlock::WorldBlock(const Inputs& inputs, std::size_t first, std::size_t size)
    : in_(inputs),
      first_(first),
      size_(size),
      results_(inputs.arena.take<Result>(inputs.program.instructions.size())) {
  for (const Slot slot : program().steps.per_world) {
    const Instruction& instruction = program()[slot];
    results_[slot] = is_reduction(instruction.op) ? reduce(instruction) : run(instruction, {});
  }
}

bool WorldBlock::enter(const SiteLoop& loop, SiteTurn turn) {
  if (!in_.plain.enter(loop, turn)) {
    return false;
  }
  for (const Slot slot : loop.steps.per_world) {
    results_[slot] = run(program()[slot], turn.site);
  }
  return true;
}

const Word* WorldBlock::flags(Slot slot) const {
  return program()[slot].per_world
             ? results_[slot].flags
             : arena().filled(words(), in_.plain[slot] != 0 ? all_ones : 0).data();
}

const float* WorldBlock::numbers(Slot slot) const {
  return program()[slot].per_world
             ? results_[slot].numbers
             : arena().filled(size_, static_cast<float>(in_.plain[slot])).data();
}

const Word* WorldBlock::kept_flags(const SiteLoop& loop) const {
  return combined(Operator::logical_and, loop.value, loop.mask);
}

const float* WorldBlock::kept_numbers(const SiteLoop& loop, float otherwise) const {
  if (!program()[loop.mask].per_world) {
    return numbers(loop.value);
  }
  return with_numbers(loop.value, [&](auto value) {
    return select(arena(), size_, flags(loop.mask), value, Repeated{otherwise});
  });
}

WorldBlock::Result WorldBlock::run(const Instruction& instruction, Site site) const {
  const Slot input = instruction.inputs[0];
  switch (instruction.op) {
    case Operator::attribute:
      return read(instruction, site);
    case Operator::call:
      return called(instruction);
    case Operator::to_number:
      return {.numbers = select(arena(), size_, flags(input), Repeated{1}, Repeated{0})};
    case Operator::logical_not:
      return {.flags = tabulate<Word>(arena(), words(),
                                      [a = flags(input)](std::size_t i) { return ~a[i]; })};
    case Operator::logical_and:
    case Operator::logical_or:
      return {.flags = combined(instruction.op, input, instruction.inputs[1])};
    case Operator::choose:
      return chosen(instruction);
    default:
      return is_arithmetic(instruction.op) ? Result{.numbers = calculated(instruction)}
                                           : Result{.flags = compared(instruction)};
  }
}

WorldBlock::Result WorldBlock::reduce(const Instruction& instruction) {
  const SiteLoop& loop = program().loops[instruction.item];
  if (instruction.op == Operator::at) {
    enter(loop, turns(loop).front());
    return results_[loop.value];
  }
  if (instruction.op == Operator::any) {
    return {.flags = reduce_flags(*this, loop)};
  }
  return {.numbers = reduce_numbers(*this, instruction.op, loop)};
}

WorldBlock::Result WorldBlock::read(const Instruction& instruction, Site site) const {
  const Attribute attribute{instruction.item};
  if (instruction.sort == Sort::flag) {
    return {.flags = bits_at(attribute, site)};
  }
  const float* values = reals_at(attribute, site);
  if (instruction.sort == Sort::number) {
    return {.numbers = values};
  }
  const float* codes = program().category_codes[instruction.item].data();
  return {.numbers = tabulate<float>(arena(), size_, [=](std::size_t i) {
            return codes[static_cast<std::int32_t>(values[i])];
          })};
}

const Word* WorldBlock::bits_at(Attribute attribute, Site site) const {
  const std::size_t word = first_ / word_bits;
  return in_.stream == nullptr
             ? &in_.bank.bits(attribute, site)[word]
             : arena().filled(words(), in_.stream->block_bits(attribute, site, word)).data();
}

const float* WorldBlock::reals_at(Attribute attribute, Site site) const {
  if (in_.stream == nullptr) {
    return &in_.bank.reals(attribute, site)[first_];
  }
  const std::span<float> values = arena().take<float>(word_bits);
  in_.stream->block_reals(attribute, site, first_ / word_bits, values.first<word_bits>());
  return values.data();
}

WorldBlock::Result WorldBlock::called(const Instruction& instruction) const {
  const Column& column = in_.calls[instruction.item];
  if (instruction.sort == Sort::flag) {
    return {.flags = &std::get<Bits>(column)[first_ / word_bits]};
  }
  if (instruction.sort == Sort::number) {
    return {.numbers = &std::get<Reals>(column)[first_]};
  }
  const Labels labels = std::get<Labels>(column).subspan(first_);
  const float* codes = program().calls[instruction.item].codes.data();
  return {.numbers =
              tabulate<float>(arena(), size_, [=](std::size_t i) { return codes[labels[i]]; })};
}

WorldBlock::Result WorldBlock::chosen(const Instruction& instruction) const {
  const auto [test, yes, no] = instruction.inputs;
  if (!program()[test].per_world) {
    const Slot taken = in_.plain[test] != 0 ? yes : no;
    return instruction.sort == Sort::flag ? Result{.flags = flags(taken)}
                                          : Result{.numbers = numbers(taken)};
  }
  const Word* choice = flags(test);
  if (instruction.sort == Sort::flag) {
    return {.flags = tabulate<Word>(arena(), words(),
                                    [choice, a = flags(yes), b = flags(no)](std::size_t i) {
                                      return (choice[i] & a[i]) | (~choice[i] & b[i]);
                                    })};
  }
  return {.numbers = with_numbers(
              yes, no, [&](auto a, auto b) { return select(arena(), size_, choice, a, b); })};
}

const float* WorldBlock::calculated(const Instruction& instruction) const {
  return with_arithmetic(instruction.op, [&](auto function) {
    return with_numbers(instruction.inputs[0], instruction.inputs[1], [&](auto a, auto b) {
      return tabulate<float>(arena(), size_, [=](std::size_t i) { return function(a[i], b[i]); });
    });
  });
}

const Word* WorldBlock::compared(const Instruction& instruction) const {
  const std::span<Word> out = arena().take<Word>(words());
  with_comparison(instruction.op, [&](auto holds) {
    with_numbers(instruction.inputs[0], instruction.inputs[1], [&](auto a, auto b) {
      pack_bits(size_, out, [=](std::size_t i) { return holds(a[i], b[i]); });
    });
  });
  return out.data();
}

const Word* WorldBlock::combined(Operator op, Slot a, Slot b) const {
  const bool is_and = op == Operator::logical_and;
  if (!program()[a].per_world) {
    std::swap(a, b);
  }
  if (!program()[b].per_world) {
    return flags((in_.plain[b] != 0) == is_and ? a : b);
  }
  return tabulate<Word>(arena(), words(), [is_and, x = flags(a), y = flags(b)](std::size_t i) {
    return is_and ? x[i] & y[i] : x[i] | y[i];
  });
}

}  // namespace sonde
