#include "sonde/sim/query/expression/parameter_call.h"

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

namespace sonde {
namespace {

class ParameterFunction final : public QueryFunction {
 public:
  ParameterFunction(Parameter parameter, ValueType type)
      : parameter_(parameter),
        type_{type == ValueType::binary ? AnswerType::Kind::boolean : AnswerType::Kind::number} {}

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return false; }
  [[nodiscard]] std::span<const Parameter> parameters() const override { return {&parameter_, 1}; }

  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> /*visited*/,
                                 Arena& arena) const override {
    const Reals values = bank.parameter(parameter_);
    if (values.empty()) {
      throw std::logic_error("a model lists a parameter that its worlds lack");
    }
    if (type_.kind == AnswerType::Kind::number) {
      return only(values, arena);
    }
    const std::span<Word> flags = arena.take<Word>(words_for(bank.size()));
    pack_bits(bank.size(), flags, [=](std::size_t world) { return values[world] != 0; });
    return only(Bits(flags), arena);
  }

 private:
  Parameter parameter_;
  AnswerType type_;
};

}  // namespace

std::string spell(const ParameterTraits& parameter) {
  return fmt::format("{}({})", parameter.name, fmt::join(parameter.arguments, ", "));
}

Parameter find_parameter(const Domain& domain, const ParameterTraits& wanted) {
  if (const std::optional<Parameter> found = domain.find(wanted)) {
    return *found;
  }
  std::vector<std::string> namesakes;
  for (const ParameterTraits& parameter : domain.parameters) {
    if (parameter.name == wanted.name) {
      namesakes.push_back(spell(parameter));
    }
  }
  if (namesakes.empty()) {
    throw InputError(fmt::format(
        "this model has no {}; that needs a model which is left to learn it, such as an \"acygp\" "
        "whose attributes are not fully described",
        spell(wanted)));
  }
  throw InputError(unknown_name("parameter", spell(wanted), namesakes));
}

std::shared_ptr<const QueryFunction> parameter_function(Parameter parameter, ValueType type) {
  return std::make_shared<ParameterFunction>(parameter, type);
}

}  // namespace sonde
