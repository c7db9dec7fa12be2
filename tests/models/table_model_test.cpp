#include "sonde/models/table/table_model.h"

#include <gmock/gmock.h>

#include "support/domains.h"

namespace sonde {
namespace {

using ::testing::HasSubstr;
using testing::probe_at;
using testing::seep;
using ::testing::ThrowsMessage;

/// Worlds 00, 10, 01 and 11, with weights 1, 2, 5 and 0.
std::shared_ptr<const Belief> two_sites() {
  WeightedWorlds worlds{StoredBank(4, {ValueType::binary}, 2), {1, 2, 5, 0}};
  worlds.bank.writable_bits(seep, Site{0})[0] = 0b1010;
  worlds.bank.writable_bits(seep, Site{1})[0] = 0b1100;
  return table_belief(std::move(worlds), testing::line_of_sites(2));
}

TEST(TableModel, DrawsInProportionToTheWeightsLeft) {
  EXPECT_NEAR(Cell(800).mass(two_sites()->draw(800, Key{})->bits(seep, Site{1})), 500, 1);
  const auto after = two_sites()->given({{{probe_at(0), 0}}});
  EXPECT_NEAR(Cell(600).mass(after->draw(600, Key{})->bits(seep, Site{1})), 500, 1);
}

TEST(TableModel, AWorldOfNoWeightIsNotPossible) {
  const auto after = two_sites()->given({{{probe_at(0), 1}}});
  EXPECT_FALSE(two_sites()->certain(seep, Site{1}));
  EXPECT_TRUE(after->certain(seep, Site{1}));
  EXPECT_THAT(
      [&] {
        (void)after->given({{{probe_at(1), 1}}});
      },
      ThrowsMessage<ImpossibleReading>(HasSubstr("seep = 1 at site 's1'")));
}

TEST(TableModel, ARealValueIsCertainIfTheWorldsLeftShareIt) {
  WeightedWorlds worlds{StoredBank(100, {ValueType::real}, 2), std::vector(100, 1.0)};
  worlds.bank.writable_reals(seep, Site{0})[99] = 0.1F;
  worlds.bank.writable_reals(seep, Site{1})[99] = 7;
  const auto prior = table_belief(std::move(worlds), testing::line_of_sites(2));
  EXPECT_FALSE(prior->certain(seep, Site{1}));
  EXPECT_TRUE(prior->given({{{probe_at(0), 0}}})->certain(seep, Site{1}));
  EXPECT_TRUE(prior->given({{{probe_at(0), 0.1}}})->certain(seep, Site{1}));
}

}  // namespace
}  // namespace sonde
