#include "sonde/core/masked.h"

#include <gtest/gtest.h>

#include <vector>

#include "sonde/core/random.h"

namespace sonde {
namespace {

TEST(Masked, AgreesWithPlainLoopsAtEveryLength) {
  RandomStream random(Key{});
  for (std::size_t count = 1; count < 200; ++count) {
    std::vector<float> values(count);
    random.fill_uniform(values);
    std::vector<Word> flags(words_for(count));
    std::ranges::generate(flags, std::ref(random));
    std::vector<float> scaled(count);
    masked_scale(values, flags, 2, 4, scaled);

    double sum = 0;
    double product = 0;
    for (std::size_t i = 0; i < count; ++i) {
      sum += bit(flags, i) ? values[i] : 0;
      product += values[i] * scaled[i];
      ASSERT_EQ(scaled[i], values[i] * (bit(flags, i) ? 2 : 4));
    }
    EXPECT_NEAR(masked_sum(values, flags), sum, 1e-5 * sum);
    EXPECT_NEAR(dot_product(values, scaled), product, 1e-5 * product);
  }
}

}  // namespace
}  // namespace sonde
