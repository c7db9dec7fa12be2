#include <gmock/gmock.h>

#include <array>

#include "sonde/sim/query/best_answer.h"
#include "sonde/sim/query/expression/compile.h"
#include "sonde/sim/world/selection.h"
#include "sonde/sim/world/sensor.h"
#include "support/normal_mixture.h"
#include "support/refusal.h"

namespace sonde {
namespace {

Answer answer_of(std::string_view text, const Domain& domain, const Bank& bank,
                 std::size_t world = 0) {
  Arena arena;
  const auto function = compile_expression(text, {domain});
  return answer_in(world, function->evaluate(bank, {}, arena), function->type());
}

TEST(Parameters, EachWorldHasItsOwn) {
  const auto belief = testing::normal_mixture(3, {{1, 0}, {3, 0.5}});
  const Domain& domain = *belief->domain();
  const std::shared_ptr<const Bank> bank = belief->draw(70, Key{});
  for (std::uint32_t world = 0; world < 70; ++world) {
    const double length = bank->parameter(Parameter{0})[world];
    EXPECT_EQ(answer_of("edge(t, u)", domain, *bank, world), Answer(length == 3 ? 1.0 : 0.0));
    EXPECT_EQ(answer_of("sum(t * 0 + length('t'))", domain, *select_worlds(bank, {world})),
              Answer(3 * length));
  }
}

TEST(Parameters, MistakesAreNamed) {
  const auto belief = testing::normal_mixture(3, {{}});
  Domain domain = *belief->domain();
  domain.parameters.push_back({"edge", {"u", "t"}, ValueType::binary, 0});
  const auto compile = [&](std::string_view text) { return compile_expression(text, {domain}); };
  EXPECT_REFUSED(compile("length(tt)"), "unknown parameter 'length(tt)'; did you mean 'length(t)'");
  EXPECT_REFUSED(compile("weight(t, u)"), "this model has no weight(t, u)");
  EXPECT_REFUSED(compile("length(0.5)"), "takes only names");
  EXPECT_REFUSED(compile("not edge(u, t)"), "certain that edge(u, t) is false");
  EXPECT_THAT(compile("edge(u, t) or edge(t, u)")->parameters(),
              ::testing::ElementsAre(Parameter{1}));
}

TEST(Categories, CompareWithTheirLabels) {
  Domain domain;
  for (const char* id : {"a", "sand", "c"}) {
    domain.sites.add(id);
  }
  const Attribute ground = domain.add_attribute("ground", {});
  domain.traits.back().make_category({"mud", "rock", "sand"});
  domain.columns = {{"chart", std::vector<std::string>{"sand", "mud", "mud"}}};
  StoredBank bank(1, {ValueType::real}, 3);
  bank.writable_reals(ground, Site{0})[0] = bank.writable_reals(ground, Site{1})[0] = 2;

  EXPECT_EQ(answer_of("count(ground == 'sand')", domain, bank), Answer(2.0));
  EXPECT_EQ(answer_of("ground == chart", domain, bank), Answer("(1, 0, 1)"));
  EXPECT_EQ(answer_of("ground", domain, bank), Answer("(sand, sand, mud)"));
  EXPECT_EQ(answer_of("ground['c']", domain, bank), Answer("mud"));
  EXPECT_TRUE(compile_expression("ground", {domain})->reveals(ground, Site{2}));
  EXPECT_REFUSED(answer_of("any(ground == 'snad')", domain, bank), "did you mean 'sand'");
  EXPECT_REFUSED(answer_of("mean(ground)", domain, bank), "needs a number, but this is a label");
}

TEST(Categories, AFlipPicksAnyWrongLabelAlike) {
  constexpr int draws = 40'000;
  RandomStream random{Key{}};
  std::array<double, 4> shares{};
  for (int draw = 0; draw < draws; ++draw) {
    shares.at(static_cast<std::size_t>(with_noise(2, {.flip = 0.3}, random, 4))) += 1.0 / draws;
  }
  EXPECT_THAT(shares, ::testing::Pointwise(::testing::DoubleNear(0.01), {0.1, 0.1, 0.7, 0.1}));
}

}  // namespace
}  // namespace sonde
