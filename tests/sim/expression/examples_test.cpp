// The examples in docs/queries.md load, and give the answers worked out here.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <regex>

#include "sonde/campaign/study_toml.h"
#include "sonde/models/table/table_model.h"
#include "sonde/sim/query/best_answer.h"
#include "sonde/sim/query/expression/compile.h"
#include "sonde/sim/query/expression/functions.h"
#include "sonde/sim/query/make_query.h"
#include "support/refusal.h"

namespace sonde {
namespace {

/// The lines of the page from one heading to the next.
std::vector<std::string> section(const std::string& heading) {
  std::ifstream page(SONDE_QUERIES_PAGE);
  std::vector<std::string> lines;
  bool inside = false;
  for (std::string line; std::getline(page, line);) {
    inside = line.starts_with("##") ? line.ends_with("# " + heading) : inside;
    if (inside) {
      lines.push_back(line);
    }
  }
  return lines;
}

/// The `[query]` of each table row that reads: | question | `of` | `other keys` |
std::vector<Value> queries_under(const std::string& heading) {
  const std::regex row(R"(\|[^|]*\| `([^`]*)` \|(?: `([^`]*)`)? \|)");
  std::vector<Value> queries;
  for (const std::string& line : section(heading)) {
    if (std::smatch cells; std::regex_match(line, cells, row)) {
      queries.push_back(
          *parse_toml(fmt::format("query = {{{}}}", cells.str(2)), "page").find("query"));
      queries.back().set("of", cells.str(1));
    } else {
      EXPECT_FALSE(line.starts_with('|') && !line.starts_with("| Aim") && !line.starts_with("|-"))
          << line;
    }
  }
  return queries;
}

/// Four sites. The first world is this one, and the others are random.
std::shared_ptr<const Belief> prior() {
  const std::vector<std::pair<std::string, std::array<float, 4>>> flags{
      {"seep", {1, 1, 0, 1}},    {"mound", {0, 1, 1, 0}},    {"vent", {0, 0, 1, 0}},
      {"coral", {1, 1, 1, 0}},   {"bleached", {0, 1, 0, 1}}, {"invasive", {1, 0, 1, 1}},
      {"suitable", {1, 0, 0, 1}}};
  const std::vector<std::pair<std::string, std::array<float, 4>>> reals{
      {"temperature", {4, 6.5, 5, 9}},
      {"cover", {0.5, 0.25, 0.75, 0}},
      {"rockfish", {3, 0, 0, 8}},
      {"ice", {0, 2, 1.5, 0}},
      {"seabed", {80, 95, 120, 60}}};
  auto domain = std::make_shared<Domain>();
  for (const char* id : {"a", "b", "c", "d"}) {
    domain->sites.add(id);
  }
  domain->columns = {{"depth", std::vector<double>{400, 600, 700, 800}},
                     {"backscatter", std::vector<double>{0.2, 0.9, 0.1, 0.4}},
                     {"region", std::vector<std::string>{"north", "north", "south", "south"}}};

  constexpr std::size_t worlds = 64;
  std::vector<ValueType> types(flags.size(), ValueType::binary);
  types.resize(flags.size() + reals.size(), ValueType::real);
  WeightedWorlds table{StoredBank(worlds, types, 4), std::vector<double>(worlds, 1)};
  RandomStream random{Key{}};
  for (const auto& [name, values] : flags) {
    const Attribute attribute = domain->add_attribute(name, {.type = ValueType::binary});
    for (std::uint32_t site = 0; site < 4; ++site) {
      table.bank.writable_bits(attribute, Site{site})[0] =
          random() << 1 | static_cast<Word>(values[site]);
    }
  }
  for (const auto& [name, values] : reals) {
    const Attribute attribute = domain->add_attribute(name, {.type = ValueType::real});
    for (std::uint32_t site = 0; site < 4; ++site) {
      random.fill_uniform(table.bank.writable_reals(attribute, Site{site}));
      table.bank.writable_reals(attribute, Site{site})[0] = values[site];
    }
  }
  return table_belief(std::move(table), domain);
}

TEST(QueriesPage, ExamplesGiveTheirAnswers) {
  const std::array visited{Site{2}, Site{0}, Site{1}};
  const std::map<std::string, Answer> expected{
      {"count(seep and depth > 500)", 2.0},
      {"count(seep and visited)", 2.0},
      {"count(seep)", 3.0},
      {"count(seep and backscatter <= 0.5)", 2.0},
      {"seep", "(1, 1, 0, 1)"},
      {"any(visited and mound and seep)", 1.0},
      {R"(any(seep where region == "north") != any(seep where region == "south"))", 0.0},
      {"count(vent and visited)", 1.0},
      {"vent", "(0, 0, 1, 0)"},
      {"count(invasive and visited)", 2.0},
      {"cover", "(0.5, 0.25, 0.75, 0)"},
      {"coral", "(1, 1, 1, 0)"},
      {R"(if mean(bleached where coral) < 0.02 then "healthy" else )"
       R"(if mean(bleached where coral) <= 0.1 then "threatened" else "endangered")",
       "endangered"},
      {"suitable", "(1, 0, 0, 1)"},
      {"rockfish > 0", "(1, 0, 0, 1)"},
      {"sum(rockfish)", 11.0},
      {"ice", "(0, 2, 1.5, 0)"},
      {"temperature where visited", "(4, 6.5, 5)"},
      {"sum(temperature where visited)", 15.5},
      {"max(temperature)", 9.0},
      {R"(max(seabed where region == "north"))", 95.0}};
  const auto belief = prior();
  std::map<std::string, Answer> found;
  for (const Value& settings : queries_under("Examples")) {
    const Options options(query_options(), settings);
    const Query query = make_query(options, {}, *belief);
    Arena arena;
    found[options.text("of")] =
        answer_in(0, query.answer().evaluate(*belief->enumeration()->bank, visited, arena),
                  query.answer().type());
  }
  EXPECT_EQ(found, expected);
}

TEST(QueriesPage, ExamplesAboutTheModelUseItsParameters) {
  const std::vector<Value> queries = queries_under("Examples about the model");
  EXPECT_EQ(queries.size(), 4);
  const Domain domain{.parameters = {{"length", {"mound"}},
                                     {"weight", {"mound", "seep"}},
                                     {"edge", {"mound", "seep"}, ValueType::binary},
                                     {"edge", {"seep", "mound"}, ValueType::binary},
                                     {"edge", {"fault", "seep"}, ValueType::binary}}};
  for (const Value& settings : queries) {
    const Options options(query_options(), settings);
    EXPECT_FALSE(compile_expression(options.text("of"), {domain})->parameters().empty());
    EXPECT_REFUSED(make_query(options, {}, *prior()), "this model has no");
  }
}

TEST(QueriesPage, ListsEveryFunction) {
  const std::string text = fmt::to_string(fmt::join(section("Functions"), "\n"));
  for (const BuiltInFunction& function : built_in_functions()) {
    EXPECT_THAT(text,
                ::testing::HasSubstr(fmt::format("`{}({})`", function.signature.name,
                                                 fmt::join(function.signature.parameters, ", "))));
  }
}

}  // namespace
}  // namespace sonde
