#include "sonde/core/random.h"

#include <Random123/philox.h>

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <boost/random/normal_distribution.hpp>
#include <numbers>

namespace sonde {
namespace {

/// The last word of the counter keeps a key's children apart from its numbers.
enum class Use : std::uint64_t { numbers, children };

std::array<std::uint64_t, 4> philox(Key key, std::uint64_t counter, Use use) {
  const auto block =
      r123::Philox4x64{}({{counter, 0, 0, static_cast<std::uint64_t>(use)}}, {{key.low, key.high}});
  return {block[0], block[1], block[2], block[3]};
}

}  // namespace

Key Key::child(std::uint64_t index) const {
  const auto block = philox(*this, index, Use::children);
  return {block[0], block[1]};
}

void RandomStream::refill() {
  block_ = philox(key_, counter_++, Use::numbers);
  used_ = 0;
}

double RandomStream::normal() { return boost::random::normal_distribution<double>{}(*this); }

void RandomStream::fill_uniform(std::span<float> out) {
  using Halves = std::array<std::uint32_t, 8>;
  for (std::size_t start = 0; start < out.size(); start += Halves{}.size()) {
    const auto halves = std::bit_cast<Halves>(philox(key_, counter_++, Use::numbers));
    std::array<float, Halves{}.size()> numbers{};
    std::ranges::transform(halves, numbers.begin(), [](std::uint32_t half) {
      return (static_cast<float>(static_cast<std::int32_t>(half >> 9)) + 0.5F) * 0x1p-23F;
    });
    if (out.size() - start >= numbers.size()) {
      std::ranges::copy(numbers, &out[start]);
    } else {
      std::copy_n(numbers.begin(), out.size() - start, &out[start]);
    }
  }
}

// Box-Muller, in whole blocks so that every number takes the same vector path.
void RandomStream::fill_normal(std::span<float> out) {
  constexpr std::size_t pairs = 32;
  using Half = Eigen::Array<float, pairs, 1>;
  Eigen::Array<float, 2 * pairs, 1> block;
  for (std::size_t start = 0; start < out.size(); start += 2 * pairs) {
    fill_uniform({block.data(), 2 * pairs});
    const Half radius = (-2 * block.head<pairs>().log()).sqrt();
    const Half angle = 2 * std::numbers::pi_v<float> * block.tail<pairs>();
    block.head<pairs>() = radius * angle.cos();
    block.tail<pairs>() = radius * angle.sin();
    std::copy_n(block.data(), std::min(2 * pairs, out.size() - start), &out[start]);
  }
}

}  // namespace sonde
