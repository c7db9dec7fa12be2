#include "sonde/app/threads_flag.h"

#include <oneapi/tbb/info.h>

#include <algorithm>

namespace sonde {

Flag threads_flag() {
  return {"threads", "N", "How many threads to use (default: one for each core)"};
}

int cores_to_use(const Arguments& arguments) {
  const auto cores = static_cast<std::uint64_t>(tbb::info::default_concurrency());
  return static_cast<int>(
      std::min(arguments.whole_number("threads", 1, 1024).value_or(cores), cores));
}

}  // namespace sonde
