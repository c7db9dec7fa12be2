#include "sonde/models/acygp/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "sonde/core/random.h"
#include "sonde/models/acygp/places.h"

namespace sonde {
namespace {

using Eigen::Index;

constexpr Index calibration_folds = 5;
/// With fewer readings, those held out say too little. With more, predict() allows for enough.
constexpr Index fewest_to_calibrate = 6;
constexpr Index most_to_calibrate = 100;

/// A reading, and what a fit that had not seen its row made of it.
struct HeldOutCell {
  double reading = 0;
  double mean = 0;
  double sd = 0;
};

using HeldOutCells = std::vector<HeldOutCell>;

AttributeSet empty_cells(const Observations& table, Index row) {
  AttributeSet empty = 0;
  for (Index column = 0; column < table.values.cols(); ++column) {
    empty |= std::isnan(table.values(row, column)) ? set_of(column) : 0;
  }
  return empty;
}

Observations only_rows(const Observations& table, const RowList& rows) {
  return {table.inputs(rows, Eigen::all), table.values(rows, Eigen::all), table.noise};
}

/// The attributes that have few readings, which vary. A category's chances need no allowance.
AttributeSet scarce_attributes(const ModelSpec& spec, const Observations& table) {
  AttributeSet scarce = 0;
  for (Index column = 0; column < table.values.cols(); ++column) {
    const auto values = table.values.col(column);
    const Index readings = values.array().isFinite().count();
    const AttributeSpec& attribute = spec.attributes[column];
    if (!attribute.known && attribute.type != AttributeType::category &&
        readings >= fewest_to_calibrate && readings <= most_to_calibrate &&
        values.minCoeff<Eigen::PropagateNumbers>() < values.maxCoeff<Eigen::PropagateNumbers>()) {
      scarce |= set_of(column);
    }
  }
  return scarce;
}

/// The rows that lack a scarce attribute: those with some other reading, and those with none.
/// The second are harder to fill, so each kind has its own allowance.
std::array<RowList, 2> rows_to_fill(const ModelSpec& spec, const Observations& table,
                                    AttributeSet scarce) {
  const auto modelled =
      static_cast<std::size_t>(std::ranges::count(spec.attributes, false, &AttributeSpec::known));
  std::array<RowList, 2> kinds;
  for (Index row = 0; row < table.rows(); ++row) {
    if (const AttributeSet empty = empty_cells(table, row); (empty & scarce) != 0) {
      kinds[size_of(empty) == modelled ? 1 : 0].push_back(row);
    }
  }
  return kinds;
}

/// Cross-validates over the rows in which a scarce attribute was read.
class RowFolds {
 public:
  RowFolds(const ModelSpec& spec, const Observations& table, const FitOptions& options,
           AttributeSet scarce)
      : spec_(spec), table_(table), options_(options), scarce_(scarce) {
    options_.structures = 1;
    RandomStream random(Key{options.seed});
    RowList dealt;
    for (Index row = 0; row < table.rows(); ++row) {
      if ((scarce & ~empty_cells(table, row)) != 0) {
        dealt.push_back(row);
        std::swap(dealt.back(), dealt[random.below(dealt.size())]);
      }
    }
    for (Index fold = 0; fold < calibration_folds; ++fold) {
      RowList kept;
      RowList rows;
      for (Index at = 0; const Index row : dealt) {
        (at++ % calibration_folds == fold ? rows : kept).push_back(row);
      }
      const Index held = std::ssize(rows);
      rows.insert(rows.end(), kept.begin(), kept.end());
      folds_.push_back(
          {fit_acygp(spec, only_rows(table, kept), options_).laws, only_rows(table, rows), held});
    }
  }

  /// By attribute, for each scarce one that some of these rows lack. A held row is given the gaps
  /// of one of them, so that its other cells help no more than they do there.
  [[nodiscard]] std::vector<HeldOutCells> like(const RowList& rows) const {
    Quiz quiz{.gaps = std::vector<std::vector<AttributeSet>>(spec_.attributes.size()),
              .random = RandomStream(Key{options_.seed}.child(1)),
              .cells = std::vector<HeldOutCells>(spec_.attributes.size())};
    AttributeSet lacked = 0;
    for (const Index row : rows) {
      const AttributeSet empty = empty_cells(table_, row);
      lacked |= empty & scarce_;
      for (const std::size_t attribute : Members{empty & scarce_}) {
        quiz.gaps[attribute].push_back(empty);
      }
    }
    for (const Fold& fold : folds_) {
      std::vector<AttributeSet> unasked(fold.held);
      for (Index row = 0; row < fold.held; ++row) {
        unasked[row] = lacked & ~empty_cells(fold.table, row);
      }
      while (std::ranges::any_of(unasked, [](AttributeSet left) { return left != 0; })) {
        ask(fold, unasked, quiz);
      }
    }
    return std::move(quiz.cells);
  }

 private:
  struct Fold {
    Laws laws;
    Observations table;
    Index held = 0;  ///< The laws have not seen so many of its first rows.
  };

  struct Quiz {
    /// For each attribute, the empty cells of every row that lacks it.
    std::vector<std::vector<AttributeSet>> gaps;
    RandomStream random;
    std::vector<HeldOutCells> cells;
  };

  /// Asks for some more cells of each held row.
  void ask(const Fold& fold, std::vector<AttributeSet>& unasked, Quiz& quiz) const {
    Observations shown = fold.table;
    std::vector<AttributeSet> hidden(fold.held);
    for (Index row = 0; row < fold.held; ++row) {
      if (unasked[row] != 0) {
        const std::vector<AttributeSet>& gaps = quiz.gaps[*Members{unasked[row]}];
        hidden[row] = gaps[quiz.random.below(gaps.size())];
      }
      for (const std::size_t column : Members{hidden[row]}) {
        shown.values(row, static_cast<Index>(column)) = std::numeric_limits<double>::quiet_NaN();
      }
    }
    const Prediction said = predict(spec_, fold.laws, shown, options_);
    for (Index row = 0; row < fold.held; ++row) {
      for (const std::size_t attribute : Members{hidden[row] & unasked[row]}) {
        const auto column = static_cast<Index>(attribute);
        quiz.cells[attribute].push_back(
            {fold.table.values(row, column), said.means(row, column), said.sds(row, column)});
      }
      unasked[row] &= ~hidden[row];
    }
  }

  const ModelSpec& spec_;
  const Observations& table_;
  FitOptions options_;
  AttributeSet scarce_;
  std::vector<Fold> folds_;
};

/// The factor on sds at which 90% intervals hold. A new miss is below the kth smallest of n others
/// with chance k / (n + 1), whatever their law.
double widening_for(const HeldOutCells& cells, Noise noise) {
  constexpr double share = 0.9;
  constexpr double reach = 1.6448536269514722;
  std::vector<double> misses;
  for (const HeldOutCell& cell : cells) {
    const double miss = std::abs(cell.reading - cell.mean);
    misses.push_back(miss == 0 ? 0 : std::min(miss / std::hypot(cell.sd, noise.sd), 1e100));
  }
  std::ranges::sort(misses);
  const auto count = static_cast<double>(misses.size());
  const double place = std::min(share * (count + 1), count) - 1;
  const double miss =
      std::lerp(misses[static_cast<std::size_t>(place)],
                misses[static_cast<std::size_t>(std::ceil(place))], place - std::floor(place));
  return std::max(miss / reach, 1.0);
}

/// No sd grows past half the range of the readings, which is the most that they could have.
void widen_sds(const Observations& table, const RowList& rows, Index column, double factor,
               Prediction& prediction) {
  const auto values = table.values.col(column);
  const double widest =
      (values.maxCoeff<Eigen::PropagateNumbers>() - values.minCoeff<Eigen::PropagateNumbers>()) / 2;
  for (const Index row : rows) {
    double& sd = prediction.sds(row, column);
    sd = std::max(sd, std::min(factor * sd, widest));
  }
}

/// Raises the odds to a power.
double tempered_chance(double chance, double power) {
  const double odds = std::pow(std::max(chance, 1e-9) / std::max(1 - chance, 1e-9), power);
  return odds / (1 + odds);
}

Noise noise_in_column(const Observations& table, std::size_t column) {
  return table.noise.empty() ? Noise{} : table.noise[column];
}

/// By Laplace's rule n readings warrant no chance under 1 / (n + 2). Without that limit, one fold
/// that was sure and wrong would outweigh all the other cells.
double held_out_log_chance(const HeldOutCells& cells, Noise noise, double power) {
  const double least = 1 / static_cast<double>(cells.size() + 2);
  double sum = 0;
  for (const HeldOutCell& cell : cells) {
    const double chance = tempered_chance(std::clamp(cell.mean, least, 1 - least), power);
    const double one = std::lerp(noise.flip, 1 - noise.flip, chance);
    sum += std::log(cell.reading == 1 ? one : 1 - one);
  }
  return sum;
}

/// The mean of that power given the readings, under a flat prior from 0 to 2; but at most 1. A few
/// dozen labels say little of it, so all the binary attributes share one.
double tempering_for(const ModelSpec& spec, const Observations& table,
                     std::span<const HeldOutCells> cells) {
  const Eigen::ArrayXd powers = Eigen::ArrayXd::LinSpaced(100, 0.01, 1.99);
  Eigen::ArrayXd weights = powers.unaryExpr([&](double power) {
    double sum = 0;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (spec.attributes[column].type == AttributeType::binary) {
        sum += held_out_log_chance(cells[column], noise_in_column(table, column), power);
      }
    }
    return sum;
  });
  weights = (weights - weights.maxCoeff()).exp();
  return std::min((weights * powers).sum() / weights.sum(), 1.0);
}

void temper_chances(const RowList& rows, Index column, double power, Prediction& prediction) {
  for (const Index row : rows) {
    double& chance = prediction.means(row, column);
    chance = tempered_chance(chance, power);
    prediction.sds(row, column) = std::sqrt(chance * (1 - chance));
  }
}

void allow_in_rows(const ModelSpec& spec, const Observations& table, const RowList& rows,
                   std::span<const HeldOutCells> cells, Prediction& prediction) {
  const double power = tempering_for(spec, table, cells);
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (cells[at].empty()) {
      continue;
    }
    const auto column = static_cast<Index>(at);
    RowList gaps = rows;
    std::erase_if(gaps, [&](Index row) { return !std::isnan(table.values(row, column)); });
    if (spec.attributes[at].type == AttributeType::binary) {
      temper_chances(gaps, column, power, prediction);
    } else {
      widen_sds(table, gaps, column, widening_for(cells[at], noise_in_column(table, at)),
                prediction);
    }
  }
}

}  // namespace

void allow_for_overfit(const ModelSpec& spec, const Observations& table, const FitOptions& options,
                       Prediction& prediction) {
  const AttributeSet scarce = scarce_attributes(spec, table);
  const std::array<RowList, 2> kinds = rows_to_fill(spec, table, scarce);
  if (std::ranges::all_of(kinds, &RowList::empty)) {
    return;
  }
  const RowFolds folds(spec, table, options, scarce);
  for (const RowList& rows : kinds) {
    allow_in_rows(spec, table, rows, folds.like(rows), prediction);
  }
}

}  // namespace sonde
