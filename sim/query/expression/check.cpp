#include "sonde/sim/query/expression/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <map>
#include <utility>

#include "sonde/sim/query/expression/parameter_call.h"
#include "sonde/sim/query/expression/program_function.h"
#include "sonde/sim/query/expression/typing.h"

namespace sonde {
namespace {

/// Runs `look_up`, and places at `offset` any InputError that it throws.
auto placed(std::size_t offset, const auto& look_up) {
  try {
    return look_up();
  } catch (const InputError& error) {
    throw ExpressionMistake(offset, error.what());
  }
}

std::string usage(const FunctionSignature& signature) {
  return fmt::format("{}({})", signature.name, fmt::join(signature.parameters, ", "));
}

Typed number_in(const Syntax& piece) {
  const std::string& text = piece.text;
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{} ||
      value != saturated(value)) {
    throw ExpressionMistake(piece.offset, "this number is out of range; the largest is 3.4e38");
  }
  const bool whole = text.find_first_not_of("0123456789") == std::string::npos;
  return {.value = Operand::constant(Sort::number, value),
          .id = whole ? std::optional(text) : std::nullopt};
}

/// A stack machine over the pieces of an expression.
class Checker {
 public:
  explicit Checker(const Vocabulary& vocabulary)
      : vocabulary_(vocabulary), builder_(vocabulary.domain) {}

  std::shared_ptr<const QueryFunction> check(std::span<const Syntax> pieces) && {
    for (const Syntax& piece : pieces) {
      take(piece);
    }
    const Typed& answer = stack_.back();
    if (last_call_ && answer.parts.empty() && !answer.field && !answer.value.known &&
        answer.value.slot == last_call_->slot) {
      return last_call_->function;
    }
    if (tuple_call_) {
      throw ExpressionMistake(*tuple_call_,
                              "this function gives a tuple, so it can only be the whole answer");
    }
    auto function = function_of(program_answering(std::move(builder_), answer));
    if (certain_ && !function->uses_world() && !function->uses_visited()) {
      throw ExpressionMistake(*certain_);
    }
    return function;
  }

 private:
  struct Bracket {
    const Syntax* piece;
    std::size_t height;                ///< Of the stack when it opened.
    const ScenarioFunction* function;  ///< If it calls one.
  };

  struct LastCall {
    std::shared_ptr<const QueryFunction> function;
    Slot slot;
  };

  void take(const Syntax& piece) {
    using enum Syntax::Kind;
    switch (piece.kind) {
      case number:
        return push(number_in(piece), piece.offset);
      case label:
        return push(label_in(piece), piece.offset);
      case name:
        return push(named(piece), piece.offset);
      case keyword:
        return push(piece.text == "visited" ? Typed{.value = builder_.visited(), .field = true}
                                            : Typed{.value = Operand::constant(
                                                        Sort::flag, piece.text == "true" ? 1 : 0)},
                    piece.offset);
      case prefix:
        return push(typed_prefix(builder_, piece.text, pop(1)[0]), piece.offset);
      case infix: {
        const std::vector<Typed> sides = pop(2);
        return push(typed_infix(builder_, piece.text, sides[0], sides[1]), sides[0].offset);
      }
      case choice: {
        const std::vector<Typed> parts = pop(3);
        return push(typed_choice(builder_, parts[0], parts[1], parts[2]), piece.offset);
      }
      case site: {
        const Typed field = pop(1)[0];
        const Site at{placed(piece.offset, [&] { return domain().sites.index(piece.text); })};
        return push(typed_site(builder_, field, at), field.offset);
      }
      case open:
        return brackets_.push_back({&piece, stack_.size(), callee(piece)});
      case close:
        return close_bracket();
    }
  }

  void push(Typed typed, std::size_t offset) {
    typed.offset = offset;
    stack_.push_back(std::move(typed));
  }

  std::vector<Typed> pop(std::size_t count) {
    const auto first = stack_.end() - static_cast<std::ptrdiff_t>(count);
    std::vector<Typed> top(std::make_move_iterator(first), std::make_move_iterator(stack_.end()));
    stack_.erase(first, stack_.end());
    return top;
  }

  [[nodiscard]] const Domain& domain() const { return vocabulary_.domain; }

  Typed label_in(const Syntax& piece) {
    const std::uint32_t code = builder_.code(piece.text);
    return {.value = Operand::constant(Sort::label, code), .labels = {code}, .id = piece.text};
  }

  std::vector<std::uint32_t> codes_of(std::span<const std::string> labels) {
    std::vector<std::uint32_t> codes;
    codes.reserve(labels.size());
    for (const std::string& label : labels) {
      codes.push_back(builder_.code(label));
    }
    return codes;
  }

  static bool names_parameter(const Bracket& bracket) {
    return bracket.function == nullptr &&
           std::ranges::any_of(built_in_functions(), [&](const BuiltInFunction& function) {
             return function.form == BuiltInFunction::Form::model_parameter &&
                    function.signature.name == bracket.piece->text;
           });
  }

  Typed named(const Syntax& piece) {
    if (!brackets_.empty() && brackets_.back().function != nullptr) {
      throw ExpressionMistake(piece.offset,
                              fmt::format("an id goes in quotes: \"{}\"", piece.text));
    }
    if (!brackets_.empty() && names_parameter(brackets_.back())) {
      return label_in(piece);
    }
    if (const auto found = domain().attributes.find(piece.text)) {
      Typed attribute{.value = builder_.attribute(Attribute{*found}), .field = true};
      attribute.labels = codes_of(domain().labels(Attribute{*found}));
      return attribute;
    }
    const auto column = std::ranges::find(domain().columns, piece.text, &KnownColumn::name);
    if (column == domain().columns.end()) {
      throw ExpressionMistake(piece.offset, unknown_value(piece.text));
    }
    if (!columns_.contains(piece.text)) {
      columns_.emplace(piece.text, typed_column(builder_, *column));
    }
    return columns_.at(piece.text);
  }

  [[nodiscard]] std::string unknown_value(const std::string& name) const {
    if (std::ranges::count(function_names(), name) > 0) {
      return fmt::format("'{0}' is a function; call it as {0}(...)", name);
    }
    std::vector<std::string> names(domain().attributes.all().begin(),
                                   domain().attributes.all().end());
    for (const KnownColumn& column : domain().columns) {
      if (!domain().attributes.find(column.name)) {
        names.push_back(column.name);
      }
    }
    names.emplace_back("visited");
    return unknown_name("name", name, names);
  }

  [[nodiscard]] std::vector<std::string> function_names() const {
    std::vector<std::string> names;
    for (const ScenarioFunction& function : vocabulary_.functions) {
      names.push_back(function.signature.name);
    }
    for (const BuiltInFunction& function : built_in_functions()) {
      if (std::ranges::count(names, function.signature.name) == 0) {
        names.push_back(function.signature.name);
      }
    }
    return names;
  }

  /// Null for a plain bracket or a built-in function. A scenario's function hides a built-in one.
  [[nodiscard]] const ScenarioFunction* callee(const Syntax& open) const {
    const auto is_it = [&](const auto& function) { return function.signature.name == open.text; };
    if (const auto own = std::ranges::find_if(vocabulary_.functions, is_it);
        own != vocabulary_.functions.end()) {
      return &*own;
    }
    if (!open.text.empty() && std::ranges::none_of(built_in_functions(), is_it)) {
      throw ExpressionMistake(open.offset, unknown_name("function", open.text, function_names()));
    }
    return nullptr;
  }

  void close_bracket() {
    const auto [open, height, function] = brackets_.back();
    const bool parameter = names_parameter(brackets_.back());
    brackets_.pop_back();
    std::vector<Typed> items = pop(stack_.size() - height);
    push(function != nullptr   ? scenario_call(*function, items, open->offset)
         : parameter           ? parameter_call(*open, items)
         : !open->text.empty() ? built_in_call(*open, items)
         : items.size() == 1   ? std::move(items[0])
                               : tuple_of(items),
         open->offset);
  }

  static Typed tuple_of(std::span<const Typed> items) {
    Typed tuple;
    for (const Typed& item : items) {
      const auto parts = item.parts.empty() ? std::span(&item, 1) : std::span(item.parts);
      tuple.parts.insert(tuple.parts.end(), parts.begin(), parts.end());
    }
    return tuple;
  }

  Typed built_in_call(const Syntax& open, std::span<const Typed> arguments) {
    std::vector<std::string> usages;
    for (const BuiltInFunction& function : built_in_functions()) {
      if (function.signature.name == open.text) {
        if (function.signature.parameters.size() == arguments.size()) {
          return typed_call(builder_, function, arguments);
        }
        usages.push_back(usage(function.signature));
      }
    }
    throw ExpressionMistake(
        open.offset, fmt::format("wrong number of arguments; write {}", fmt::join(usages, " or ")));
  }

  Typed parameter_call(const Syntax& open, std::span<const Typed> arguments) {
    ParameterTraits wanted{.name = open.text};
    for (const Typed& argument : arguments) {
      if (!argument.id) {
        argument.fail(fmt::format("'{}' is about the model, and takes only names", open.text));
      }
      wanted.arguments.push_back(*argument.id);
    }
    const Parameter parameter =
        placed(open.offset, [&] { return find_parameter(domain(), wanted); });
    const ParameterTraits& traits = domain().parameters[index(parameter)];
    const bool binary = traits.type == ValueType::binary;
    const Sort sort = binary ? Sort::flag : Sort::number;
    if (!traits.certain) {
      return {.value = builder_.call(parameter_function(parameter, traits.type), sort)};
    }
    certain_.emplace(
        open.offset,
        fmt::format(
            "the model is certain that {} is {}, so there is nothing to learn; "
            "leave it open in [model]",
            spell(traits),
            binary ? fmt::to_string(*traits.certain != 0) : fmt::to_string(*traits.certain)));
    return {.value = Operand::constant(sort, *traits.certain)};
  }

  Typed scenario_call(const ScenarioFunction& offered, std::span<const Typed> arguments,
                      std::size_t offset) {
    if (arguments.size() != offered.signature.parameters.size()) {
      throw ExpressionMistake(offset,
                              "wrong number of arguments; write " + usage(offered.signature));
    }
    FunctionCall call{.known = vocabulary_.known};
    for (const Typed& argument : arguments) {
      if (!argument.id) {
        argument.fail("expected an id, in quotes unless it is a whole number");
      }
      call.arguments.push_back(*argument.id);
    }
    const auto function = placed(arguments.size() == 1 ? arguments[0].offset : offset,
                                 [&] { return offered.bind(call); });
    const AnswerType& type = function->type();
    using enum AnswerType::Kind;
    const Sort sort = type.kind == boolean ? Sort::flag
                      : type.kind == label ? Sort::label
                                           : Sort::number;
    Typed result{.value = builder_.call(function, sort), .labels = codes_of(type.labels)};
    last_call_ = {function, result.value.slot};
    tuple_call_ = type.kind == tuple ? offset : tuple_call_;
    return result;
  }

  const Vocabulary& vocabulary_;
  ProgramBuilder builder_;
  std::vector<Typed> stack_;
  std::vector<Bracket> brackets_;
  std::map<std::string, Typed> columns_;  ///< Those used so far.
  std::optional<LastCall> last_call_;
  std::optional<std::size_t> tuple_call_;  ///< The offset of a call that gives a tuple.
  std::optional<ExpressionMistake>
      certain_;  ///< What to say if a certain parameter is all there is.
};

}  // namespace

std::shared_ptr<const QueryFunction> check_expression(std::span<const Syntax> pieces,
                                                      const Vocabulary& vocabulary) {
  return Checker(vocabulary).check(pieces);
}

}  // namespace sonde
