#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <vector>

#include "sonde/core/arena.h"
#include "sonde/core/hash_map.h"
#include "sonde/core/random.h"

namespace sonde {
namespace {

TEST(HashMap, AgreesWithAnOrderedMap) {
  RandomStream random(Key{});
  HashMap<int> ours;
  std::map<std::uint64_t, int> theirs;
  for (int i = 0; i < 5000; ++i) {
    const std::uint64_t key = scramble(random.below(2000));
    ASSERT_EQ(ours.find(key) != nullptr, theirs.contains(key));
    ASSERT_EQ(ours[key] += i, theirs[key] += i);
  }
  EXPECT_EQ(ours.size(), theirs.size());
}

TEST(Arena, ArraysOfAnySizeStayApart) {
  Arena arena;
  RandomStream random(Key{});
  std::vector<std::span<int>> arrays;
  for (int i = 0; i < 100; ++i) {
    arrays.push_back(arena.filled(random.below(20'000), i));
    const Arena::Scope scope(arena);
    (void)arena.filled(random.below(50'000), -1);
  }
  for (int i = 0; i < 100; ++i) {
    EXPECT_EQ(std::ranges::count(arrays[i], i), arrays[i].size());
  }
}

TEST(Arena, AScopeGivesItsMemoryBack) {
  Arena arena;
  const auto take = [&] {
    const Arena::Scope scope(arena);
    return arena.take<int>(10).data();
  };
  EXPECT_EQ(take(), take());
}

}  // namespace
}  // namespace sonde
