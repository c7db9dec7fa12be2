#include "sonde/models/acygp/homogeneous/shared_rows.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sonde/core/random.h"
#include "sonde/models/acygp/homogeneous/inducing_basis.h"

namespace sonde {
namespace {

using Eigen::Index;

constexpr Index block_rows = 48;

/// The rows with the least keys.
RowList least(const RowList& rows, const auto& key) {
  RowList order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(order, order.begin() + block_rows, {},
                            [&](Index at) { return std::pair(key(at), at); });
  order.resize(block_rows);
  for (Index& at : order) {
    at = rows[at];
  }
  return order;
}

std::vector<RowList> sketch_blocks(const Eigen::MatrixXd& places, const RowList& rows) {
  const Index pairs = std::clamp<Index>(std::ssize(rows) / (3 * block_rows), 2, 8);
  std::vector<RowList> blocks;
  for (const Index centre : far_apart(places, pairs)) {
    const Eigen::ArrayXd squares = squared_distances(places, centre);
    blocks.push_back(least(rows, [&](Index at) { return squares[at]; }));
    const std::uint64_t salt = scramble(blocks.size());
    blocks.push_back(least(rows, [&](Index at) { return scramble(salt + at); }));
  }
  return blocks;
}

}  // namespace

const GramMoments& GriddedPanel::at(const Kernel& kernel, double ratio) {
  const Eigen::VectorXd parameters = kernel.parameters();
  std::vector<double> numbers(parameters.begin(), parameters.end());
  numbers.push_back(ratio);
  const auto [entry, added] = remembered_.try_emplace({kernel.kind, std::move(numbers)});
  if (added) {
    entry->second = panel_->moments(kernel, ratio);
  }
  return entry->second;
}

SharedRows::SharedRows(const ModelSpec& spec, const StandardTable& table, RowList rows,
                       const Eigen::MatrixXd& inducing)
    : table_(table), inducing_(inducing), rows_(std::move(rows)), uncertain_(table.hidden) {
  for (const Index row : rows_) {
    uncertain_ |= table.modelled & ~table.read_in[row];
  }
  if (std::ssize(rows_) > 2 * block_rows) {
    const Eigen::MatrixXd inputs = table.inputs(rows_, Eigen::all);
    blocks_ = sketch_blocks(unitless_places(inputs, input_spreads(spec, inputs)), rows_);
    if (inputs.rows() >= 600 && inducing.rows() == 0 && uncertain_ == 0) {
      shortcut_inputs_ = inducing_inputs(spec, inputs, inputs.rows() / 5);
    }
  }
}

void SharedRows::fill(const Filling& filling) {
  whole_ = std::make_unique<GriddedPanel>(inducing_.rows() == 0
                                              ? exact_panel(table_, filling, rows_)
                                              : induced_panel(table_, filling, rows_, inducing_));
  if (!blocks_.empty()) {
    sketch_ = std::make_unique<GriddedPanel>(composite_panel(table_, filling, blocks_));
  }
  if (shortcut_inputs_.rows() > 0) {
    shortcut_ = induced_panel(table_, filling, rows_, shortcut_inputs_);
  }
}

Panel* SharedRows::shortcut(const Kernel& kernel, double ratio) const {
  const bool enough = shortcut_ && InducingBasis(kernel, ratio, shortcut_inputs_).inputs.rows() <
                                       shortcut_inputs_.rows();
  return enough ? shortcut_.get() : nullptr;
}

}  // namespace sonde
