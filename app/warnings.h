#pragma once

#include <ostream>
#include <string>

#include "sonde/app/command.h"
#include "sonde/campaign/study.h"

namespace sonde {

inline void show_warnings(const Study& study, const Context& context) {
  for (const std::string& warning : study.warnings) {
    context.err << "Warning: " << warning << '\n';
  }
}

}  // namespace sonde
