#include <cstddef>

#include "readers.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  sonde::unless_refused([&] { sonde::SONDE_FUZZED({bytes, size}); });
  return 0;
}
