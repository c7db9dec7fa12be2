#include <algorithm>
#include <numeric>
#include <utility>

#include "sonde/models/acygp/heterogeneous/process.h"

namespace sonde {
namespace {

using Eigen::Index;

/// The places that blocks are cut from. Those are the inputs of the first group, if they vary, so
/// that visits to one site on several dates stay together.
Eigen::MatrixXd places_to_cut(const ModelSpec& spec, const Eigen::MatrixXd& inputs) {
  constexpr double later_groups = 1.0 / 64;
  Eigen::MatrixXd places = unitless_places(inputs, input_spreads(spec, inputs));
  for (Index input = 0; input < places.cols(); ++input) {
    places.col(input) *= spec.inputs[input].group == spec.inputs[0].group ? 1 : later_groups;
  }
  return places;
}

/// Cuts a block into `parts` with as many rows heard in each, across its longest side each time.
void cut(ProcessLayout::Block block, Index parts, const Eigen::MatrixXd& places,
         ProcessLayout& layout) {
  if (parts <= 1) {
    layout.blocks.push_back(std::move(block));
    return;
  }
  auto& [heard, elsewhere] = block;
  const Eigen::MatrixXd own = places(layout.rows, Eigen::all)(heard, Eigen::all);
  Index side = 0;
  (own.colwise().maxCoeff() - own.colwise().minCoeff()).maxCoeff(&side);
  const auto along = [&](Index i) { return places(layout.rows[i], side); };
  std::ranges::stable_sort(heard, {}, along);
  const auto middle = heard.begin() + std::ssize(heard) * (parts / 2) / parts;
  const double border = (along(*(middle - 1)) + along(*middle)) / 2;
  const auto far = std::ranges::stable_partition(
      elsewhere, [&](Index row) { return places(row, side) < border; });
  cut({{heard.begin(), middle}, {elsewhere.begin(), far.begin()}}, parts / 2, places, layout);
  cut({{middle, heard.end()}, {far.begin(), far.end()}}, parts - parts / 2, places, layout);
}

}  // namespace

ProcessLayout lay_out(const ModelSpec& spec, const Eigen::MatrixXd& inputs, RowList rows,
                      const LayoutOptions& options) {
  constexpr Index very_many_rows = 3000;
  constexpr Index usual_inducing_points = 200;
  const Index count = std::ssize(rows);
  ProcessLayout::Block whole{.heard = RowList(count)};
  std::iota(whole.heard.begin(), whole.heard.end(), 0);
  for (Index row = 0; row < inputs.rows(); ++row) {
    if (!std::ranges::binary_search(rows, row)) {
      whole.elsewhere.push_back(row);
    }
  }

  ProcessLayout layout{.inputs = &inputs, .rows = std::move(rows)};
  const Index inducing = options.inducing_points > 0 ? options.inducing_points
                         : count > very_many_rows    ? usual_inducing_points
                                                     : count;
  if (inducing < count) {
    layout.inducing = inducing_inputs(spec, inputs(layout.rows, Eigen::all), inducing);
    layout.blocks = {std::move(whole)};
  } else {
    const Index parts = inputs.cols() == 0 ? 1 : 1 + (count - 1) / options.block_rows;
    cut(std::move(whole), parts, places_to_cut(spec, inputs), layout);
  }
  return layout;
}

}  // namespace sonde
