#include "sonde/models/acygp/belief/described/field_priors.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "sonde/models/acygp/belief/described/grid_loadings.h"
#include "sonde/models/acygp/belief/kernel_factors.h"
#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/structure/graph.h"
#include "sonde/sim/estimators/resolution.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

/// Of a process on each of whose factors `sharers` attributes will load.
Loadings own_loadings(const AcyGpSetting& setting, std::size_t attribute, double tolerance,
                      Index sharers) {
  const AttributeLaw& law = (*setting.laws)[attribute];
  const bool normal = setting.spec.attributes[attribute].type == AttributeType::normal;
  if (sharers == 1 && setting.points() > (normal ? many_normal_points : many_points)) {
    if (std::optional<Loadings> on_grid = grid_loadings(law, setting.inputs, tolerance)) {
      return *std::move(on_grid);
    }
  }
  const Index most = KernelFactors::most_loadings / std::max<Index>(setting.points(), 1) / sharers;
  KernelFactors factors = factorise(law.kernel, setting.inputs, tolerance, most);
  if (factors.left_out.size() > 0) {
    throw std::length_error(fmt::format(
        "a field this rough at {} sites needs more than the limit of {} factors; "
        "use fewer sites or a longer length, or a grid of x,y with the rbf kernel and no edges",
        setting.points(), most));
  }
  factors.loadings *= law.sd;
  return Loadings(std::move(factors.loadings));
}

/// An attribute's process, with its mean and what known columns add to it.
LatentField own_field(const AcyGpSetting& setting, std::size_t attribute, double tolerance,
                      Index sharers = 1) {
  const AttributeLaw& law = (*setting.laws)[attribute];
  LatentField field{Eigen::VectorXd::Constant(setting.points(), law.mean[0]),
                    own_loadings(setting, attribute, tolerance, sharers)};
  for (const auto& [parent, weights] : law.parents) {
    const AttributeSpec& column = setting.spec.attributes[parent];
    for (std::size_t term = 0; column.known && term < column.terms(); ++term) {
      const auto term_of = [&, its = ValueLaw(column, 0)](double value) {
        return its.term(value, term);
      };
      field.means +=
          weights(0, static_cast<Index>(term)) * setting.column(parent).unaryExpr(term_of);
    }
  }
  return field;
}

BinaryFieldPointer binary_prior(const AcyGpSetting& setting, std::size_t attribute) {
  // Leaving out a variance v of f moves no chance by more than v / 20.
  constexpr double variance_left_out = 1e-3;
  const double sd = (*setting.laws)[attribute].sd;
  return std::make_shared<BinaryField>(std::make_shared<LatentField>(
      own_field(setting, attribute, variance_left_out / std::max(1.0, sd * sd))));
}

/// What a unit of each member's own field (a column) adds to each member (a row), along all paths.
MatrixXd total_effects(const Laws& laws, AttributeSet group) {
  const auto members = static_cast<Index>(size_of(group));
  const auto member = [&](std::size_t attribute) {
    return static_cast<Index>(size_of(group & (set_of(attribute) - 1)));
  };
  MatrixXd direct = MatrixXd::Zero(members, members);
  for (const std::size_t child : Members{group}) {
    for (const auto& [parent, weights] : laws[child].parents) {
      if (has_member(group, parent)) {
        direct(member(child), member(parent)) = weights(0, 0);
      }
    }
  }
  MatrixXd total = MatrixXd::Identity(members, members);
  for (Index edges = 1; edges < members; ++edges) {
    total = MatrixXd::Identity(members, members) + direct * total;
  }
  return total;
}

/// Adds a member's own field to the joint one, with factors of its own.
void add_field(LatentField own, const Eigen::VectorXd& effects, LatentField& joint) {
  const Index members = effects.size();
  if (members == 1) {
    joint = std::move(own);
    return;
  }
  const Index rank = own.loadings.factors();
  MatrixXd loadings = joint.loadings.across();
  loadings.conservativeResize(loadings.rows() + rank, joint.means.size());
  for (Index point = 0; point < own.means.size(); ++point) {
    joint.means.segment(point * members, members) += own.means[point] * effects;
    loadings.bottomRows(rank).middleCols(point * members, members) =
        own.loadings.across().col(point).lazyProduct(effects.transpose());
  }
  joint.loadings = Loadings(std::move(loadings));
}

NormalFieldPointer normal_prior(const AcyGpSetting& setting, AttributeSet group) {
  constexpr double tolerance = finest_spread * finest_spread / 100;
  const MatrixXd effects = total_effects(*setting.laws, group);
  const Index members = effects.rows();
  auto prior = std::make_shared<NormalPrior>();
  prior->latent.means.setZero(setting.points() * members);
  Eigen::VectorXd sds(members);
  Eigen::VectorXd scatters(members);
  for (const std::size_t attribute : Members{group}) {
    const Index member = std::ssize(prior->attributes);
    prior->attributes.push_back(static_cast<Attribute>(attribute));
    add_field(own_field(setting, attribute, tolerance, members), effects.col(member),
              prior->latent);
    scatters[member] = (*setting.laws)[attribute].scatter;
    sds[member] = std::hypot((*setting.laws)[attribute].sd, scatters[member]);
  }
  prior->resolutions = finest_spread * (effects * sds.asDiagonal()).rowwise().norm();
  if (!scatters.isZero(0)) {
    const MatrixXd root = effects * scatters.asDiagonal();
    prior->scatter = root * root.transpose();
  }
  return std::make_shared<NormalField>(std::move(prior));
}

/// For each attribute, those that edges join it to, itself among them.
std::vector<AttributeSet> joined(const AcyGpSetting& setting) {
  std::vector<AttributeSet> neighbours(setting.modelled());
  for (std::size_t child = 0; child < neighbours.size(); ++child) {
    neighbours[child] |= set_of(child);
    for (const ParentWeights& edge : (*setting.laws)[child].parents) {
      if (edge.parent < neighbours.size()) {
        neighbours[child] |= set_of(edge.parent);
        neighbours[edge.parent] |= set_of(child);
      }
    }
  }
  return ancestors_in(std::move(neighbours));
}

}  // namespace

AttributeFields field_priors(const AcyGpSetting& setting) {
  AttributeFields fields;
  for (const AttributeSet group : joined(setting)) {
    const std::size_t attribute = fields.size();
    if (const std::size_t first = *Members{group}; first < attribute) {
      fields.push_back(fields[first]);
    } else if (setting.spec.attributes[attribute].type == AttributeType::binary) {
      fields.emplace_back(binary_prior(setting, attribute));
    } else {
      fields.emplace_back(normal_prior(setting, group));
    }
  }
  return fields;
}

}  // namespace sonde
