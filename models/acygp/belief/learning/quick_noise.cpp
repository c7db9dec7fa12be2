#include "sonde/models/acygp/belief/learning/quick_noise.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sonde {

QuickNoise::QuickNoise(RandomStream& seeds) {
  for (auto& words : state_) {
    std::ranges::generate(words, [&] { return static_cast<std::uint32_t>(seeds()); });
  }
}

// The lowest bits, which are the generator's weak ones, are dropped.
inline QuickNoise::Block QuickNoise::uniforms() {
  auto& [a, b, c, d] = state_;
  std::array<float, lanes> numbers{};
#pragma GCC unroll 1  // Unrolled, the loop would not be vectorised.
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const auto top = static_cast<std::int32_t>((a[lane] + d[lane]) >> 9);
    numbers[lane] = (static_cast<float>(top) + 0.5F) * 0x1p-23F;
    const std::uint32_t shifted = b[lane] << 9;
    c[lane] ^= a[lane];
    d[lane] ^= b[lane];
    b[lane] ^= c[lane];
    a[lane] ^= d[lane];
    c[lane] ^= shifted;
    d[lane] = std::rotl(d[lane], 11);
  }
  return Block(numbers.data());
}

// Box and Muller's method.
Eigen::MatrixXf QuickNoise::normals(Eigen::Index rows, Eigen::Index columns) {
  Eigen::MatrixXf numbers(rows, columns);
  Eigen::Array<float, 2 * lanes, 1> pairs;
  for (Eigen::Index first = 0; first < numbers.size(); first += pairs.size()) {
    const Block radius = (-2 * uniforms().log()).sqrt();
    const Block angle = 2 * std::numbers::pi_v<float> * uniforms();
    pairs.head<lanes>() = radius * angle.cos();
    pairs.tail<lanes>() = radius * angle.sin();
    std::copy_n(pairs.data(), std::min(pairs.size(), numbers.size() - first),
                numbers.data() + first);
  }
  return numbers;
}

void QuickNoise::toss(std::span<float> log_odds) {
  const auto toss_block = [&](float* first) {
    Eigen::Map<Block> block(first);
    // Eigen would compare one number at a time.
    const Block ratios = uniforms() * (1 + (-block).exp());
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      first[lane] = ratios.data()[lane] < 1 ? 1 : 0;
    }
  };
  for (; log_odds.size() >= lanes; log_odds = log_odds.subspan(lanes)) {
    toss_block(log_odds.data());
  }
  if (!log_odds.empty()) {
    std::array<float, lanes> rest{};
    std::ranges::copy(log_odds, rest.begin());
    toss_block(rest.data());
    std::copy_n(rest.begin(), log_odds.size(), log_odds.begin());
  }
}

}  // namespace sonde
