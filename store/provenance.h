#pragma once

#include <string>

namespace sonde {

[[nodiscard]] std::string sonde_version();

/// These two are "unknown" where the system does not say.
[[nodiscard]] std::string host_name();
[[nodiscard]] std::string cpu_name();

}  // namespace sonde
