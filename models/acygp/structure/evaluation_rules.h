#pragma once

#include "sonde/models/acygp/structure/parent_bounds.h"
#include "sonde/models/acygp/structure/search.h"

namespace sonde {

/// Fits at least one more family. The best parents among `available` must not have been fitted.
void tighten(ParentBounds& bounds, AttributeSet available, EvaluationRule rule);

}  // namespace sonde
