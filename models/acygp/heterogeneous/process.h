#pragma once

// Gaussian process regression with a noise of its own at each row: the linear algebra behind a
// variational posterior.

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "sonde/models/acygp/heterogeneous/row_moments.h"
#include "sonde/models/acygp/kernel.h"
#include "sonde/models/acygp/places.h"

namespace sonde {

/// How a process is made affordable. Either the table is cut into blocks of near neighbours, which
/// are taken to be independent, or its rows are tied together by inducing points alone.
struct ProcessLayout {
  struct Block {
    RowList heard;      ///< Indices into `rows`.
    RowList elsewhere;  ///< The other rows of the table that lie in it.
  };

  const Eigen::MatrixXd* inputs = nullptr;  ///< Of the whole table.
  RowList rows;                             ///< Those where something is heard of the process.
  std::vector<Block> blocks;
  Eigen::MatrixXd inducing;  ///< With any of these, there is one block.
};

struct LayoutOptions {
  Eigen::Index block_rows = 128;     ///< The most that are heard in one block.
  Eigen::Index inducing_points = 0;  ///< 0: none unless very many rows are heard.
};

[[nodiscard]] ProcessLayout lay_out(const ModelSpec& spec, const Eigen::MatrixXd& inputs,
                                    RowList rows, const LayoutOptions& options);

/// By the log of the process's sd, and by Kernel::parameters().
struct ProcessGradient {
  double sd = 0;
  Eigen::VectorXd kernel;
};

/// The inverse A of a process's covariance plus noise, at the rows heard. Targets y have the
/// "pulls" A y.
class NoisyProcess {
 public:
  virtual ~NoisyProcess() = default;

  [[nodiscard]] virtual Eigen::MatrixXd solve(const Eigen::MatrixXd& targets) const = 0;
  /// Of the log density of the targets that have these pulls.
  [[nodiscard]] virtual ProcessGradient gradient(const Eigen::VectorXd& pulls) const = 0;
  /// The posterior at the rows of one block that are not heard.
  [[nodiscard]] virtual RowMoments elsewhere(std::size_t block,
                                             const Eigen::VectorXd& pulls) const = 0;

  Eigen::ArrayXd diagonal;     ///< Of A.
  double log_determinant = 0;  ///< Of the size of the determinant of A's inverse.
};

/// It refers to its layout, and what it makes refers to it.
class ProcessPrior {
 public:
  virtual ~ProcessPrior() = default;

  /// `noises` are variances. Negative ones widen the posterior; if it is then improper, the result
  /// is null.
  [[nodiscard]] virtual std::unique_ptr<NoisyProcess> with(const Eigen::ArrayXd& noises) const = 0;
};

[[nodiscard]] std::unique_ptr<ProcessPrior> process_prior(const ProcessLayout& layout,
                                                          const Kernel& kernel, double sd);

/// The process at every row of the table, given the sites at all rows but that one.
[[nodiscard]] RowMoments cavities_of(const ProcessLayout& layout, const Kernel& kernel, double sd,
                                     const GaussianSites& sites);

}  // namespace sonde
