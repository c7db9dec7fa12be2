#include "sonde/planners/built_in.h"

namespace sonde {

void add_built_in_planners(Registry& /*registry*/) {}

}  // namespace sonde
