#pragma once

#include <span>

#include "sonde/sim/query/expression/operators.h"
#include "sonde/sim/query/function.h"

namespace sonde {

/// A function that every expression can call. Two may share a name if their parameters differ.
struct BuiltInFunction {
  enum class Form {
    arithmetic,  ///< Of numbers, site by site.
    reduction,   ///< Of a field.
    all,         ///< The opposite of `any` of the opposite.
    missing,
    model_parameter,
  };

  FunctionSignature signature;
  Form form;
  Operator op{};
};

[[nodiscard]] std::span<const BuiltInFunction> built_in_functions();

}  // namespace sonde
