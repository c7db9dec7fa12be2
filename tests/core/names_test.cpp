#include "sonde/core/names.h"

#include "support/refusal.h"

namespace sonde {
namespace {

TEST(Names, NumbersIdsInOrderAndFindsAliases) {
  Names roads("road");
  EXPECT_EQ(roads.add("AB"), 0);
  EXPECT_EQ(roads.add("Brücke"), 1);
  roads.alias("BA", 0);
  EXPECT_EQ(roads.size(), 2);
  EXPECT_EQ(roads.index("BA"), 0);
  EXPECT_EQ(roads[0], "AB");
  EXPECT_FALSE(roads.find("ab"));
}

TEST(Names, RefusesBadIdsWithTheirPlace) {
  Names roads("road");
  roads.add("AB");
  EXPECT_REFUSED(roads.add("AB", {"r.csv", 3}), "r.csv:3: the road 'AB' is listed twice");
  EXPECT_REFUSED(roads.alias("AB", 0), "listed twice");
  EXPECT_REFUSED(roads.add("", {"r.csv"}), "r.csv: the road's id is empty");
  EXPECT_REFUSED(roads.add("Br\xFC"
                           "cke"),
                 "not UTF-8");
  EXPECT_REFUSED(roads.index("AX"), "unknown road 'AX'; did you mean 'AB'?");
  EXPECT_EQ(roads.size(), 1);
}

TEST(UnknownName, OffersANearNameOrElseTheChoices) {
  const std::vector<std::string> keys{"moves", "range", "start"};
  for (const char* typo : {"move", "MOVES", "mvoes", "movess"}) {
    EXPECT_THAT(unknown_name("key", typo, keys), ::testing::EndsWith("did you mean 'moves'?"));
  }
  EXPECT_EQ(unknown_name("key", "fuel", keys),
            "unknown key 'fuel'; choose from 'moves', 'range', 'start'");
}

TEST(UnknownName, StaysShortAndOnOneLine) {
  const std::vector<std::string> known(1000, "site");
  const std::string message = unknown_name("site", "a\n" + std::string(100'000, 'b'), known);
  EXPECT_LT(message.size(), 250);
  EXPECT_THAT(message, ::testing::StartsWith("unknown site 'a\\x0ab"));
  EXPECT_THAT(message, ::testing::EndsWith("and 988 more"));
}

}  // namespace
}  // namespace sonde
