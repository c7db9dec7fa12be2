#include "sonde/sim/query/gaussian/gaussian_forecaster.h"

#include <algorithm>
#include <utility>

#include "sonde/sim/query/cell_forecaster.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/gaussian/mixed_forecaster.h"
#include "sonde/sim/query/gaussian/nested_forecaster.h"
#include "sonde/sim/query/query_reach.h"
#include "sonde/sim/query/regression/regression_forecaster.h"

namespace sonde {
namespace {

/// For a forecaster that only gives showings, and so need not know the query.
Footing without_query(Footing footing) {
  footing.query = {.objective = {.kind = Objective::Kind::information}};
  return footing;
}

}  // namespace

std::unique_ptr<Forecaster> make_gaussian_forecaster(Footing footing) {
  const Query& query = footing.query;
  const bool closed = has_closed_form(query, *footing.belief);
  const bool reveals_only = !closed && (!query.of || query.spread == Spread::wide);
  const auto make_real = closed || reveals_only ? make_linear_forecaster : make_nested_forecaster;
  const auto binary = [](const AttributeTraits& each) { return each.type == ValueType::binary; };
  if (std::ranges::none_of(footing.belief->domain()->traits, binary)) {
    return make_real(std::move(footing));
  }
  if (reveals_only) {
    return make_mixed_forecaster(footing, make_real(footing), make_cell_forecaster(footing),
                                 Scored::by_sum);
  }
  if (closed || reach_of(*query.of, *footing.belief, word_bits, footing.key).reals) {
    return make_mixed_forecaster(footing, make_real(footing),
                                 make_cell_forecaster(without_query(footing)), Scored::by_real);
  }
  return make_mixed_forecaster(footing, make_linear_forecaster(without_query(footing)),
                               make_flag_forecaster(footing), Scored::by_binary);
}

}  // namespace sonde
