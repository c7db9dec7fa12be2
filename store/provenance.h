#pragma once

#include <string>
#include <string_view>

namespace sonde {

[[nodiscard]] std::string sonde_version();

/// These two are "unknown" where the system does not say.
[[nodiscard]] std::string host_name();
[[nodiscard]] std::string cpu_name();

/// In hexadecimal.
[[nodiscard]] std::string sha256(std::string_view bytes);

}  // namespace sonde
