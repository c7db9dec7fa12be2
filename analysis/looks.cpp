#include "sonde/analysis/looks.h"

#include "sonde/analysis/estimate.h"

namespace sonde {
namespace {

struct Look {
  std::uint64_t trials = 30;
  double number = 0;
};

Look first_from(std::uint64_t trials) {
  Look look;
  while (look.trials < trials) {
    look = {look.trials + look.trials / 2, look.number + 1};
  }
  return look;
}

}  // namespace

std::uint64_t next_look(std::uint64_t trials) { return first_from(trials).trials; }

double error_rate_at(std::uint64_t trials, const Header& header) {
  if (!header.precision) {
    return usual_error_rate;
  }
  // The series telescopes to 1. The first ten looks, up to 1,135 trials, spend half.
  const double number = first_from(trials).number;
  return usual_error_rate * 10 / ((number + 10) * (number + 11));
}

}  // namespace sonde
