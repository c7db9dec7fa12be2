#pragma once

#include <string_view>

#include "sonde/core/error.h"

namespace sonde {

// Each gives any bytes to one reader. An InputError is a right answer, and any other exception is
// a finding.

void fuzz_expression(std::string_view text);
void fuzz_follow(std::string_view text);
void fuzz_log(std::string_view text);
void fuzz_study(std::string_view text);
void fuzz_table(std::string_view text);

template <class Call>
void unless_refused(Call call) {
  try {
    call();
  } catch (const InputError&) {
    return;
  }
}

}  // namespace sonde
