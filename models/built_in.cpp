#include "sonde/models/built_in.h"

namespace sonde {

void add_built_in_models(Registry& /*registry*/) {}

}  // namespace sonde
