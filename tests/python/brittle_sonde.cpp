#include <atomic>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "sonde/app/built_in.h"
#include "sonde/app/launched.h"

namespace {

/// Thinks for 10 ms and gives up. It crashes at the process's decision number CRASH_AT.
class Fragile final : public sonde::Planner {
 public:
  sonde::Decision decide(const sonde::Situation& /*situation*/, sonde::Key /*key*/) override {
    static std::atomic<int> decisions;
    if (const char* at = std::getenv("CRASH_AT"); at != nullptr && ++decisions == std::atoi(at)) {
      std::abort();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return {};
  }
};

}  // namespace

int main(int argc, char** argv) try {
  sonde::Registry registry = sonde::built_in_registry();
  registry.planners.add(
      {.name = "brittle", .make = [](const auto&, const auto&) -> sonde::PlannerFactory {
         return [] { return std::make_unique<Fragile>(); };
       }});
  const std::vector<std::string> words(argv + 1, argv + argc);
  return sonde::run_as_launched(words, {registry, std::cout, std::cerr});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
