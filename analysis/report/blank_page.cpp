#include "sonde/analysis/report/blank_page.h"

namespace sonde {

#pragma GCC diagnostic ignored "-Woverlength-strings"

std::string_view blank_page() {
  return
#include "blank_page.html.inc"
      ;
}

}  // namespace sonde
