#include "sonde/sim/query/expression/functions.h"

#include <vector>

namespace sonde {

std::span<const BuiltInFunction> built_in_functions() {
  using enum BuiltInFunction::Form;
  using Op = Operator;
  static const std::vector<BuiltInFunction> functions{
      {{"count", {"flags"}, "at how many sites it is true"}, reduction, Op::count},
      {{"any", {"flags"}, "whether it is true at some site"}, reduction, Op::any},
      {{"all", {"flags"}, "whether it is true at every site"}, all},
      {{"sum", {"field"}, "the total over sites"}, reduction, Op::sum},
      {{"mean", {"field"}, "the mean over sites, weighted by their areas"}, reduction, Op::mean},
      {{"min", {"field"}, "the smallest value at any site"}, reduction, Op::min},
      {{"max", {"field"}, "the largest value at any site"}, reduction, Op::max},
      {{"argmin", {"field"}, "the first site with the smallest value"}, reduction, Op::argmin},
      {{"argmax", {"field"}, "the first site with the largest value"}, reduction, Op::argmax},
      {{"quantile", {"field", "share"}, "the value that this share of the sites lie below"},
       reduction,
       Op::quantile},
      {{"min", {"a", "b"}, "the smaller of two numbers"}, arithmetic, Op::lesser},
      {{"max", {"a", "b"}, "the larger of two numbers"}, arithmetic, Op::greater},
      {{"abs", {"x"}, "x without its sign"}, arithmetic, Op::abs},
      {{"sqrt", {"x"}, "the square root; 0 if x is negative"}, arithmetic, Op::sqrt},
      {{"exp", {"x"}, "e to the power x"}, arithmetic, Op::exp},
      {{"log", {"x"}, "the natural logarithm; 0 unless x is positive"}, arithmetic, Op::log},
      {{"floor", {"x"}, "the largest whole number that is not above x"}, arithmetic, Op::floor},
      {{"missing", {"column"}, "whether a known column has no value at the site"}, missing},
      {{"edge", {"from", "to"}, "whether one attribute acts on another"}, model_parameter},
      {{"weight", {"from", "to"}, "how strongly one attribute acts on another"}, model_parameter},
      {{"length", {"attribute"}, "how far an attribute's correlations reach"}, model_parameter},
  };
  return functions;
}

}  // namespace sonde
