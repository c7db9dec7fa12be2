#pragma once

#include <string_view>

namespace sonde {

/// web/page.html with its styles, scripts and libraries in place. It lacks a title and a body.
[[nodiscard]] std::string_view blank_page();

}  // namespace sonde
