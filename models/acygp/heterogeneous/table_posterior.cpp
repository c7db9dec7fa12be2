#include "sonde/models/acygp/heterogeneous/table_posterior.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sonde/models/acygp/heterogeneous/row_sampler.h"

namespace sonde {
namespace {

using Eigen::ArrayXXd;
using Eigen::Index;

constexpr Index draws_for_parents = 128;
constexpr Index draws_for_messages = 256;
constexpr Index draws_for_cells = 512;

AttributeSet parents_of_any(const Laws& laws) {
  AttributeSet parents = 0;
  for (const AttributeLaw& law : laws) {
    parents |= parents_in(law);
  }
  return parents;
}

/// Writes the terms of the uncertain cells `among` the attributes into one row of `terms`.
void copy_terms(const MixedTable& table, const RowSampler& sampler, AttributeSet among, Index row,
                RowMoments& terms) {
  for (const std::size_t attribute : Members{among}) {
    const RowMoments own = sampler.terms(attribute);
    const auto columns = Eigen::seqN(table.column(attribute).first_term, own.means.cols());
    terms.means(row, columns) = own.means;
    terms.variances(row, columns) = own.variances;
  }
}

/// The variance that errors in the learned numbers add to a latent value, after Akaike's final
/// prediction error. A learned scatter doubles it, since that is too small by as much.
double learning_variance(const ChildProblem& problem, const FamilyPosterior& family,
                         const RowMoments& cavities) {
  const MixedColumn& column = problem.column;
  const AttributeSpec& attribute = *column.attribute;
  const bool scatter = !attribute.scatter && !column.value_law(0).labelled();
  const double learned = problem.weights.open(family.parents) + (scatter ? 1 : 0) +
                         (attribute.sd ? 0 : 0.5) + (attribute.lengths.empty() ? 0.5 : 0);
  const auto readings = static_cast<double>(column.rows.size());
  if (readings == 0 || learned == 0) {
    return 0;
  }
  const ArrayXXd precisions = family.sites.precisions.abs();
  const double told =
      (precisions / (1 + precisions * cavities.variances(column.rows, Eigen::all))).mean();
  const double prior = 1 / std::pow(WeightSpace::prior_sd * column.scale, 2);
  return (scatter ? 2 : 1) / (told * std::max(readings / learned - 1, 1.0) + prior);
}

/// The mean and sd that Prediction has for a cell with these RowSampler::values().
ValueMoments summary_of(const AttributeSpec& attribute, const RowMoments& terms) {
  if (attribute.type != AttributeType::category) {
    return {terms.means(0, 0), std::sqrt(terms.variances(0, 0))};
  }
  Eigen::ArrayXd chances(terms.means.cols() + 1);
  chances << 1 - terms.means.sum(), terms.means.row(0).transpose();
  Index label = 0;
  const double chance = chances.maxCoeff(&label);
  return {static_cast<double>(label), std::sqrt(std::max(chance * (1 - chance), 0.0))};
}

}  // namespace

TablePosterior::TablePosterior(const MixedTable& table, const FitOptions& options)
    : table_(table),
      inducing_points_(static_cast<Index>(options.inducing_points)),
      key_{options.seed},
      problems_(size_of(table.all())),
      families_(problems_.size()) {
  const RowMoments terms = table.plain_terms();
  for (const std::size_t child : Members{table.modelled()}) {
    auto& problem = problems_[child] = std::make_unique<ChildProblem>(
        table, child, LayoutOptions{.inducing_points = inducing_points_});
    problem->regressors = problem->weights.standardise(terms.rows(problem->column.rows));
    families_[child] = first_guess(*problem);
  }
}

AttributeSet TablePosterior::update(const Laws& laws) {
  settle_all(laws, table_.modelled());
  const AttributeSet changed = table_.uncertain_anywhere() == 0 ? 0 : fill_parents(laws);
  settle_all(laws, changed);
  return changed;
}

void TablePosterior::settle_all(const Laws& laws, AttributeSet children) {
  for (const std::size_t child : Members{children}) {
    const AttributeLaw& law = laws[child];
    FamilyPosterior& family = families_[child];
    family.parents = parents_in(law);
    family.kernel = law.kernel;
    family.sd = law.sd;
    family.scatter = law.scatter;
    family.coefficients = problem(child).weights.coefficients(law);
    doubt_parents(problem(child), family);
    settle(problem(child), family, {.learn_weights = false});
  }
}

AttributeSet TablePosterior::fill_parents(const Laws& laws) {
  std::vector<RowMoments> processes(laws.size());
  for (const std::size_t child : Members{table_.modelled()}) {
    processes[child] = cavities_of(problem(child).layout, laws[child].kernel, laws[child].sd,
                                   process_sites(problem(child), families_[child]));
  }
  RowSampler sampler(table_, laws, processes);
  const auto fill = [&](Index row, AttributeSet among, RowMoments& terms, Index at) {
    if (const AttributeSet uncertain = among & table_.uncertain(row); uncertain != 0) {
      sampler.draw(row, among, draws_for_parents, key_);
      copy_terms(table_, sampler, uncertain, at, terms);
    }
  };
  if (first_terms_.means.size() == 0) {
    first_terms_ = table_.plain_terms();
    for (Index row = 0; row < table_.rows(); ++row) {
      if ((table_.read(row) & table_.modelled()) != 0) {
        fill(row, table_.all(), first_terms_, row);
      }
    }
  }

  AttributeSet changed = 0;
  for (const std::size_t child : Members{table_.modelled()}) {
    ChildProblem& own = *problems_[child];
    const RowList& rows = own.column.rows;
    RowMoments terms = first_terms_.rows(rows);
    for (Index i = 0; i < std::ssize(rows); ++i) {
      fill(rows[i], table_.all() & ~(set_of(child) | sampler.descendants(child)), terms, i);
    }
    RowMoments regressors = own.weights.standardise(terms);
    const auto change = (regressors.means - own.regressors.means).square() +
                        (regressors.variances.sqrt() - own.regressors.variances.sqrt()).square();
    // Less than this cannot move a score by much.
    if ((change.colwise().sum() > 0.05 * own.column.scale * own.column.scale).any()) {
      own.regressors = std::move(regressors);
      changed |= set_of(child);
    }
  }
  return changed;
}

std::vector<RowMoments> TablePosterior::cavities(const Laws& laws,
                                                 const std::vector<GaussianSites>& sites,
                                                 Index block_rows) const {
  std::vector<RowMoments> all(laws.size());
  for (const std::size_t child : Members{table_.modelled()}) {
    const auto& [precisions, shifts] = sites[child];
    if (precisions.size() == 0) {
      continue;
    }
    RowList heard;
    for (Index row = 0; row < table_.rows(); ++row) {
      if (!precisions.row(row).isZero(0)) {
        heard.push_back(row);
      }
    }
    const ProcessLayout layout =
        lay_out(table_.spec(), table_.inputs(), heard, {block_rows, inducing_points_});
    all[child] = cavities_of(layout, laws[child].kernel, laws[child].sd,
                             {precisions(heard, Eigen::all), shifts(heard, Eigen::all)});
  }
  return all;
}

// Expectation propagation, for what the readings of children say of their parents' processes.
std::vector<GaussianSites> TablePosterior::sites_with_messages(const Laws& laws) const {
  const AttributeSet doubted = table_.uncertain_anywhere() & parents_of_any(laws);
  std::vector<GaussianSites> own(laws.size());
  for (const std::size_t child : Members{table_.modelled()}) {
    if (has_member(table_.uncertain_anywhere(), child) ||
        (parents_in(laws[child]) & doubted) != 0) {
      const ArrayXXd zeros = ArrayXXd::Zero(table_.rows(), table_.column(child).latents());
      const GaussianSites read = process_sites(problem(child), families_[child]);
      own[child] = {zeros, zeros};
      own[child].precisions(table_.column(child).rows, Eigen::all) = read.precisions;
      own[child].shifts(table_.column(child).rows, Eigen::all) = read.shifts;
    }
  }

  std::vector<GaussianSites> sites = own;
  for (const double stride : {0.8, 0.7, 0.6}) {
    if (doubted == 0) {
      break;
    }
    const std::vector<RowMoments> processes = cavities(laws, sites, LayoutOptions().block_rows);
    RowSampler sampler(table_, laws, processes);
    for (Index row = 0; row < table_.rows(); ++row) {
      AttributeSet told = 0;
      for (const std::size_t parent : Members{table_.uncertain(row)}) {
        told |= (sampler.descendants(parent) & table_.read(row)) != 0 ? set_of(parent) : 0;
      }
      if (told != 0) {
        sampler.draw(row, table_.all(), draws_for_messages, key_);
      }
      for (const std::size_t parent : Members{told}) {
        const GaussianSites message = sampler.message(parent);
        auto precisions = sites[parent].precisions.row(row);
        auto shifts = sites[parent].shifts.row(row);
        precisions += stride * (own[parent].precisions.row(row) + message.precisions - precisions);
        shifts += stride * (own[parent].shifts.row(row) + message.shifts - shifts);
      }
    }
  }
  return sites;
}

Prediction TablePosterior::predict(const Laws& laws) const {
  std::vector<RowMoments> processes =
      cavities(laws, sites_with_messages(laws), std::numeric_limits<Index>::max());
  for (const std::size_t child : Members{table_.modelled()}) {
    if (RowMoments& own = processes[child]; own.means.size() > 0) {
      own.variances += learning_variance(problem(child), families_[child], own);
    }
  }
  RowSampler sampler(table_, laws, processes);
  const auto attributes = static_cast<Index>(laws.size());
  Prediction prediction{Eigen::MatrixXd(table_.rows(), attributes),
                        Eigen::MatrixXd(table_.rows(), attributes)};
  for (Index row = 0; row < table_.rows(); ++row) {
    if (table_.uncertain(row) != 0) {
      sampler.draw(row, table_.all(), draws_for_cells, key_);
    }
    for (Index at = 0; at < attributes; ++at) {
      const auto [mean, sd] = has_member(table_.uncertain(row), at)
                                  ? summary_of(table_.spec().attributes[at], sampler.values(at))
                                  : ValueMoments{table_.value(row, at), 0};
      prediction.means(row, at) = mean;
      prediction.sds(row, at) = sd;
    }
  }
  return prediction;
}

}  // namespace sonde
