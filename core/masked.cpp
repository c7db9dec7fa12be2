#include "sonde/core/masked.h"

#define HWY_COMPILE_ONLY_STATIC  // For the instructions that the build chose.
#define HWY_DISABLE_PCLMUL_AES   // x86-64-v3 lacks them, and would be denied AVX2.
#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

namespace sonde {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, word_bits / 4> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

/// The flags of one vector of values, from `first` on.
auto mask_at(Bits flags, std::size_t first) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(Word)>>(
      flags[first / word_bits] >> (first % word_bits));
  return hn::LoadMaskBits(tag, bytes.data());
}

/// Sums `vector(first)` over whole vectors, in four chains, and `one(at)` over the rest.
template <class Vector, class One>
float sum_of(std::size_t count, Vector vector, One one) {
  auto a = hn::Zero(tag);
  auto b = a;
  auto c = a;
  auto d = a;
  std::size_t at = 0;
  for (; at + 4 * lanes <= count; at += 4 * lanes) {
    a = hn::Add(a, vector(at));
    b = hn::Add(b, vector(at + lanes));
    c = hn::Add(c, vector(at + 2 * lanes));
    d = hn::Add(d, vector(at + 3 * lanes));
  }
  for (; at + lanes <= count; at += lanes) {
    a = hn::Add(a, vector(at));
  }
  float sum = hn::GetLane(hn::SumOfLanes(tag, hn::Add(hn::Add(a, b), hn::Add(c, d))));
  for (; at < count; ++at) {
    sum += one(at);
  }
  return sum;
}

}  // namespace

float masked_sum(std::span<const float> values, Bits flags) {
  return sum_of(
      values.size(),
      [&](std::size_t at) {
        return hn::IfThenElseZero(mask_at(flags, at), hn::LoadU(tag, &values[at]));
      },
      [&](std::size_t at) { return bit(flags, at) ? values[at] : 0; });
}

float dot_product(std::span<const float> a, std::span<const float> b) {
  return sum_of(
      a.size(),
      [&](std::size_t at) { return hn::Mul(hn::LoadU(tag, &a[at]), hn::LoadU(tag, &b[at])); },
      [&](std::size_t at) { return a[at] * b[at]; });
}

void masked_scale(std::span<const float> values, Bits flags, float if_set, float if_clear,
                  std::span<float> out) {
  std::size_t at = 0;
  for (; at + lanes <= values.size(); at += lanes) {
    const auto factor =
        hn::IfThenElse(mask_at(flags, at), hn::Set(tag, if_set), hn::Set(tag, if_clear));
    hn::StoreU(hn::Mul(hn::LoadU(tag, &values[at]), factor), tag, &out[at]);
  }
  for (; at < values.size(); ++at) {
    out[at] = values[at] * (bit(flags, at) ? if_set : if_clear);
  }
}

}  // namespace sonde
