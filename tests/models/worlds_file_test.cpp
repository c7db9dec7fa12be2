#include "sonde/models/table/worlds_file.h"

#include <fmt/format.h>

#include "sonde/core/random.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;

class WorldsTable : public ::testing::Test {
 protected:
  WorldsTable() {
    domain.sites.add("north");
    domain.sites.add("south");
    domain.add_attribute("seep", {.type = ValueType::binary});
  }

  WorldsFile read_file(std::string_view text, const Value::Map& columns = {}) const {
    folder.write("w.csv", text);
    const Value given = Value::Map{{"worlds", "w.csv"}, {"columns", columns}};
    return read_worlds_file(Options(worlds_file_options(), given, folder.path()), domain);
  }

  WeightedWorlds read(std::string_view text, const Value::Map& columns = {}) const {
    return read_file(text, columns).worlds;
  }

  static std::string column(const WeightedWorlds& worlds, Site site, Attribute attribute = {}) {
    std::string digits;
    for (std::size_t world = 0; world < worlds.bank.size(); ++world) {
      digits += bit(worlds.bank.bits(attribute, site), world) ? '1' : '0';
    }
    return digits;
  }

  testing::TemporaryFolder folder;
  Domain domain;
};

TEST_F(WorldsTable, ReadsBackRandomWorldsInAnyColumnOrder) {
  RandomStream random(Key{3});
  std::string text = "South,seep@north\n";
  std::string north;
  std::string south;
  for (int world = 0; world < 200; ++world) {
    north += "01"[random.below(2)];
    south += "01"[random.below(2)];
    text += fmt::format("{},{}\n", south.back(), north.back());
  }
  const WeightedWorlds worlds = read(text);
  EXPECT_EQ(column(worlds, Site{0}), north);
  EXPECT_EQ(column(worlds, Site{1}), south);
  EXPECT_EQ(worlds.weights, std::vector<double>(200, 1.0));
}

TEST_F(WorldsTable, ReadsWeights) {
  EXPECT_THAT(read("Weight,north,south\n0.25,0,1\n0,1,1\n").weights, ElementsAre(0.25, 0));
  EXPECT_THAT(read("n,north,south\n7,0,1\n", {{"weight", "n"}}).weights, ElementsAre(7));
}

TEST_F(WorldsTable, SkipsRemarksButNoOtherStrangeColumn) {
  EXPECT_EQ(column(read("north,notes,south\n1,windy,0\n0,,0\n"), Site{0}), "10");
  EXPECT_REFUSED(read("north,chance,south\n1,0.5,0\n"), "unknown site 'chance'");
  EXPECT_REFUSED(read("north,south\n1,windy\n"), "w.csv:2: column 'south' has 'windy'");
}

TEST_F(WorldsTable, NeverTakesWeightsForRemarks) {
  EXPECT_REFUSED(read("probability,north,south\n10%,1,0\n90%,0,0\n"), "'probability'");
  EXPECT_REFUSED(read("share,north,south\n.5 or so,1,0\n"), "columns = {weight = ");
  EXPECT_REFUSED(read("weights,north,south\n1/7,1,0\n"), "did you mean 'weight'?");
  EXPECT_REFUSED(read("Wieght,north,south\nhigh,1,0\n"), "did you mean 'weight'?");
  EXPECT_REFUSED(read("weight,north,south\n10%,1,0\n"), "has '10%', which is not a number");
}

TEST_F(WorldsTable, SettlesTypesAndAddsAttributesThatNoSensorReads) {
  domain.traits[0].type.reset();
  const WorldsFile file = read_file(
      "north;south;heat@north;Heat@SOUTH;mound@north;mound@south\n"
      "0;yes;0;1;1;0\n1;no;1;-2,5;0;1.0\n");
  EXPECT_THAT(file.domain.attributes.all(), ElementsAre("seep", "heat", "mound"));
  EXPECT_EQ(file.domain.type(Attribute{0}), ValueType::binary);
  EXPECT_EQ(file.domain.type(Attribute{1}), ValueType::real);
  EXPECT_THAT(file.worlds.bank.reals(Attribute{1}, Site{0}), ElementsAre(0, 1));
  EXPECT_THAT(file.worlds.bank.reals(Attribute{1}, Site{1}), ElementsAre(1, -2.5));
  EXPECT_EQ(column(file.worlds, Site{1}, Attribute{2}), "01");

  EXPECT_REFUSED(read("north,south\nyes,no\nyse,no\n"), "w.csv:3: column 'north' has 'yse'");
  EXPECT_REFUSED(read("north,south\n2,\n"), "column 'south' has an empty cell");
  EXPECT_REFUSED(read("north,south\n2,1e39\n"), "over the limit");
  EXPECT_REFUSED(read("north,south,heat@north\n0,0,2\n"), "no column gives 'heat' at the site");
  EXPECT_REFUSED(read("north,south,heat@nroth\n0,0,2\n"), "did you mean 'north'?");
}

TEST_F(WorldsTable, ASensorsNoiseDecidesTheType) {
  domain.traits[0] = {.type = ValueType::real, .noise = {.sd = 1}};
  EXPECT_THAT(read("north,south\n0,1\n").bank.reals(Attribute{0}, Site{1}), ElementsAre(1));
  EXPECT_REFUSED(read("north,south\nyes,no\n"), "takes 'flip', not 'noise'");
  domain.traits[0] = {.type = ValueType::binary, .noise = {.flip = 0.1}};
  EXPECT_REFUSED(read("north,south\n0,1.5\n"), "takes 'noise', not 'flip'");
}

TEST_F(WorldsTable, ReadsSeveralAttributes) {
  domain.add_attribute("mound", {.type = ValueType::binary});
  const auto worlds = read("mound@south,seep@south,seep@north,mound@north\n1,0,0,0\n0,0,1,0\n");
  EXPECT_EQ(column(worlds, Site{1}, Attribute{1}), "10");
  EXPECT_EQ(column(worlds, Site{0}, Attribute{0}), "01");
  EXPECT_REFUSED(read("north,south\n0,0\n"), "name it 'mound@north'");
  EXPECT_REFUSED(read("seep@north,seep@south,mond@north,mound@south\n0,0,0,0\n"),
                 "no column gives 'mound' at the site 'north'");
}

TEST_F(WorldsTable, TakesEitherOrBothIdsOfASite) {
  domain.sites.alias("back", 0);
  EXPECT_EQ(column(read("back,south\n1,0\n0,0\n"), Site{0}), "10");
  EXPECT_EQ(column(read("back,south,north\n1,0,1\n0,0,0\n"), Site{0}), "10");
  EXPECT_REFUSED(read("back,south,north\n1,0,1\n1,0,0\n"),
                 "w.csv:3: column 'north' has '0', which disagrees with column 'back'");
}

TEST_F(WorldsTable, NamesTheLineAndCauseOfAMistake) {
  EXPECT_REFUSED(read("north,suoth\n0,0\n"),
                 "w.csv:1: unknown site 'suoth'; did you mean 'south'?");
  EXPECT_REFUSED(read("weights,north,south\n1,0,0\n"), "did you mean 'weight'?");
  EXPECT_REFUSED(read("north\n0\n"), "w.csv:1: no column gives 'seep' at the site 'south'");
  EXPECT_REFUSED(read("north,south\n0,0\n0,2\n"),
                 "w.csv:3: column 'south' has '2', which is not 0 or 1");
  EXPECT_REFUSED(read("weight,north,south\n-1,0,0\n"),
                 "w.csv:2: column 'weight' has '-1', which is negative");
  EXPECT_REFUSED(read("weight,north,south\n0,0,0\n"), "every weight is 0");
  EXPECT_REFUSED(read("weight,north,south\n1e308,0,0\n1e308,0,0\n"), "too large");
  EXPECT_REFUSED(read("north,south\n"), "no worlds");
}

}  // namespace
}  // namespace sonde
