#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/sim/query/expression/builder.h"
#include "sonde/sim/query/expression/functions.h"
#include "sonde/sim/query/expression/syntax.h"

namespace sonde {

/// A part of an expression that has been checked.
struct Typed {
  Operand value;
  Operand mask = Operand::constant(Sort::flag, 1);  ///< The sites at which it has a value.
  bool field = false;                               ///< Whether it is a value for each site.
  std::vector<std::uint32_t> labels;                ///< The codes of those that it can be.
  std::optional<std::string> id;                    ///< Its text, if it is written as an id is.
  std::vector<Typed> parts;                         ///< If there are any, it is a tuple of them.
  std::size_t offset = 0;                           ///< Of its start.
  std::string_view stray_cell;  ///< Of the known column that its labels come from.

  [[noreturn]] void fail(const std::string& cause) const { throw ExpressionMistake(offset, cause); }
};

// What each construct asks of its operands, and what it gives. All throw ExpressionMistake.

[[nodiscard]] Typed typed_column(ProgramBuilder& builder, const KnownColumn& column);
[[nodiscard]] Typed typed_prefix(ProgramBuilder& builder, std::string_view sign, const Typed& a);
[[nodiscard]] Typed typed_infix(ProgramBuilder& builder, std::string_view sign, const Typed& a,
                                const Typed& b);
[[nodiscard]] Typed typed_choice(ProgramBuilder& builder, const Typed& test, const Typed& yes,
                                 const Typed& no);
[[nodiscard]] Typed typed_site(ProgramBuilder& builder, const Typed& field, Site site);

/// There is one argument for each parameter.
[[nodiscard]] Typed typed_call(ProgramBuilder& builder, const BuiltInFunction& function,
                               std::span<const Typed> arguments);

[[nodiscard]] Program program_answering(ProgramBuilder builder, const Typed& answer);

}  // namespace sonde
