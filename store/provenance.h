#pragma once

#include <string>
#include <string_view>

namespace sonde {

[[nodiscard]] std::string sonde_version();

/// These two are "unknown" where the system does not say.
[[nodiscard]] std::string host_name();
[[nodiscard]] std::string cpu_name();

/// The vector instructions that this library was built for: "x86-64-v3", or "native on " and the
/// CPU's name.
[[nodiscard]] std::string vector_level();

/// In hexadecimal.
[[nodiscard]] std::string sha256(std::string_view bytes);

}  // namespace sonde
