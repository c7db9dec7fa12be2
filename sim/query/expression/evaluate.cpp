#include "sonde/sim/query/expression/evaluate.h"

#include <algorithm>

#include "sonde/sim/query/expression/plain_values.h"
#include "sonde/sim/query/expression/world_block.h"

namespace sonde {
namespace {

/// A part of the answer that is filled in block by block.
struct Output {
  const AnswerPart* part;
  SiteTurn turn;  ///< Of a field's part.
  std::variant<Word*, float*, std::int32_t*> column;
};

/// Few enough that a handful of columns fit the nearest cache, and that a long program or a
/// quantile's table of sites needs only a few megabytes.
std::size_t worlds_in_block(const Program& program) {
  constexpr std::size_t most_worlds = 4096;
  constexpr std::size_t most_numbers = std::size_t{1} << 19;
  std::size_t columns = program.instructions.size() + 1;
  for (const Slot slot : program.steps.per_world) {
    if (program[slot].op == Operator::quantile) {
      columns += program.loops[program[slot].item].roles.size();
    }
  }
  return std::clamp(most_numbers / columns / word_bits * word_bits, word_bits, most_worlds);
}

/// Null unless the program reads too many values to keep, and the bank need not keep them.
const StreamedBank* stream_for(const Program& program, const Bank& bank, std::size_t visited) {
  constexpr std::size_t most_kept = std::size_t{1} << 23;
  std::size_t sites = 0;
  for (const SiteLoop& loop : program.loops) {
    sites = std::max(sites, loop.unvisited.size());
  }
  return (sites + visited) * bank.size() > most_kept ? dynamic_cast<const StreamedBank*>(&bank)
                                                     : nullptr;
}

std::span<const Column> answer_calls(const Program& program, const Bank& bank,
                                     std::span<const Site> visited, Arena& arena) {
  const std::span<Column> columns = arena.take<Column>(program.calls.size());
  for (const Slot slot : program.steps.per_world) {
    if (const Instruction& call = program[slot]; call.op == Operator::call) {
      columns[call.item] =
          program.calls[call.item].function->evaluate(bank, visited, arena).front();
    }
  }
  return columns;
}

void write(const Output& output, WorldBlock& block, std::size_t first) {
  const Arena::Scope scope(block.arena());
  const AnswerPart& part = *output.part;
  if (part.loop) {
    block.enter(block.program().loops[*part.loop], output.turn);
  }
  if (Word* const* flags = std::get_if<Word*>(&output.column)) {
    std::copy_n(block.flags(part.value), block.words(), *flags + first / word_bits);
    return;
  }
  const Reals values(block.numbers(part.value), block.size());
  if (float* const* numbers = std::get_if<float*>(&output.column)) {
    std::ranges::copy(values, *numbers + first);
  } else {
    const std::int32_t* labels = block.program().label_of_code.data();
    std::ranges::transform(values, std::get<std::int32_t*>(output.column) + first,
                           [=](float code) { return labels[static_cast<std::int32_t>(code)]; });
  }
}

/// The columns of an answer. Those that are an attribute's own are the bank's, and need no work.
class AnswerColumns {
 public:
  AnswerColumns(const Program& program, const Bank& bank, std::size_t most, Arena& arena)
      : program_(program),
        bank_(bank),
        arena_(arena),
        columns_(arena.take<Column>(most)),
        outputs_(arena.take<Output>(most)) {}

  void add(const AnswerPart& part, SiteTurn turn = {}) {
    const Instruction* source = &program_[part.value];
    Site site = turn.site;
    if (source->op == Operator::at) {
      site = static_cast<Site>(program_.loops[source->item].first);
      source = &program_[source->inputs[0]];
    }
    const std::size_t worlds = bank_.size();
    if (source->op == Operator::attribute && part.sort != Sort::label) {
      const Attribute attribute{source->item};
      columns_[count_++] = part.sort == Sort::flag ? Column(bank_.bits(attribute, site))
                                                   : Column(bank_.reals(attribute, site));
    } else if (part.sort == Sort::flag) {
      add_output(part, turn, arena_.take<Word>(words_for(worlds)));
    } else if (part.sort == Sort::number) {
      add_output(part, turn, arena_.take<float>(worlds));
    } else {
      add_output(part, turn, arena_.take<std::int32_t>(worlds));
    }
  }

  [[nodiscard]] Answers answers() const { return columns_.first(count_); }
  [[nodiscard]] std::span<const Output> outputs() const { return outputs_.first(unfilled_); }

 private:
  template <class T>
  void add_output(const AnswerPart& part, SiteTurn turn, std::span<T> column) {
    columns_[count_++] = std::span<const T>(column);
    outputs_[unfilled_++] = {&part, turn, column.data()};
  }

  const Program& program_;
  const Bank& bank_;
  Arena& arena_;
  std::span<Column> columns_;
  std::span<Output> outputs_;
  std::size_t count_ = 0;
  std::size_t unfilled_ = 0;
};

}  // namespace

Answers evaluate_program(const Program& program, const Bank& bank, std::span<const Site> visited,
                         Arena& arena) {
  PlainValues plain(program, visited, arena);
  std::size_t most_parts = 0;
  for (const AnswerPart& part : program.parts) {
    most_parts += part.loop ? program.loops[*part.loop].unvisited.size() + visited.size() : 1;
  }
  AnswerColumns columns(program, bank, most_parts, arena);
  for (const AnswerPart& part : program.parts) {
    if (!part.loop) {
      columns.add(part);
      continue;
    }
    const SiteLoop& loop = program.loops[*part.loop];
    for (const SiteTurn turn : plain.turns(loop, arena)) {
      if (plain.enter(loop, turn)) {
        columns.add(part, turn);
      }
    }
  }

  if (!columns.outputs().empty()) {
    const Arena::Scope scope(arena);
    const StreamedBank* stream = stream_for(program, bank, visited.size());
    const WorldBlock::Inputs inputs{
        program, bank, stream, plain, answer_calls(program, bank, visited, arena), arena};
    const std::size_t worlds = bank.size();
    const std::size_t step = stream != nullptr ? word_bits : worlds_in_block(program);
    for (std::size_t first = 0; first < worlds; first += step) {
      const Arena::Scope block_scope(arena);
      WorldBlock block(inputs, first, std::min(step, worlds - first));
      for (const Output& output : columns.outputs()) {
        write(output, block, first);
      }
    }
  }
  return columns.answers();
}

}  // namespace sonde
