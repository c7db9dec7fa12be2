#include "sonde/models/acygp/spec_options.h"

#include "sonde/campaign/study_toml.h"
#include "sonde/core/random.h"
#include "sonde/models/acygp/saved_model.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;

const SpecContext survey{
    .inputs = {{"x"}, {"y"}},
    .attributes = {{.name = "seep", .type = AttributeType::binary, .sensed = true},
                   {.name = "heat", .type = AttributeType::normal, .sensed = true}},
    .known = {{.name = "depth"}, {.name = "slope"}}};

DescribedModel read(const std::string& text, const SpecContext& context = survey) {
  const Value document = parse_toml(text, "m.toml");
  std::vector<Option> declared = spec_options();
  declared.push_back({.name = "kind"});
  const Value* model = document.find("model");
  return read_spec(Options(declared, model != nullptr ? *model : document), context);
}

TEST(SpecOptions, LeaveEverythingOpenByDefault) {
  const auto [spec, laws] = read("");
  ASSERT_EQ(spec.attributes.size(), 2);
  EXPECT_FALSE(laws || spec.attributes[1].scatter || spec.attributes[1].mean);
  EXPECT_TRUE(spec.other_edges && spec.edges.empty());
}

TEST(SpecOptions, GiveAFullyDescribedAttributeNoScatterAndOnlyTheEdgesNamed) {
  const auto [spec, laws] = read(R"(attribute = {name = "heat", mean = 1, sd = 2, length = 3}
                                    edge = {from = "slope", to = "heat", sign = "negative"})");
  EXPECT_FALSE(laws);
  EXPECT_EQ(spec.attributes[1].scatter, 0);
  EXPECT_THAT(spec.attributes[1].lengths, ElementsAre(3, 3));
  ASSERT_EQ(spec.attributes.size(), 3);
  EXPECT_TRUE(spec.attributes[2].known && spec.attributes[2].name == "slope");
  ASSERT_EQ(spec.edges.size(), 2);
  EXPECT_EQ(spec.edges[0].presence, EdgeRule::Presence::required);
  EXPECT_EQ(spec.edges[0].most, 0);
  EXPECT_EQ(spec.edges[1].presence, EdgeRule::Presence::forbidden);
  EXPECT_EQ(spec.edges[1].from, 0);
}

TEST(SpecOptions, RefuseWhatMakesNoSense) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"(attribute = {name = "seep", type = "count"})", "m.toml:1: the scenario reads 'seep' as"},
      {R"(attribute = {name = "new"})", "does not say what type"},
      {R"(attribute = [{name = "seep"}, {name = "seep"}])", "described twice"},
      {R"(attribute = {name = "seep", mean = 200})", "log odds"},
      {R"(attribute = {name = "heat", whole = 100})", "needs type = \"fraction\""},
      {R"(attribute = {name = "heat", length = [1, 2, 3]})", "each input: 'x'"},
      {R"(attribute = {name = "heat", length = [1, 0]})", "must be a number above 0"},
      {R"(attribute = {name = "k", type = "category", labels = "a"})", "two 'labels'"},
      {R"(attribute = {name = "k", type = "category", labels = [1, 2, 3], mean = [0, 1]})",
       "nothing left to learn"},
      {R"(edge = {from = "dept", to = "heat"})", "did you mean 'depth'"},
      {R"(edge = {from = "heat", to = "depth"})", "is a known column"},
      {R"(edge = {from = "heat", to = "seep", sign = "positive", weight = -1})", "no weight meets"},
      {R"(edge = {from = "heat", to = "seep", presence = "forbidden", most = 1})", "not forbidden"},
      {R"(edge = {from = "heat", to = "seep", from_label = "a"})", "to be a category"}};
  for (const auto& mistake : mistakes) {
    EXPECT_REFUSED(read(mistake.first), mistake.second);
  }
}

AttributeLaw random_law(const ModelSpec& spec, std::size_t child, RandomStream& random) {
  const auto any = [&] { return random.normal(); };
  const auto size = [&] { return std::exp(3 * random.normal()); };
  const auto latents = static_cast<Eigen::Index>(spec.attributes[child].latents());
  AttributeLaw law{.mean = Eigen::VectorXd::NullaryExpr(latents, any),
                   .sd = size(),
                   .kernel = {static_cast<KernelKind>(child), {size(), size(), size()}},
                   .scatter = size()};
  if (law.kernel.kind == KernelKind::rational_quadratic) {
    law.kernel.shape = size();
  } else if (law.kernel.kind == KernelKind::spectral_mixture) {
    law.kernel.waves = {{0.25, size(), {any(), 0, any()}}, {0.75, size(), {1, 2, 3}}};
  }
  for (std::size_t parent = 0; parent < child; ++parent) {
    const auto terms = static_cast<Eigen::Index>(spec.attributes[parent].terms());
    law.parents.push_back({parent, Eigen::MatrixXd::NullaryExpr(latents, terms, any)});
  }
  return law;
}

TEST(SavedModel, ReadsBackExactlyForEveryTypeAndKernel) {
  const ModelSpec spec{
      .inputs = {{"x"}, {"y"}, {"date", 1}},
      .attributes = {
          {.name = R"(say "hi"\)", .type = AttributeType::normal},
          {.name = "b", .type = AttributeType::category, .labels = {"1", "mud", "é"}},
          {.name = "c", .type = AttributeType::fraction, .whole = 100},
          {.name = "d", .type = AttributeType::binary},
          {.name = "e", .type = AttributeType::category, .labels = {"p", "q", "r", "s"}},
          {.name = "f", .type = AttributeType::count},
      }};
  RandomStream random(Key{});
  Laws laws;
  for (std::size_t child = 0; child < spec.attributes.size(); ++child) {
    laws.push_back(random_law(spec, child, random));
  }
  const std::string text = saved_model(spec, laws);
  const DescribedModel loaded = read(text, {.inputs = spec.inputs, .draws_worlds = false});
  const Laws back = loaded.laws.value_or(Laws());
  ASSERT_EQ(back.size(), laws.size());
  EXPECT_EQ(saved_model(loaded.spec, back), text);
  EXPECT_EQ(loaded.spec.attributes[2].whole, 100);
  const Eigen::MatrixXd places = Eigen::MatrixXd::Identity(3, 3) / 50;
  for (std::size_t i = 0; i < laws.size(); ++i) {
    EXPECT_TRUE(back[i].mean == laws[i].mean && back[i].sd == laws[i].sd &&
                back[i].scatter == laws[i].scatter);
    EXPECT_TRUE(back[i].kernel.correlations(places, places) ==
                laws[i].kernel.correlations(places, places));
    for (std::size_t parent = 0; parent < i; ++parent) {
      EXPECT_TRUE(back[i].parents.at(parent).weights == laws[i].parents[parent].weights);
    }
  }
}

}  // namespace
}  // namespace sonde
