#pragma once

#include <string>

#include "sonde/analysis/summary.h"

namespace sonde {

/// What was run; for each case its tables and any errors; and last the conclusion.
[[nodiscard]] std::string summary_text(const Summary& summary);

/// The same as GitHub's Markdown.
[[nodiscard]] std::string summary_markdown(const Summary& summary);

}  // namespace sonde
