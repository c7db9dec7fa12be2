#include "sonde/models/acygp/belief/learning/world_processes.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;

/// Corrects draws from the prior by how far they miss the rows' `fields` (Matheron's rule).
void condition(const SamplingTarget::RowKernel& rows, MatrixXf& fields, MatrixXf& factors,
               QuickNoise& noise) {
  const MatrixXf loadings = rows.loadings.transpose();
  fields.noalias() -= loadings * factors;
  fields -= rows.own_sds.asDiagonal() * noise.normals(fields.rows(), fields.cols());
  factors.noalias() += rows.corrections * fields;
}

}  // namespace

WorldProcesses::WorldProcesses(const SamplingTarget& target, const Population::Sample& sample,
                               std::size_t attribute, Key key)
    : menu_(target.model->menu(attribute)),
      latents_(target.model->terms(attribute)),
      factors_(menu_.size()),
      columns_(sample.picks.size()) {
  std::vector<std::vector<std::size_t>> worlds(menu_.size());
  for (std::size_t world = 0; world < columns_.size(); ++world) {
    worlds[sample[world][attribute].kernel].push_back(world);
  }
  RandomStream seeds(key);
  QuickNoise noise(seeds);
  Index column = 0;
  for (std::size_t kernel = 0; kernel < menu_.size(); ++kernel) {
    if (worlds[kernel].empty()) {
      continue;
    }
    MatrixXf fields(target.evidence.rows(), std::ssize(worlds[kernel]) * latents_);
    for (const Index first = column; const std::size_t world : worlds[kernel]) {
      fields.middleCols(column - first, latents_) = sample[world][attribute].field.cast<float>();
      columns_[world] = column;
      column += latents_;
    }
    factors_[kernel] = noise.normals(menu_.factors(kernel).loadings.rows(), fields.cols());
    if (fields.rows() > 0) {
      condition(target.row_kernel(attribute, kernel), fields, factors_[kernel], noise);
    }
  }
}

MatrixXf WorldProcesses::at(Index first, Index count, QuickNoise& noise) const {
  MatrixXf fields(count, std::ssize(columns_) * latents_);
  Index column = 0;
  for (std::size_t kernel = 0; kernel < factors_.size(); ++kernel) {
    const MatrixXf& factors = factors_[kernel];
    if (factors.cols() == 0) {
      continue;
    }
    const auto& [loadings, left_out] = menu_.factors(kernel);
    auto own = fields.middleCols(column, factors.cols());
    own.noalias() = loadings.middleCols(first, count).transpose() * factors;
    if (left_out.size() > 0) {
      own += left_out.segment(first, count).cwiseSqrt().asDiagonal() *
             noise.normals(count, own.cols());
    }
    column += factors.cols();
  }
  return fields;
}

}  // namespace sonde
