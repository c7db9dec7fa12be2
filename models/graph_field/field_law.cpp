#include "sonde/models/graph_field/field_law.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace sonde {
namespace {

Eigen::Map<Eigen::VectorXd> as_vector(std::span<double> values) {
  return {values.data(), std::ssize(values)};
}

Eigen::Map<const Eigen::VectorXd> as_constant(std::span<const double> values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace

void FieldLaw::SourceSum::assign(std::span<const double> all) {
  for (std::uint32_t source = 0; source < all.size(); ++source) {
    if (all[source] != 0) {
      sources.push_back(source);
      weights.push_back(all[source]);
    }
  }
  run_start = sources.empty() ? 0 : sources.back() + 1;
  for (; !sources.empty() && sources.back() + 1 == run_start; sources.pop_back()) {
    --run_start;
  }
}

double FieldLaw::SourceSum::dot(std::span<const double> values) const {
  const auto run = std::span(weights).subspan(sources.size());
  double sum = as_constant(run).dot(as_constant(values.subspan(run_start, run.size())));
  for (std::size_t at = 0; at < sources.size(); ++at) {
    sum += weights[at] * values[sources[at]];
  }
  return sum;
}

void FieldLaw::SourceSum::add_to(std::span<double> values, double times) const {
  const auto run = std::span(weights).subspan(sources.size());
  as_vector(values.subspan(run_start, run.size())) += times * as_constant(run);
  for (std::size_t at = 0; at < sources.size(); ++at) {
    values[sources[at]] += times * weights[at];
  }
}

FieldLaw::FieldLaw(std::shared_ptr<const FieldLaw> parent, std::uint32_t node, double noise)
    : factor_(parent->factor_),
      parent_(std::move(parent)),
      node_(node),
      noise_(noise),
      anchors_(factor_->ridge() == 0) {
  for (const FieldLaw* link = parent_.get(); anchors_ && link->parent_; link = link->parent()) {
    anchors_ = link->root() != root();
  }
}

std::shared_ptr<const FieldLaw> FieldLaw::after(std::uint32_t node, double noise) const {
  return children_.find_or_make(
      [&](const FieldLaw& child) { return child.node_ == node && child.noise_ == noise; },
      [&] { return std::make_shared<FieldLaw>(shared_from_this(), node, noise); });
}

std::vector<bool> FieldLaw::adrift() const {
  std::size_t anchors = 0;
  for (const FieldLaw* link = this; link->parent_; link = link->parent()) {
    anchors += link->anchors_ ? 1 : 0;
  }
  if (factor_->ridge() > 0 || anchors == factor_->components()) {
    return {};
  }
  std::vector<bool> roots(factor_->size(), true);
  for (const FieldLaw* link = this; link->parent_; link = link->parent()) {
    roots[link->root()] = false;
  }
  return roots;
}

FieldLaw::Line FieldLaw::line() const {
  std::vector<const FieldLaw*> links;
  for (const FieldLaw* link = this; link->parent_; link = link->parent()) {
    links.push_back(link);
  }
  Line line;
  for (; !links.empty(); links.pop_back()) {
    const FieldLaw* link = links.back();
    std::call_once(link->prepared_, [&] { link->prepare(line); });
    (link->anchors_ ? line.anchors : line.others).push_back(link);
  }
  return line;
}

void FieldLaw::prepare(const Line& before) const {
  std::vector<double> weights(factor_->size());
  weights[node_] = 1;
  to_sources(before, weights);
  if (anchors_) {
    weights[root()] = 0;
  }
  sum_.assign(weights);
  if (!anchors_) {
    row_ = read(before, weights);
    whiten(before, row_);
    const double prior = sum_.dot(weights);
    const double left = std::max(prior - as_vector(row_).squaredNorm(), 1e-15 * prior);
    row_.push_back(std::sqrt(left + noise_ * noise_));
    row_.shrink_to_fit();
  }
}

void FieldLaw::to_sources(const Line& line, std::span<double> weights) const {
  factor_->to_sources(weights);
  for (const FieldLaw* anchor : line.anchors) {
    anchor->sum_.add_to(weights, -weights[anchor->root()]);
    weights[anchor->root()] *= anchor->noise_;
  }
}

void FieldLaw::to_nodes(const Line& line, std::span<double> values) const {
  for (const FieldLaw* anchor : line.anchors) {
    values[anchor->root()] = anchor->noise_ * values[anchor->root()] - anchor->sum_.dot(values);
  }
  factor_->to_nodes(values);
}

std::vector<double> FieldLaw::read(const Line& line, std::span<const double> sources) {
  std::vector<double> readings(line.others.size());
  std::ranges::transform(line.others, readings.begin(),
                         [&](const FieldLaw* link) { return link->sum_.dot(sources); });
  return readings;
}

void FieldLaw::whiten(const Line& line, std::span<double> readings) {
  for (std::size_t at = 0; at < readings.size(); ++at) {
    const std::span<const double> row = line.others[at]->row_;
    readings[at] -= as_constant(row.first(at)).dot(as_vector(readings.first(at)));
    readings[at] /= row.back();
  }
}

void FieldLaw::explain(const Line& line, std::vector<double> whitened, std::span<double> sources) {
  for (std::size_t at = whitened.size(); at-- > 0;) {
    const std::span<const double> row = line.others[at]->row_;
    const double weight = whitened[at] / row.back();
    as_vector(std::span(whitened).first(at)) -= weight * as_constant(row.first(at));
    line.others[at]->sum_.add_to(sources, -weight);
  }
}

void FieldLaw::times(std::span<double> weights) const {
  const Line all = line();
  to_sources(all, weights);
  std::vector<double> readings = read(all, weights);
  whiten(all, readings);
  explain(all, std::move(readings), weights);
  to_nodes(all, weights);
}

SharedValues FieldLaw::column() const {
  if (SharedValues kept = column_.find()) {
    return kept;
  }
  auto column = std::make_shared<std::vector<double>>(factor_->size());
  if (anchors_) {
    (*column)[node_] = 1;
    parent_->times(*column);
  } else {
    Line before = line();
    before.others.pop_back();
    sum_.add_to(*column, 1);
    explain(before, {row_.begin(), row_.end() - 1}, *column);
    to_nodes(before, *column);
    as_vector(*column) *= 1 / row_.back();
  }
  column_.keep(column);
  parent_->column_.release();
  return column;
}

void FieldLaw::covariances(std::uint32_t node, double noise, std::span<double> out) const {
  const std::shared_ptr<const FieldLaw> next = after(node, noise);
  const SharedValues column = next->column();
  as_vector(out) = as_constant(*column) * (next->anchors_ ? 1 : next->row_.back());
}

SharedValues FieldLaw::variances() const {
  return KeptValues::of(*this, &FieldLaw::variances_, std::mem_fn(&FieldLaw::update_variances));
}

void FieldLaw::update_variances(std::vector<double>& variances) const {
  if (!parent_) {
    variances = factor_->variances();
    return;
  }
  const SharedValues kept = column();
  const std::span<const double> shared = *kept;
  if (anchors_) {
    for (std::size_t node = 0; node < variances.size(); ++node) {
      if (factor_->roots()[node] == root()) {
        variances[node] += shared[node_] - 2 * shared[node] + noise_ * noise_;
      }
    }
  } else {
    as_vector(variances) = (as_vector(variances) - as_constant(shared).cwiseAbs2()).cwiseMax(0);
  }
}

SharedValues FieldLaw::totals() const {
  return KeptValues::of(*this, &FieldLaw::totals_, std::mem_fn(&FieldLaw::update_totals));
}

void FieldLaw::update_totals(std::vector<double>& totals) const {
  if (!parent_ || anchors_) {
    totals.assign(factor_->size(), 1);
    times(totals);
  } else {
    const SharedValues shared = column();
    as_vector(totals) -= as_constant(*shared).sum() * as_constant(*shared);
  }
}

void FieldLaw::update(std::span<double> means, double shown) const {
  if (anchors_) {
    for (std::size_t node = 0; node < means.size(); ++node) {
      means[node] = factor_->roots()[node] == root() ? shown : means[node];
    }
  } else {
    const SharedValues shared = column();
    as_vector(means) += (shown - means[node_]) / row_.back() * as_constant(*shared);
  }
}

// A draw from the prior is moved by what it and its own errors would have shown amiss.
void FieldLaw::draw(std::span<const double> shown, RandomStream& random,
                    std::span<double> out) const {
  const Line all = line();
  std::vector<float> normals(out.size() + all.others.size());
  random.fill_normal(normals);
  std::copy_n(normals.begin(), out.size(), out.begin());

  std::vector<double> levels(all.anchors.empty() ? 0 : out.size());  // By root.
  std::vector<double> amiss = read(all, out);
  auto other = amiss.rbegin();
  auto value = shown.rbegin();
  for (const FieldLaw* link = this; link->parent_; link = link->parent()) {
    (link->anchors_ ? levels[link->root()] : *other++) -= *value++;
  }
  for (std::size_t at = 0; at < amiss.size(); ++at) {
    const FieldLaw& link = *all.others[at];
    amiss[at] +=
        link.noise_ * normals[out.size() + at] - (levels.empty() ? 0 : levels[link.root()]);
  }
  whiten(all, amiss);
  explain(all, std::move(amiss), out);
  to_nodes(all, out);
  for (std::size_t node = 0; node < levels.size(); ++node) {
    out[node] -= levels[factor_->roots()[node]];
  }
}

}  // namespace sonde
