#include "sonde/sim/query/expression/typing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>
#include <utility>

namespace sonde {
namespace {

const Operand& single(const Typed& typed) {
  if (!typed.parts.empty()) {
    typed.fail("a tuple can only be the whole answer");
  }
  return typed.value;
}

/// Fails at `at`, unless one bad cell of a column is the likelier reason that `label` is a label.
[[noreturn]] void refuse_label(const Typed& label, const Typed& at, const std::string& cause) {
  if (!label.stray_cell.empty()) {
    label.fail(std::string(label.stray_cell));
  }
  at.fail(cause);
}

/// `user` is the operator or function that needs it.
const Operand& flag(const Typed& typed, std::string_view user) {
  if (single(typed).sort != Sort::flag) {
    refuse_label(
        typed, typed,
        fmt::format("'{}' needs true or false, but this is {}", user,
                    typed.value.sort == Sort::number ? "a number; compare it, as in x > 0"
                                                     : "a label; compare it, as in x == \"a\""));
  }
  return typed.value;
}

const Operand& number_or_flag(const Typed& typed, std::string_view user) {
  if (single(typed).sort == Sort::label) {
    refuse_label(typed, typed, fmt::format("'{}' needs a number, but this is a label", user));
  }
  return typed.value;
}

Operand number(ProgramBuilder& builder, const Typed& typed, std::string_view user) {
  return builder.as_number(number_or_flag(typed, user));
}

/// A value that comes from `a` and `b`, at the sites that have both.
Typed joined(ProgramBuilder& builder, const Operand& value, const Typed& a, const Typed& b) {
  return {.value = value, .mask = builder.both(a.mask, b.mask), .field = a.field || b.field};
}

/// A label in quotes that the other side can never be is a slip.
void check_spelling(const ProgramBuilder& builder, const Typed& written, const Typed& other) {
  if (written.id && !other.id && std::ranges::count(other.labels, written.labels.front()) == 0) {
    std::vector<std::string> labels;
    labels.reserve(other.labels.size());
    for (const std::uint32_t code : other.labels) {
      labels.push_back(builder.label(code));
    }
    written.fail(unknown_name("label", *written.id, labels));
  }
}

Operand equality(ProgramBuilder& builder, const Typed& a, const Typed& b) {
  if ((single(a).sort == Sort::label) != (single(b).sort == Sort::label)) {
    refuse_label(a.value.sort == Sort::label ? a : b, b,
                 "a label can only be compared with a label, which is written in quotes");
  }
  if (a.value.sort == Sort::label) {
    check_spelling(builder, a, b);
    check_spelling(builder, b, a);
  }
  return builder.apply(Operator::equal, Sort::flag,
                       {builder.as_number(a.value), builder.as_number(b.value)});
}

Operand infix_value(ProgramBuilder& builder, std::string_view sign, const Typed& a,
                    const Typed& b) {
  using enum Operator;
  if (sign == "and" || sign == "or") {
    return builder.apply(sign == "and" ? logical_and : logical_or, Sort::flag,
                         {flag(a, sign), flag(b, sign)});
  }
  if (sign == "==" || sign == "!=") {
    const Operand same = equality(builder, a, b);
    return sign == "==" ? same : builder.opposite(same);
  }
  static const std::map<std::string_view, Operator> operators{
      {"+", add},  {"-", subtract}, {"*", multiply},    {"/", divide},     {"^", power},
      {"<", less}, {">", less},     {"<=", less_equal}, {">=", less_equal}};
  const Operator op = operators.at(sign);
  Operand left = number(builder, a, sign);
  Operand right = number(builder, b, sign);
  if (sign.starts_with('>')) {
    std::swap(left, right);
  }
  return builder.apply(op, is_comparison(op) ? Sort::flag : Sort::number, {left, right});
}

Typed masked(ProgramBuilder& builder, const Typed& a, const Typed& mask) {
  if (!a.field && a.parts.empty()) {
    a.fail(
        "'where' chooses sites, but this is one value; put 'where' inside the reduction, as in "
        "sum(x where visited)");
  }
  Typed result = joined(builder, single(a), a, mask);
  result.mask = builder.both(result.mask, flag(mask, "where"));
  result.labels = a.labels;
  result.stray_cell = a.stray_cell;
  return result;
}

Typed reduced(ProgramBuilder& builder, const BuiltInFunction& function,
              std::span<const Typed> arguments) {
  const std::string& name = function.signature.name;
  const Typed& field = arguments.front();
  if (!field.field && field.parts.empty()) {
    field.fail(fmt::format("'{}' needs a value at each site, but this is one value", name));
  }
  if (function.form == BuiltInFunction::Form::all) {
    const Operand unmet = builder.opposite(flag(field, name));
    return {.value = builder.opposite(builder.reduce(Operator::any, unmet, field.mask))};
  }
  const Operator op = function.op;
  const Operand& value = op == Operator::count || op == Operator::any ? flag(field, name)
                                                                      : number_or_flag(field, name);
  double share = 0;
  if (op == Operator::quantile) {
    const Typed& given = arguments.back();
    share = number_or_flag(given, name).known && !given.field ? given.value.at(0) : -1;
    if (share < 0 || share > 1) {
      given.fail("the share must be a fixed number from 0 to 1");
    }
  }
  Typed result{.value = builder.reduce(op, value, field.mask, share)};
  if (result.value.sort == Sort::label) {
    result.labels = builder.candidates(result.value);
  }
  return result;
}

}  // namespace

Typed typed_column(ProgramBuilder& builder, const KnownColumn& column) {
  Typed result{.field = true, .stray_cell = column.stray_cell};
  std::vector<double> values;
  std::vector<double> present;
  Sort sort = Sort::label;
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.values)) {
    for (const double number : *numbers) {
      present.push_back(std::isnan(number) ? 0 : 1);
      values.push_back(std::isnan(number) ? 0 : saturated(number));
    }
    const bool flags = std::ranges::all_of(values, [](double x) { return x == 0 || x == 1; });
    sort = flags ? Sort::flag : Sort::number;
  } else {
    std::unordered_set<std::uint32_t> seen;
    for (const std::string& text : std::get<std::vector<std::string>>(column.values)) {
      const std::uint32_t code = builder.code(text);
      present.push_back(text.empty() ? 0 : 1);
      values.push_back(code);
      if (!text.empty() && seen.insert(code).second) {
        result.labels.push_back(code);
      }
    }
  }
  result.value = Operand::column(sort, std::move(values));
  if (std::ranges::count(present, 0.0) > 0) {
    result.mask = Operand::column(Sort::flag, std::move(present));
  }
  return result;
}

Typed typed_prefix(ProgramBuilder& builder, std::string_view sign, const Typed& a) {
  return {.value = sign == "not"
                       ? builder.opposite(flag(a, sign))
                       : builder.apply(Operator::negate, Sort::number, {number(builder, a, sign)}),
          .mask = a.mask,
          .field = a.field};
}

Typed typed_infix(ProgramBuilder& builder, std::string_view sign, const Typed& a, const Typed& b) {
  return sign == "where" ? masked(builder, a, b)
                         : joined(builder, infix_value(builder, sign, a, b), a, b);
}

Typed typed_choice(ProgramBuilder& builder, const Typed& test, const Typed& yes, const Typed& no) {
  const Operand& condition = flag(test, "if");
  if ((single(yes).sort == Sort::label) != (single(no).sort == Sort::label)) {
    refuse_label(yes.value.sort == Sort::label ? yes : no, no,
                 "'then' and 'else' must both be labels, or neither");
  }
  const bool alike = yes.value.sort == no.value.sort;
  const Operand first = alike ? yes.value : builder.as_number(yes.value);
  const Operand second = alike ? no.value : builder.as_number(no.value);
  Typed result{.value = builder.apply(Operator::choose, first.sort, {condition, first, second}),
               .mask = test.mask,
               .field = test.field || yes.field || no.field,
               .labels = yes.labels};
  result.labels.insert(result.labels.end(), no.labels.begin(), no.labels.end());
  if (!yes.mask.is(1) || !no.mask.is(1)) {
    result.mask = builder.both(
        test.mask, builder.apply(Operator::choose, Sort::flag, {condition, yes.mask, no.mask}));
  }
  return result;
}

Typed typed_site(ProgramBuilder& builder, const Typed& field, Site site) {
  const Operand& value = single(field);
  if (!field.field) {
    field.fail("this is one value, so it has no sites to pick from");
  }
  if (!field.mask.known || field.mask.at(index(site)) == 0) {
    field.fail(fmt::format("this {} no value at site {}", field.mask.known ? "has" : "may have",
                           in_quotes(builder.label(static_cast<std::uint32_t>(site)))));
  }
  return {.value = builder.at(value, site), .labels = field.labels, .stray_cell = field.stray_cell};
}

Typed typed_call(ProgramBuilder& builder, const BuiltInFunction& function,
                 std::span<const Typed> arguments) {
  const std::string& name = function.signature.name;
  const Typed& a = arguments.front();
  const Typed& b = arguments.back();
  if (function.form == BuiltInFunction::Form::missing) {
    if (!single(a).known || !a.field) {
      a.fail("only a known column can have missing values");
    }
    return {.value = builder.opposite(a.mask), .field = true};
  }
  if (function.form != BuiltInFunction::Form::arithmetic) {
    return reduced(builder, function, arguments);
  }
  const Operand first = number(builder, a, name);
  if (arguments.size() == 1) {
    return {builder.apply(function.op, Sort::number, {first}), a.mask, a.field};
  }
  return joined(builder,
                builder.apply(function.op, Sort::number, {first, number(builder, b, name)}), a, b);
}

Program program_answering(ProgramBuilder builder, const Typed& answer) {
  std::vector<std::uint32_t> labels;
  for (const Typed& part : answer.parts.empty() ? std::span(&answer, 1) : std::span(answer.parts)) {
    labels.insert(labels.end(), part.labels.begin(), part.labels.end());
    if (!part.field) {
      builder.add_part(part.value);
    } else if (!builder.per_world(part.mask)) {
      builder.add_field(part.value, part.mask);
    } else {
      part.fail(
          "an answer has the same parts in every world, but here the world decides which sites "
          "are kept; write 'if MASK then VALUE else 0', or use a reduction such as sum()");
    }
  }
  using enum AnswerType::Kind;
  const AnswerType::Kind kind = answer.field || !answer.parts.empty() ? tuple
                                : answer.value.sort == Sort::flag     ? boolean
                                : answer.value.sort == Sort::label    ? label
                                                                      : AnswerType::Kind::number;
  return std::move(builder).finish(kind, labels);
}

}  // namespace sonde
