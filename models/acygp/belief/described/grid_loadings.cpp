#include "sonde/models/acygp/belief/described/grid_loadings.h"

#include <fmt/core.h>

#include <map>
#include <stdexcept>

#include "sonde/models/acygp/belief/described/latent_field.h"
#include "sonde/models/acygp/belief/kernel_factors.h"

namespace sonde {
namespace {

using Eigen::Index;

/// The distinct values that some of the inputs take together.
struct GridAxis {
  /// The axis has `count` inputs from `first` on.
  GridAxis(const Eigen::MatrixXd& inputs, Index first, Index count) {
    std::map<std::vector<double>, std::uint32_t> known;
    std::vector<double> values(inputs.cols());
    for (Index point = 0; point < inputs.rows(); ++point) {
      Eigen::Map<Eigen::RowVectorXd>(&values[first], count) =
          inputs.row(point).segment(first, count);
      const auto line = known.try_emplace(values, static_cast<std::uint32_t>(known.size())).first;
      changes += point > 0 && line->second != line_of.back() ? 1 : 0;
      line_of.push_back(line->second);
    }
    lines.resize(std::ssize(known), inputs.cols());
    for (const auto& [where, line] : known) {
      lines.row(line) = Eigen::Map<const Eigen::RowVectorXd>(where.data(), inputs.cols());
    }
  }

  Eigen::MatrixXd lines;               ///< A row a value, with 0 for the other inputs.
  std::vector<std::uint32_t> line_of;  ///< By point.
  std::size_t changes = 0;             ///< Of line, from one point to the next.
};

}  // namespace

std::optional<Loadings> grid_loadings(const AttributeLaw& law, const Eigen::MatrixXd& inputs,
                                      double tolerance) {
  const Index most_nodes_a_point = inputs.rows() > many_points ? 16 : 2;
  constexpr Index most_factors = 65'536;
  if (law.kernel.kind != KernelKind::rbf || inputs.cols() < 2) {
    return std::nullopt;
  }
  GridAxis across(inputs, 0, 1);
  GridAxis down(inputs, 1, inputs.cols() - 1);
  if (across.lines.rows() * down.lines.rows() > most_nodes_a_point * inputs.rows()) {
    return std::nullopt;
  }
  if (across.changes < down.changes) {  // Draws are quickest along a line of `down`.
    std::swap(across, down);
  }

  const auto factors_of = [&](const GridAxis& axis, Index most) {
    KernelFactors found =
        factorise(law.kernel, axis.lines, tolerance / 2,
                  std::min(most, KernelFactors::most_loadings / axis.lines.rows()));
    if (found.left_out.size() > 0) {
      throw std::length_error(
          fmt::format("a field this rough on a grid of {} by {} needs more than the limit of {} "
                      "factors; use fewer sites or a longer length",
                      across.lines.rows(), down.lines.rows(), most_factors));
    }
    return std::move(found.loadings);
  };
  Eigen::MatrixXd of_down = factors_of(down, most_factors);
  Eigen::MatrixXd of_across = law.sd * factors_of(across, most_factors / of_down.rows());
  std::vector<Loadings::Node> nodes(inputs.rows());
  for (std::size_t point = 0; point < nodes.size(); ++point) {
    nodes[point] = {across.line_of[point], down.line_of[point]};
  }
  return Loadings(std::move(of_across), std::move(of_down), std::move(nodes));
}

}  // namespace sonde
