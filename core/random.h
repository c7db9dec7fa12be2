#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace sonde {

/// Names a stream of random numbers. Keys form a tree, so a part of the program takes its own
/// numbers without disturbing any other part's: `Key{seed}.child(trial).child(purpose)`.
struct Key {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  [[nodiscard]] Key child(std::uint64_t index) const;
  bool operator==(const Key&) const = default;
};

/// The numbers that a key names: Philox 4x64-10 over a counter.
/// It is a UniformRandomBitGenerator, but the standard distributions differ between libraries.
class RandomStream {
 public:
  using result_type = std::uint64_t;

  explicit RandomStream(Key key) : key_(key) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    if (used_ == block_.size()) {
      refill();
    }
    return block_[used_++];
  }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  /// Uniform on 0 to `count` - 1, which is positive and under 2^32.
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
  }

  double normal();

  /// In bulk, on vector instructions. The uniform numbers lie strictly between 0 and 1.
  void fill_uniform(std::span<float> out);
  void fill_normal(std::span<float> out);

 private:
  void refill();

  Key key_;
  std::uint64_t counter_ = 0;
  std::array<std::uint64_t, 4> block_{};
  std::size_t used_ = 4;
};

/// Scrambles a number for use as a hash (the finaliser of SplitMix64).
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace sonde
