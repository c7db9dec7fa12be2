#include "sonde/models/acygp/belief/described/normal_field.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "sonde/models/acygp/belief/kernel_factors.h"
#include "sonde/models/acygp/belief/setting.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Times its transpose, it gives the covariance, which may be singular.
MatrixXd root_of(const MatrixXd& covariance) {
  const Eigen::LDLT<MatrixXd> factors(covariance);
  const MatrixXd lower = factors.matrixL();
  return factors.transpositionsP().transpose() *
         MatrixXd(lower * factors.vectorD().cwiseMax(0).cwiseSqrt().asDiagonal());
}

/// Whether one variance is best looked up among them all, which each reading brings up to date. A
/// long mission asks for that of each site that it has read, after every move.
bool worth_all_variances(Index arrivals, Index columns) {
  return arrivals >= std::max<Index>(16, columns / 4) && arrivals <= 2 * columns;
}

}  // namespace

std::shared_ptr<const NormalField> NormalField::given(std::span<const Reading> readings,
                                                      const Domain& domain) const {
  auto next = std::make_shared<NormalField>(prior_);
  next->readings_ = readings_;
  next->arrivals_ = arrivals_;
  for (const Reading& reading : readings) {
    const Index at = column(reading.probe.attribute, reading.probe.site);
    PooledReadings& pooled = next->readings_[at];
    const double before = pooled.precision;
    pooled.add_number(reading, resolution(reading.probe.attribute), domain);
    if (pooled.precision > before) {
      next->arrivals_.push_back({at, pooled.precision - before});
    }
  }
  const std::scoped_lock lock(explaining_);
  next->explained_ = explained_;
  return next;
}

Index NormalField::member(Attribute attribute) const {
  return std::ranges::find(prior_->attributes, attribute) - prior_->attributes.begin();
}

Index NormalField::column(Attribute attribute, Site site) const {
  return point_of(site) * members() + member(attribute);
}

bool NormalField::certain(Attribute attribute, Site site) const {
  const auto at = readings_.find(column(attribute, site));
  return at != readings_.end() && at->second.exact;
}

double NormalField::resolution(Attribute attribute) const {
  return prior_->resolutions[member(attribute)];
}

std::span<const double> NormalField::means(Attribute attribute) const {
  const auto means = solution().means.col(member(attribute));
  return {means.data(), static_cast<std::size_t>(means.size())};
}

template <class Take>
void NormalField::for_each_loading(Attribute attribute, Site site, Take take) const {
  if (!scattered()) {
    take(column(attribute, site), 1.0);
    return;
  }
  const auto kept = solution().at(point_of(site)).kept.row(member(attribute));
  for (Index each = 0; each < members(); ++each) {
    take(point_of(site) * members() + each, kept[each]);
  }
}

void NormalField::covariances(std::span<const Term> sum, Attribute attribute,
                              std::span<double> out) const {
  const Loadings& loadings = latent().loadings;
  const Index own = member(attribute);
  Eigen::Map<VectorXd> result(out.data(), std::ssize(out));
  result.setZero();
  std::vector<Loadings::Weighted> columns;
  for (const auto& [its, site, weight] : sum) {
    if (member(its) == members() || certain(its, site)) {
      continue;
    }
    for_each_loading(its, site, [&columns, by = weight](Index at, double share) {
      columns.push_back({at, by * share});
    });
    if (scattered()) {
      const MatrixXd& root = solution().at(point_of(site)).root;
      result[point_of(site)] += weight * root.row(member(its)).dot(root.row(own));
    }
  }
  if (columns.empty()) {
    return;
  }
  VectorXd direction = loadings.sum(columns);
  // While readings are few beside the factors, a new one costs far less than solving anew.
  if (!scattered() && loadings.on_grid() && std::ssize(arrivals_) < loadings.factors() / 2) {
    explained(false)->condition(direction);
  } else {
    solution().condition(direction);
    add_scatter_effects(direction, own, result);
  }
  loadings.add_along(direction, own, members(), result);
  for (const auto& [at, reading] : readings_) {
    if (reading.exact && at % members() == own && at / members() < result.size()) {
      result[at / members()] = 0;
    }
  }
}

void NormalField::add_scatter_effects(const VectorXd& direction, Index own,
                                      Eigen::Ref<VectorXd> out) const {
  for (const auto& [point, local] : solution().read) {
    if (point < out.size()) {
      VectorXd latents(members());
      for (Index each = 0; each < members(); ++each) {
        latents[each] = latent().loadings.along(direction, point * members() + each);
      }
      out[point] += local.kept.row(own).dot(latents) - latents[own];
    }
  }
}

void NormalField::covariances_at(Attribute attribute, Site site, std::span<const Site> others,
                                 std::span<double> out) const {
  if (certain(attribute, site)) {
    std::ranges::fill(out, 0);
    return;
  }
  if (others.size() == 1 && others.front() == site && !scattered() &&
      worth_all_variances(std::ssize(arrivals_), latent().means.size())) {
    out.front() = std::max((*explained(true)->variances)[column(attribute, site)], 0.0);
    return;
  }
  const Solution& solved = solution();
  const Loadings& loadings = latent().loadings;
  VectorXd direction = VectorXd::Zero(loadings.factors());
  for_each_loading(attribute, site,
                   [&](Index at, double share) { direction += share * loadings.column(at); });
  solved.condition(direction);
  const double scatter =
      scattered() ? solved.at(point_of(site)).root.row(member(attribute)).squaredNorm() : 0;
  std::ranges::transform(others, out.begin(), [&](Site other) {
    if (certain(attribute, other)) {
      return 0.0;
    }
    double covariance = other == site ? scatter : 0;
    for_each_loading(attribute, other, [&](Index at, double share) {
      covariance += share * loadings.along(direction, at);
    });
    return covariance;
  });
}

bool NormalField::quick_variances(Attribute attribute, std::span<double> out) const {
  if (scattered()) {
    return false;
  }
  const std::shared_ptr<const Explained> known = explained(true);
  const Index own = member(attribute);
  for (Index point = 0; point < std::ssize(out); ++point) {
    out[point] = std::max((*known->variances)[point * members() + own], 0.0);
  }
  for (const auto& [at, reading] : readings_) {
    if (reading.exact && at % members() == own && at / members() < std::ssize(out)) {
      out[at / members()] = 0;
    }
  }
  return true;
}

std::shared_ptr<const NormalField::Explained> NormalField::explained(bool with_variances) const {
  const Loadings& loadings = latent().loadings;
  const std::scoped_lock lock(explaining_);
  if (explained_ && explained_->variances && explained_->in_variances == arrivals_.size()) {
    return explained_;
  }
  Explained now = explained_ ? *explained_ : Explained();
  for (const auto& [at, precision] : std::span(arrivals_).subspan(now.directions.size())) {
    const VectorXd own = loadings.column(at);
    VectorXd direction = own;
    now.condition(direction);
    direction /= std::sqrt(std::max(direction.dot(own), 0.0) + 1 / precision);
    now.directions.push_back(std::make_shared<VectorXd>(std::move(direction)));
  }
  if (with_variances) {
    VectorXd variances = now.variances ? *now.variances : loadings.squares();
    for (; now.in_variances < now.directions.size(); ++now.in_variances) {
      VectorXd slopes = VectorXd::Zero(variances.size());
      loadings.add_along(*now.directions[now.in_variances], 0, 1, slopes);
      variances -= slopes.cwiseAbs2();
    }
    now.variances = std::make_shared<VectorXd>(std::move(variances));
  }
  return explained_ = std::make_shared<Explained>(std::move(now));
}

void NormalField::Explained::condition(VectorXd& direction) const {
  const VectorXd given = direction;
  for (const auto& each : directions) {
    direction -= each->dot(given) * *each;
  }
}

void NormalField::Solution::condition(VectorXd& direction) const {
  const VectorXd along = basis.transpose() * direction;
  direction.noalias() += basis * (spread.transpose() * (spread * along) - along);
}

Eigen::MatrixXf NormalField::draw_factors(Index worlds, RandomStream& random) const {
  Eigen::MatrixXf factors = standard_normals(worlds, latent().loadings.factors(), random);
  if (!readings_.empty()) {
    const MatrixXd& basis = solution().basis;
    const Eigen::MatrixXf directions = basis.cast<float>();
    const Eigen::MatrixXf change =
        (solution().spread * basis.transpose() - basis.transpose()).cast<float>();
    const Eigen::MatrixXf along = factors * directions;
    factors.noalias() += along * change;
  }
  return factors;
}

void NormalField::to_values(Site site, Key key, Eigen::Ref<Eigen::MatrixXf> deviations) const {
  const Solution& solved = solution();
  if (scattered()) {
    const auto& [kept, root] = solved.at(point_of(site));
    RandomStream random(key.child(index(site)));
    const Eigen::MatrixXf latents = deviations;
    deviations = latents.lazyProduct(kept.transpose().cast<float>()) +
                 standard_normals(latents.rows(), members(), random)
                     .lazyProduct(root.transpose().cast<float>());
  }
  for (Index each = 0; each < members(); ++each) {
    const auto mean = static_cast<float>(solved.means(point_of(site), each));
    if (certain(prior_->attributes[each], site)) {
      deviations.col(each).setConstant(mean);
    } else {
      deviations.col(each).array() += mean;
    }
  }
}

const NormalField::Local& NormalField::Solution::at(Index point) const {
  const auto found = read.find(point);
  return found == read.end() ? unread : found->second;
}

const NormalField::Solution& NormalField::solution() const {
  std::call_once(solved_, [this] { solution_ = solve(); });
  return solution_;
}

// Readings at one point share its scatter. This mixes them until their errors are independent
// again, and returns what they say of the scatter if z is 0: a column for each point that was read.
MatrixXd NormalField::allow_for_scatter(MatrixXd& read, VectorXd& surprises,
                                        Solution& solution) const {
  const MatrixXd& scatter = prior_->scatter;
  const MatrixXd identity = MatrixXd::Identity(members(), members());
  solution.unread = {identity, root_of(scatter)};
  MatrixXd shifts(members(), read.cols());
  Index first = 0;
  for (auto reading = readings_.begin(); reading != readings_.end();) {
    const Index point = reading->first / members();
    const Index count = std::distance(reading, readings_.lower_bound((point + 1) * members()));
    MatrixXd picks = MatrixXd::Zero(count, members());
    for (Index i = 0; i < count; ++i, ++reading) {
      picks(i, reading->first % members()) = std::sqrt(reading->second.precision);
    }
    MatrixXd mixing = MatrixXd::Identity(count, count);
    MatrixXd(mixing + picks * scatter * picks.transpose()).llt().matrixL().solveInPlace(mixing);
    picks = mixing * picks;
    read.middleCols(first, count) *= mixing.transpose();
    surprises.segment(first, count) = mixing * surprises.segment(first, count);

    const MatrixXd gain = scatter * picks.transpose();
    shifts.col(std::ssize(solution.read)) = gain * surprises.segment(first, count);
    solution.read[point] = {identity - gain * picks, root_of(scatter - gain * gain.transpose())};
    first += count;
  }
  return shifts;
}

NormalField::Solution NormalField::solve() const {
  const auto& [prior_means, loadings] = latent();
  MatrixXd read(loadings.factors(), std::ssize(readings_));
  VectorXd surprises(read.cols());
  for (Index i = 0; const auto& [at, reading] : readings_) {
    read.col(i) = std::sqrt(reading.precision) * loadings.column(at);
    surprises[i++] = std::sqrt(reading.precision) * (reading.value - prior_means[at]);
  }
  Solution solved;
  const MatrixXd shifts = scattered() ? allow_for_scatter(read, surprises, solved) : MatrixXd();

  auto [basis, coordinates] = subspace_of(read);
  MatrixXd spread = MatrixXd::Identity(basis.cols(), basis.cols());
  const MatrixXd precision = spread + coordinates * coordinates.transpose();
  precision.llt().matrixL().solveInPlace(spread);

  const VectorXd centre = spread.transpose() * (spread * (coordinates * surprises));
  VectorXd means = VectorXd::Zero(prior_means.size());
  loadings.add_along(basis * centre, 0, 1, means);
  for (Index i = 0; const auto& [point, local] : solved.read) {
    auto here = means.segment(point * members(), members());
    here = VectorXd(local.kept * here) + shifts.col(i++);
  }
  means += prior_means;
  for (const auto& [at, reading] : readings_) {
    if (reading.exact) {
      means[at] = reading.value;
    }
  }
  solved.means = means.reshaped(members(), means.size() / members()).transpose();
  solved.basis = std::move(basis);
  solved.spread = std::move(spread);
  return solved;
}

}  // namespace sonde
