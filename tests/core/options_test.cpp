#include "sonde/core/options.h"

#include <cmath>

#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using Map = Value::Map;
using List = Value::List;
using ::testing::ElementsAre;
using ::testing::Pair;

const std::vector<Option> declared{
    {.name = "moves", .type = OptionType::integer, .fallback = 8, .least = 0, .most = 100},
    {.name = "speed", .type = OptionType::number, .above = 0},
    {.name = "loop", .type = OptionType::flag},
    {.name = "start"},
    {.name = "kernel", .choices = {"rbf", "matern"}},
    {.name = "exits", .type = OptionType::texts},
    {.name = "columns", .type = OptionType::names},
    {.name = "sensor",
     .type = OptionType::tables,
     .members = {{.name = "attribute", .help = "what it reads", .required = true},
                 {.name = "flip", .type = OptionType::number, .fallback = 0},
                 {.name = "data", .type = OptionType::file}}},
};

Value on_line(std::size_t line, Value value) {
  value.where = {"s.toml", line};
  return value;
}

Options with(const std::string& key, Value value) {
  return {declared, Map{{key, on_line(7, std::move(value))}}};
}

TEST(Options, FillsInDefaultsAndGivesEachValueOneSpelling) {
  const Options options(declared, Map{{"exits", 71}, {"start", 108}, {"speed", 2}});
  EXPECT_EQ(options.integer("moves"), 8);
  EXPECT_EQ(options.text("start"), "108");
  EXPECT_THAT(options.texts("exits"), ElementsAre("71"));
  EXPECT_FALSE(options.has("loop"));
  EXPECT_TRUE(options.tables("sensor").empty());
  EXPECT_EQ(spell(options.resolved()),
            R"({moves = 8, speed = 2.0, start = "108", exits = ["71"]})");
}

TEST(Options, ReadsEachType) {
  EXPECT_EQ(with("moves", 1e2).integer("moves"), 100);
  EXPECT_EQ(with("speed", 0.5).number("speed"), 0.5);
  EXPECT_TRUE(with("loop", true).flag("loop"));
  EXPECT_THAT(with("columns", Map{{"x", "east"}, {"roads", Map{{"id", "key"}}}}).names("columns"),
              ElementsAre(Pair("x", "east"), Pair("roads.id", "key")));
}

TEST(Options, RefusesWrongSettingsWithTheirLine) {
  EXPECT_REFUSED(with("move", 1), "s.toml:7: unknown key 'move'; did you mean 'moves'?");
  EXPECT_REFUSED(with("moves", 101),
                 "s.toml:7: 'moves' must be a whole number from 0 to 100, not 101");
  EXPECT_REFUSED(with("moves", 2.5), "not 2.5");
  EXPECT_REFUSED(with("moves", "8"), "not the text '8'");
  EXPECT_REFUSED(with("speed", 0), "a number above 0");
  EXPECT_REFUSED(with("speed", std::nan("")), "not nan");
  EXPECT_REFUSED(with("speed", HUGE_VAL), "not inf");
  EXPECT_REFUSED(with("loop", 1), "true or false");
  EXPECT_REFUSED(with("start", List{"A"}), "must be a text, not a list");
  EXPECT_REFUSED(with("kernel", "RBF"), "did you mean 'rbf'?");
  EXPECT_REFUSED(with("columns", "x"), "a table of texts");
  EXPECT_REFUSED(with("sensor", Map{}), "s.toml:7: 'attribute' is missing: what it reads");
  EXPECT_REFUSED(with("sensor", 3), "expected a table");
}

TEST(Options, TablesKeepTheirLinesAndFolder) {
  const testing::TemporaryFolder folder;
  const auto file = folder.write("a.csv", "");
  const Value sensor = on_line(3, Map{{"attribute", on_line(4, "seep")}, {"data", "a.csv"}});
  const Options options(declared, Map{{"sensor", List{sensor}}}, folder.path());

  const Options inner = options.tables("sensor").at(0);
  EXPECT_EQ(inner.file("data"), file);
  EXPECT_EQ(inner.where("attribute").line, 4);
  EXPECT_REFUSED(inner.fail("flip", "no good"), "s.toml:3: no good");
  ASSERT_EQ(options.files().size(), 1);
  EXPECT_EQ(options.files()[0].name, "a.csv");
  EXPECT_REFUSED(Options(declared, Map{{"sensor", sensor}}, folder.path() / "elsewhere"),
                 "No such file");
}

TEST(Options, MisreadingIsAProgrammingError) {
  const Options options(declared, Map{});
  EXPECT_THROW((void)options.has("fuel"), std::logic_error);
  EXPECT_THROW((void)options.number("moves"), std::logic_error);
  EXPECT_THROW((void)options.number("speed"), std::logic_error);
}

TEST(Options, DescribeThemselves) {
  EXPECT_EQ(describe(declared[0]), "a whole number from 0 to 100; default 8");
  EXPECT_EQ(describe(declared[4]), "one of rbf, matern");
  EXPECT_EQ(describe(declared[7].members[0]), "a text; required");
}

}  // namespace
}  // namespace sonde
