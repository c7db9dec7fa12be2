#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "basin.h"
#include "sonde/sim/query/best_answer.h"
#include "sonde/sim/query/expression/syntax.h"
#include "sonde/sim/world/lazy_bank.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using testing::Basin;
using ::testing::ElementsAre;
using ::testing::FieldsAre;

std::string repeated(std::string_view text, std::size_t times) {
  return fmt::to_string(fmt::join(std::vector(times, text), ""));
}

/// One world of the basin, in which b, c and a were visited.
class Language : public ::testing::Test {
 protected:
  Language() {
    const std::array t{0.1F, 3.0F, -2.0F, 3.0F, 0.5F, 1.0F, 0.0F};
    const std::array seep{1, 1, 0, 1, 1, 0, 0};
    for (std::uint32_t site = 0; site < t.size(); ++site) {
      bank.writable_reals(Basin::t, Site{site})[0] = t[site];
      bank.writable_bits(Basin::seep, Site{site})[0] = seep[site];
    }
  }

  std::string answer(std::string_view text) {
    Arena arena;
    const auto function = basin.compile(text);
    const std::array visited{Site{1}, Site{2}, Site{0}};
    return std::visit([](const auto& value) { return fmt::to_string(value); },
                      answer_in(0, function->evaluate(bank, visited, arena), function->type()));
  }

  void expect_answers(std::initializer_list<std::pair<std::string_view, std::string_view>> cases) {
    for (const auto& [text, expected] : cases) {
      EXPECT_EQ(answer(text), expected) << text;
    }
  }

  /// The ids of the sites that pass, run together.
  std::string sites_where(const auto& holds) const {
    std::string ids;
    for (std::uint32_t site = 0; site < basin.domain.sites.size(); ++site) {
      ids += holds(Site{site}) ? basin.domain.sites[site] : "";
    }
    return ids;
  }

  Basin basin;
  StoredBank bank{1, {ValueType::binary, ValueType::binary, ValueType::real, ValueType::real}, 7};
};

TEST_F(Language, BindsOperatorsInTheUsualOrder) {
  expect_answers({{"1 + 2 * 3 - 8 / 4 / 2", "6"},
                  {"1 - 2 - 3", "-4"},
                  {"-2^2", "-4"},
                  {"2^3^2", "512"},
                  {"2^-1 * -.5e1", "-2.5"},
                  {"not 1 > 2 and true", "1"},
                  {"true or true and false", "1"},
                  {"1 + if false then 2 else 3 * 4", "13"},
                  {"if false then 1 else if true then 2 else 3", "2"},
                  {"sum(if seep then 1 else 10 where visited)", "12"},
                  {"count(seep or rocky where depth > 500 where visited)", "2"},
                  {"\n count (\tseep )\n", "4"}});
}

TEST_F(Language, ReducesFields) {
  expect_answers({{"count(seep and depth > 500)", "2"},
                  {"max(depth where seep) - min(depth where seep)", "800"},
                  {"sum(t where visited)", "1.1"},
                  {"mean(seep where rocky)", "0.5"},
                  {"count(t > mean(t))", "3"},
                  {"quantile(t, 0.5)", "0.5"},
                  {"quantile(depth where seep, 0.5)", "550"},
                  {"argmax(t)", "b"},
                  {"argmin(t where seep and not visited)", "12"},
                  {"count(habitat == 'sand' and seep)", "2"},
                  {"seen('a') + seen(12) + seep[12]", "2"}});
}

TEST_F(Language, WeightsMeansByArea) {
  basin = Basin(true);
  expect_answers({{"mean(seep where visited) * 3.5", "3"},
                  {"mean(t where depth == 500)", "0"},
                  {"mean(t where depth == 600) * 3", "7"}});
}

TEST_F(Language, HasAResultOverNoSites) {
  for (const char* nothing : {"depth < 0", "visited and depth > 800", "mound"}) {
    EXPECT_EQ(answer(fmt::format("(count(seep where {0}), sum(t where {0}), mean(t where {0}), "
                                 "mean(seep where {0}), min(t where {0}), max(depth where {0}), "
                                 "quantile(t where {0}, 1), any(seep where {0}), "
                                 "all(seep where {0}), argmax(t where {0}), argmin(t where {0}))",
                                 nothing)),
              "(0, 0, 0, 0, 0, 0, 0, 0, 1, none, none)");
  }
}

TEST_F(Language, GivesOnlyFiniteNumbers) {
  for (const char* zero : {"0", "u['a']"}) {
    EXPECT_EQ(answer(fmt::format("(1 / {0}, {0} / {0}, log({0}), log({0} - 1), sqrt({0} - 1), "
                                 "{0}^-1, ({0} - 8)^0.5, {0}^0, exp({0} + 999), ({0} - 10)^999, "
                                 "sum({0} * depth + 3e38), ({0} + 3e38) * 2 - 3e38 * 9)",
                                 zero)),
              "(0, 0, 0, 0, 0, 0, 0, 1, 3.4028235e+38, -3.4028235e+38, 3.4028235e+38, 0)");
  }
}

TEST_F(Language, ComparesNumbersAsTheyAreWritten) {
  basin.domain.columns.push_back({"time", std::vector<double>{0, 2, 1.7e9, 1.7e9 + 1, 0, 0, 0}});
  expect_answers({{"count(t == 0.1)", "1"},
                  {"count(t > 0.1)", "4"},
                  {"count(depth == 0.1)", "1"},
                  {"count(seep and time > 1700000000)", "1"}});
}

TEST_F(Language, LeavesOutSitesWithMissingValues) {
  expect_answers({{"count(slope > 0) + count(not slope > 0)", "5"},
                  {"count(seep or slope > 0)", "4"},
                  {"count(missing(slope) or missing(habitat))", "3"},
                  {"sum(if missing(slope) then 10 else slope)", "26.5"},
                  {"habitat where visited", "(sand, reef)"}});
}

TEST_F(Language, AnswersFieldsInSiteOrder) {
  expect_answers({{"t where visited", "(0.1, 3, -2)"},
                  {"(seep where rocky, (argmax(t), 2))", "(1, 0, 1, 0, b, 2)"},
                  {"t - min(t) where depth > 600", "(0, 2.5)"},
                  {"t where visited and depth > 800", "()"}});
}

TEST_F(Language, ReadsNamesAndIds) {
  const std::vector<double> twos(7, 2);
  for (const char* name : {"water depth (m)", "where", "a`b", "höhe", "count", "notes", "t"}) {
    basin.domain.columns.push_back({name, twos});
  }
  expect_answers({{"sum(`water depth (m)` + `where` + `a``b` + höhe + count + notes)", "84"},
                  {"max(t)", "3"},
                  {R"((t["f g"], t[ 12 ], depth["\u00e9"], t['a']))", "(1, 0.5, 0.1, 0.1)"},
                  {R"("a\"\\\t" == if true then 'a"\	' else "")", "1"}});
}

TEST_F(Language, ListsOnlyTheLabelsThatCanBeAnswered) {
  const auto labels = [&](const char* text) { return basin.compile(text)->type().labels; };
  EXPECT_THAT(
      labels("if any(habitat == 'mud' and seep) then 'x' else if any(mound) then 'y' else 'x'"),
      ElementsAre("x", "y"));
  EXPECT_THAT(labels("argmax(t where depth > 600)"), ElementsAre("c", "12"));
  EXPECT_THAT(labels("argmax(t where seep and depth > 600)"), ElementsAre("c", "12", "none"));
}

TEST_F(Language, GivesALoneCallTheScenariosOwnFunction) {
  auto own = basin.functions[0].bind({.arguments = {"a"}});
  basin.functions[0].bind = [&](const FunctionCall& /*call*/) { return own; };
  EXPECT_EQ(basin.compile(" seen('a') "), own);
  EXPECT_NE(basin.compile("not seen('a')"), own);
}

TEST_F(Language, KnowsWhichVisitsMatter) {
  const auto heeded = [&](const char* text) {
    return sites_where(
        [function = basin.compile(text)](Site site) { return function->heeds_visit(site); });
  };
  EXPECT_EQ(heeded("count(seep)"), "");
  EXPECT_EQ(heeded("sum(t where visited and depth > 600)"), "c12");
  EXPECT_EQ(heeded("count(seep and (visited or depth > 100))"), "aé");
  EXPECT_EQ(heeded("seen('b') or visited['d']"), "bd");
  EXPECT_FALSE(basin.compile("mean(depth where visited)")->uses_world());
  EXPECT_FALSE(basin.compile("count(seep and depth > 5000)")->uses_world());
  EXPECT_TRUE(basin.compile("ground('a') == 'mud'")->uses_world());
}

TEST_F(Language, KnowsWhichValuesItReveals) {
  const auto revealed = [&](const char* text) {
    return sites_where(
        [function = basin.compile(text)](Site site) { return function->reveals(Basin::t, site); });
  };
  EXPECT_EQ(revealed("t"), "abcd12f gé");
  EXPECT_EQ(revealed("t where visited and rocky"), "acdé");
  EXPECT_EQ(revealed("(t['b'], u, max(t), t where depth > 800)"), "b12");
  for (const char* text : {"u", "t > 0", "sum(t)", "t where not visited", "floor(t)['a']"}) {
    EXPECT_EQ(revealed(text), "") << text;
  }
}

TEST_F(Language, KnowsWhatIsLinear) {
  for (const char* text :
       {"t", "sum(t where visited) / count(visited)", "t - mean(t) where rocky",
        "(t['a'] - u['b'], -2 * mean(t * depth))", "sum(if visited then t else u)"}) {
    EXPECT_TRUE(basin.compile(text)->linear()) << text;
  }
  for (const char* text : {"max(t)", "sum(t * u)", "sum(t where seep)", "count(seep)", "1 / t['a']",
                           "sum(t^2)", "(t, seep)", "habitat"}) {
    EXPECT_FALSE(basin.compile(text)->linear()) << text;
  }
  const std::array visited{Site{4}, Site{0}, Site{3}};
  EXPECT_THAT(Basin(true).compile("1 + 5 * mean(t where visited) - t['a']")->linear_parts(visited),
              ElementsAre(FieldsAre(1, ElementsAre(FieldsAre(Basin::t, Site{4}, 4)))));
}

TEST_F(Language, PointsAtAMistake) {
  EXPECT_REFUSED(basin.compile("t['é'] +\ncount(seap)"),
                 "study.toml:7: unknown name 'seap'; did you mean 'seep'?\n"
                 "    t['é'] + count(seap)\n"
                 "                   ^");
  EXPECT_REFUSED(
      basin.compile(repeated("t + ", 50) + "x" + repeated(" + t", 50)),
      fmt::format("\n    ...{}x{} + ...\n{:>68}", repeated("t + ", 15), repeated(" + t", 14), '^'));
}

TEST_F(Language, NamesTheCauseOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "expected a number, a label, a name or '('"},
      {"1 +", "expected a number"},
      {"count(seep", "expected an operator, a comma or ')'"},
      {"count(seep))", "closes nothing"},
      {"sum(t), max(t)", "a tuple goes in brackets"},
      {"water depth", "backticks"},
      {"sum(water depth)", "backticks"},
      {"1 2", "expected an operator"},
      {"if seep 1", "expected 'then'"},
      {"if seep then 1", "expected 'else'"},
      {"habitat == 'sand", "closing quote"},
      {R"("\q")", "unknown escape"},
      {R"("\uD800")", "no such character"},
      {"count(t = 1)", "write =="},
      {"any(seep && mound)", "write 'and'"},
      {"any(seep AND mound)", "lower case"},
      {"any(!seep)", "write 'not'"},
      {"t ** 2", "write ^"},
      {"0 < t < 1", "do not chain"},
      {"1e39", "out of range"},
      {"1e999", "out of range"},
      {"cuont(seep)", "unknown function 'cuont'; did you mean 'count'?"},
      {"sean('a')", "did you mean 'seen'?"},
      {"mean", "'mean' is a function"},
      {"Depth", "did you mean 'depth'?"},
      {"t['f_g']", "unknown site 'f_g'; did you mean 'f g'?"},
      {"t[a]", "in quotes"},
      {"seen(a)", "an id goes in quotes: \"a\""},
      {"seen(1.5)", "expected an id"},
      {"seen(13)", "study.toml:7: unknown site '13'"},
      {"seen()", "write seen(site)"},
      {"max(t, u, 1)", "write max(field) or max(a, b)"},
      {"habitat == 'snad'", "unknown label 'snad'; did you mean 'sand'?"},
      {"argmax(t) == 12", "only be compared with a label"},
      {"habitat + 1", "'+' needs a number"},
      {"count(t)", "'count' needs true or false, but this is a number"},
      {"t where habitat", "but this is a label"},
      {"if seep then 'a' else 1", "both be labels"},
      {"sum(max(t))", "needs a value at each site"},
      {"max(t)['a']", "one value"},
      {"sum(t) where visited", "put 'where' inside"},
      {"slope['b']", "has no value at site 'b'"},
      {"(t where visited)['b']", "may have no value"},
      {"quantile(t, 95)", "from 0 to 1"},
      {"quantile(t, mean(u))", "fixed number"},
      {"missing(t)", "only a known column"},
      {"(1, 2) + 1", "a tuple can only be the whole answer"},
      {"t where seep", "write 'if MASK then VALUE else 0'"},
      {"edge(mound, seep)", "this model has no edge(mound, seep)"}};
  for (const auto& mistake : cases) {
    EXPECT_REFUSED(basin.compile(mistake.first), mistake.second) << mistake.first;
  }
}

TEST_F(Language, LimitsLengthAndNesting) {
  for (const char* opening : {"(", "-", "not ", "2^", "abs(", "if true then 1 else ", "if "}) {
    EXPECT_REFUSED(basin.compile(repeated(opening, deepest_expression + 1) + "1"),
                   "nested more than 100 deep");
  }
  EXPECT_EQ(answer(repeated("(", deepest_expression) + "1" + repeated(")", deepest_expression)),
            "1");
  EXPECT_REFUSED(basin.compile(repeated("1+", longest_expression / 2) + "1"),
                 "longer than 10000 bytes");
  EXPECT_EQ(answer(repeated("1+", 4999) + "1"), "5000");
  const std::string chain = "sum(" + repeated("t+", 4900) + "t where depth == 900)";
  EXPECT_EQ(answer(chain), "2450.5");
  EXPECT_EQ(basin.compile(chain)->linear_parts({}).at(0).terms.at(0).weight, 4901);
}

TEST_F(Language, AnswersOrRefusesAnyJumble) {
  const std::vector<std::string> words{
      "(",      ")",      ")",    ",",         "[",       "]",       "'a'",   "\"",   "`",
      "\\",     "\xC3",   "\x80", "+",         "-",       "<",       "==",    "0",    "12",
      " ",      "t",      "seep", "habitat",   "visited", " where ", " and ", "not ", "if ",
      " then ", " else ", "max(", "quantile(", "seen(",   "missing("};
  RandomStream random{Key{}};
  int answered = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string text;
    for (std::size_t count = 1 + random.below(7); count > 0; --count) {
      text += words[random.below(words.size())];
    }
    try {
      answered += answer(text).empty() ? 0 : 1;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), ::testing::EndsWith("^")) << text;
    }
  }
  EXPECT_GT(answered, 100);
}

/// Every flag is set, and every number is 0.1.
class CountingBank final : public LazyBank {
 public:
  explicit CountingBank(std::size_t worlds) : LazyBank(worlds) {}

  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return attribute < Basin::t ? ValueType::binary : ValueType::real;
  }

  mutable std::size_t made = 0;

 private:
  void make_bits(Attribute /*attribute*/, Site /*site*/, std::span<Word> out) const override {
    ++made;
    std::ranges::fill(out, all_ones);
  }
  void make_reals(Attribute /*attribute*/, Site /*site*/, std::span<float> out) const override {
    ++made;
    std::ranges::fill(out, 0.1F);
  }
};

/// A basin of 10,000 sites, whose depths count up from 0.
Basin wide_basin() {
  Basin basin;
  while (basin.domain.sites.size() < 10'000) {
    basin.domain.sites.add(fmt::format("s{}", basin.domain.sites.size()));
  }
  std::vector<double> depths(10'000);
  std::iota(depths.begin(), depths.end(), 0);
  basin.domain.columns = {{"depth", depths}};
  return basin;
}

TEST(WideLanguage, AsksOnlyForTheColumnsThatCanMatter) {
  const Basin basin = wide_basin();
  const std::array visited{Site{9000}, Site{5}, Site{77}};
  const std::vector<std::pair<std::string, std::size_t>> cases{
      {"sum(t where visited)", 3},
      {"any(visited and seep)", 3},
      {"sum(t * visited)", 3},
      {"sum(if visited then t else 0)", 3},
      {"all(not visited or seep)", 3},
      {"count(seep and depth < 10)", 10},
      {"max(t where visited and depth < 100)", 2},
      {"mean(t where seep and visited)", 6},
      {"max(t where depth > max(depth where visited))", 999},
      {"t + 1 where visited", 3},
      {"(t + u)['s99']", 2}};
  for (const auto& [text, columns] : cases) {
    Arena arena;
    const CountingBank bank(70);
    (void)basin.compile(text)->evaluate(bank, visited, arena);
    EXPECT_EQ(bank.made, columns) << text;
  }
}

TEST(WideLanguage, StaysAccurateOverManySites) {
  Arena arena;
  const CountingBank bank(130);
  const auto function = wide_basin().compile(
      "(sum(t), mean(t), count(seep), count(t > mean(t)), quantile(depth where seep, 0.25))");
  EXPECT_EQ(answer_in(129, function->evaluate(bank, {}, arena), function->type()),
            Answer("(1000, 0.1, 10000, 0, 2499.75)"));
}

}  // namespace
}  // namespace sonde
