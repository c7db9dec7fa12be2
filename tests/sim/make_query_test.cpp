#include "sonde/sim/query/make_query.h"

#include <fmt/format.h>

#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

class MakeQuery : public ::testing::Test {
 protected:
  MakeQuery() { write_sites(16, 1); }

  void write_sites(int count, double spacing) const {
    std::string sites = "id,x,y\n";
    for (int site = 0; site < count; ++site) {
      sites += fmt::format("s{},{},0\n", site, site * spacing);
    }
    folder.write("sites.csv", sites);
  }

  Study load(std::string_view query) const {
    return testing::study_of(fmt::format(R"(
      query = {{{}}}
      scenario = {{kind = "survey", sites = "sites.csv", sensor = [{{attribute = "seep"}}]}}
      [model]
      kind = "acygp"
      attribute = [{{name = "seep", type = "binary", mean = 0, sd = 1, length = 1}},
                   {{name = "heat", type = "normal", mean = 0, sd = 1, length = 1}}])",
                                         query),
                             {}, folder.path());
  }

  testing::TemporaryFolder folder;
};

TEST_F(MakeQuery, TakesTheLargestValuesIfWorldsOftenHaveThem) {
  write_sites(3, 1);
  EXPECT_EQ(load("of = 'count(seep)', objective = 'value', top = 2").cases.size(), 1);
}

TEST_F(MakeQuery, RefusesWhatIsIllFormedOrPointless) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"of = 'count(seep and visited)', within = [1, 2], top = 1", "give only one"},
      {"of = 'count(seep)', within = [1, 2]", "'within' needs objective = \"value\""},
      {"of = 'count(seep)', top = 1", "takes no 'top'"},
      {"of = 'count(seep)', minimise = 'time'", "'minimise' needs 'until'"},
      {"of = 'argmax(heat)', objective = 'value'", "a label, which has no value"},
      {"of = 'seep where visited'", "a tuple or field, which has no value"},
      {"of = 'count(seep)', objective = 'probability', top = 1.5", "must be a whole number"},
      {"of = 'max(heat)', objective = 'value', top = 1", "no largest values"},
      {"of = 'count(seep)', objective = 'value', top = 1", "too rare to be known"},
      {"of = '(max(heat), min(heat))', objective = 'probability', top = 1", "'top' is a length"},
      {"of = 'count(seep)', until = 0", "never below 0"},
      {"of = 'any(seep and visited)', until = 1.1", "never exceeds 1"},
      {"of = 'count(seep)', objective = 'probability', until = 1.1", "never exceeds 1"},
      {"of = 'seep', objective = 'probability'", "too many possible values"},
      {"of = 'heat * heat'", "too many possible values"},
      {"of = 'max(x)'", "nothing to learn"},
      {"of = 'sum(x where visited)', objective = 'information'", "nothing to learn"},
      {"of = 'count(seep)', objective = 'value'", "set objective = \"information\""},
      {"of = 'any(seep)', objective = 'value'", "set objective = \"probability\" and top = 1"},
      {"of = 'count(seep)', objective = 'value', within = [1, 2]", "put the range in 'of'"},
      {"of = 'any(seep)', objective = 'probability', top = 2", "only 2 answers"},
      {"of = 'argmax(heat)', objective = 'probability', top = 16", "only 16 answers"},
      {"of = 'seep where visited', within = [0, 1]", "an answer of one part"},
      {"of = 'count(seep and visited)', within = [2, 1]", "must be a range"},
      {"of = 'argmax(heat where visited)', within = []", "must list some"},
      {"of = 'argmax(heat where visited)', within = ['s99']", "unknown label 's99'"},
  };
  for (const auto& refusal : refusals) {
    EXPECT_REFUSED(load(refusal.first), refusal.second) << refusal.first;
  }
}

TEST_F(MakeQuery, RefusesAClosedFormThatIsTooLarge) {
  write_sites(5100, 1e-4);
  EXPECT_REFUSED(load("of = 'heat where x > 0'"), "limit of 25000000 covariances");
}

TEST_F(MakeQuery, NamesTheCellThatMadeAColumnLabels) {
  folder.write("sites.csv", "id,x,y,Depth,bed\na,0,0,120,mud\nb,1,0,610 m,7\nc,2,0,820,sand\n");
  for (const std::string_view of :
       {"count(seep and depth > 500)", "count(seep and Depth == 120)", "max(depth where seep)",
        R"(depth["a"] * count(seep))", "sum(if seep then depth else 0)"}) {
    EXPECT_REFUSED(load(fmt::format("of = '{}'", of)),
                   "sites.csv:3 has '610 m', which is not a number");
  }
  EXPECT_REFUSED(load("of = 'count(seep and bed > 5)'"), "but this is a label");
  EXPECT_NO_THROW(load(R"(of = 'count(seep and depth == "610 m")')"));
}

TEST(QueryFor, QuotesWordsOfTheLanguage) {
  const std::vector<std::string> names{"seep", "visited", "and"};
  EXPECT_EQ(query_for(names), "(seep, `visited`, `and`)");
}

}  // namespace
}  // namespace sonde
