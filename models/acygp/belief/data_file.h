#pragma once

#include "sonde/core/options.h"
#include "sonde/models/acygp/belief/known_columns.h"
#include "sonde/models/acygp/belief/setting.h"

namespace sonde {

/// Gives a setting, whose points are so far its sites, the readings in the table that the option
/// `data` names, and a point for each row that is not at a site on the mission's date. A reading
/// has the noise of its attribute's sensor. Throws InputError.
void add_data_file(const Options& options, const StudyInputs& inputs, AcyGpSetting& setting);

}  // namespace sonde
