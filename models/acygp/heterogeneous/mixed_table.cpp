#include "sonde/models/acygp/heterogeneous/mixed_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sonde {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

/// The standard deviation of values that vary. For 7, 7, 7 it is 7, and for 0, 0, 0 it is 1.
double size_of_variation(const ArrayXd& values) {
  if (values.minCoeff() < values.maxCoeff()) {
    return std::sqrt((values - values.mean()).square().mean());
  }
  return values[0] == 0 ? 1 : std::abs(values[0]);
}

void measure(MixedColumn& column) {
  const ValueLaw law(*column.attribute, 0);
  const ArrayXd readings = column.readings;
  for (Index term = 0; term < column.latents(); ++term) {
    column.term_centres[term] =
        readings.unaryExpr([&](double x) { return law.term(x, term); }).mean();
  }
  if (law.labelled()) {
    return;
  }
  const ArrayXd links = readings.unaryExpr([&](double reading) { return law.link(reading); });
  column.constant = links.minCoeff() == links.maxCoeff();
  column.centre = links.mean();
  column.scale =
      !column.constant || law.type() == AttributeType::normal ? size_of_variation(links) : 1;
  column.reading_scale = size_of_variation(readings);
  column.term_scale =
      size_of_variation(readings.unaryExpr([&](double x) { return law.term(x, 0); }));

  // Zeros and wholes hide how far their latent values lie beyond the others.
  const double hidden = (readings <= 0).cast<double>().mean();
  if (law.type() == AttributeType::count) {
    column.scale = std::max(column.scale, hidden);
  } else if (law.type() == AttributeType::fraction) {
    column.scale = std::max(column.scale, hidden + (readings >= law.whole()).cast<double>().mean());
  }
}

void check(const MixedColumn& column) {
  const ValueLaw law(*column.attribute, 0);
  for (Index i = 0; i < column.readings.size(); ++i) {
    const double reading = column.readings[i];
    const bool blurred = column.noise.sd > 0 && !law.labelled() && std::isfinite(reading);
    if (!blurred && !law.allows(reading)) {
      throw InputError(column.attribute->where,
                       fmt::format("{} cannot be {}, as it is in row {}; give it another type",
                                   in_quotes(column.attribute->name), reading, column.rows[i] + 1));
    }
  }
}

}  // namespace

ValueLaw MixedColumn::value_law(double scatter) const {
  const bool normal = attribute->type == AttributeType::normal;
  return {*attribute, std::max(scatter, ValueLaw::least_scatter * (normal ? scale : 1))};
}

MixedTable::MixedTable(const ModelSpec& spec, const Observations& observations)
    : spec_(spec), observations_(observations), read_(observations.rows()) {
  for (std::size_t at = 0; at < spec.attributes.size(); ++at) {
    const AttributeSpec& attribute = spec.attributes[at];
    MixedColumn& column = columns_.emplace_back(
        MixedColumn{.attribute = &attribute,
                    .noise = at < observations.noise.size() ? observations.noise[at] : Noise{},
                    .first_term = terms_,
                    .term_centres = ArrayXd::Zero(static_cast<Index>(attribute.terms()))});
    for (Index row = 0; row < rows(); ++row) {
      if (!std::isnan(value(row, at))) {
        column.rows.push_back(row);
        read_[row] |= set_of(at);
      }
    }
    if (attribute.known && std::ssize(column.rows) < rows()) {
      throw InputError(attribute.where, fmt::format("{} is a known column, but has empty cells",
                                                    in_quotes(attribute.name)));
    }
    column.readings = observations.values(column.rows, static_cast<Index>(at));
    check(column);
    if (!column.rows.empty()) {
      measure(column);
    }
    terms_ += column.latents();
    all_ |= set_of(at);
    modelled_ |= attribute.known ? 0 : set_of(at);
    noisy_ |= column.noise.exact() ? 0 : set_of(at);
  }
  for (Index row = 0; row < rows(); ++row) {
    uncertain_anywhere_ |= uncertain(row);
  }
}

RowMoments MixedTable::plain_terms() const {
  RowMoments terms{Eigen::ArrayXXd(rows(), terms_), Eigen::ArrayXXd::Zero(rows(), terms_)};
  for (const MixedColumn& column : columns_) {
    const ValueLaw law(*column.attribute, 0);
    for (Index term = 0; term < column.latents(); ++term) {
      auto means = terms.means.col(column.first_term + term);
      means = column.term_centres[term];
      means(column.rows) = column.readings.unaryExpr([&](double x) { return law.term(x, term); });
    }
  }
  return terms;
}

}  // namespace sonde
