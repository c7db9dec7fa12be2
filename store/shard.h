#pragma once

#include <cstdint>
#include <string>

namespace sonde {

/// One of `count` nearly equal runs of consecutive trials, which together make a campaign.
struct Shard {
  static constexpr std::uint64_t most = 1'000'000;

  std::uint64_t number = 1;  ///< From 1.
  std::uint64_t count = 1;

  bool operator==(const Shard&) const = default;

  [[nodiscard]] bool valid() const { return 1 <= number && number <= count && count <= most; }

  /// Its first trial, and how many it has, if the campaign has `all`.
  [[nodiscard]] std::uint64_t first_trial(std::uint64_t all) const {
    return all / count * (number - 1) + all % count * (number - 1) / count;
  }
  [[nodiscard]] std::uint64_t trials(std::uint64_t all) const {
    return Shard{number + 1, count}.first_trial(all) - first_trial(all);
  }

  /// "shard 2/3".
  [[nodiscard]] std::string name() const {
    return "shard " + std::to_string(number) + "/" + std::to_string(count);
  }
};

}  // namespace sonde
