#include "sonde/sim/mission/trial.h"

namespace sonde {

std::string_view name(Ending ending) {
  switch (ending) {
    case Ending::moves:
      return "moves";
    case Ending::threshold:
      return "threshold";
    case Ending::abandoned:
      return "abandoned";
    case Ending::failure:
      return "failure";
    case Ending::no_move:
      return "no-move";
    case Ending::error:
      break;
  }
  return "error";
}

double Trial::risk() const {
  double sum = 0;
  for (const MoveRecord& move : moves) {
    sum += move.risk;
  }
  return sum;
}

}  // namespace sonde
