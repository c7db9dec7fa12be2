#include "sonde/scenarios/built_in.h"

namespace sonde {

void add_built_in_scenarios(Registry& /*registry*/) {}

}  // namespace sonde
