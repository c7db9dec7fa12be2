#include "basin.h"

#include <algorithm>
#include <cmath>

namespace sonde::testing {
namespace {

class Seen final : public QueryFunction {
 public:
  explicit Seen(Site site) : site_(site) {}

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return true; }
  [[nodiscard]] bool heeds_visit(Site site) const override { return site == site_; }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    return only(std::ranges::count(visited, site_) > 0
                    ? bank.bits(Basin::seep, site_)
                    : arena.filled(words_for(bank.size()), Word{0}),
                arena);
  }

 private:
  AnswerType type_{.kind = AnswerType::Kind::boolean};
  Site site_;
};

class Ground final : public QueryFunction {
 public:
  explicit Ground(Site site) : site_(site) {}

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return false; }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> /*visited*/,
                                 Arena& arena) const override {
    const std::span<std::int32_t> labels = arena.take<std::int32_t>(bank.size());
    for (std::size_t world = 0; world < bank.size(); ++world) {
      labels[world] = bit(bank.bits(Basin::mound, site_), world) ? 1 : 0;
    }
    return only(Labels(labels), arena);
  }

 private:
  AnswerType type_{.kind = AnswerType::Kind::label, .labels = {"mud", "mound"}};
  Site site_;
};

template <class Function>
ScenarioFunction of_a_site(const std::string& name, const Names& sites) {
  return {{name, {"site"}}, [sites](const FunctionCall& call) {
            return std::make_shared<Function>(Site{sites.index(call.arguments[0], call.where)});
          }};
}

}  // namespace

Basin::Basin(bool with_areas) {
  for (const char* id : {"a", "b", "c", "d", "12", "f g", "é"}) {
    domain.sites.add(id);
  }
  domain.add_attribute("seep", {.type = ValueType::binary});
  domain.add_attribute("mound", {.type = ValueType::binary});
  domain.add_attribute("t", {.type = ValueType::real});
  domain.add_attribute("u", {.type = ValueType::real});
  using Numbers = std::vector<double>;
  domain.columns = {
      {"depth", Numbers{100, 600, 700, 500, 900, 600, 0.1}},
      {"slope", Numbers{2, NAN, -1, 0.5, NAN, 3, 2}},
      {"rocky", Numbers{1, 0, 1, 1, 0, 0, 1}},
      {"habitat", std::vector<std::string>{"sand", "reef", "", "sand", "mud", "reef", "sand"}}};
  if (with_areas) {
    domain.areas = {1, 2, 0.5, 0, 4, 1, 3};
  }
  functions = {of_a_site<Seen>("seen", domain.sites), of_a_site<Ground>("ground", domain.sites)};
}

std::shared_ptr<const QueryFunction> Basin::compile(std::string_view text) const {
  return compile_expression(text, {domain, functions}, {"study.toml", 7});
}

StoredBank Basin::draw(std::size_t worlds, RandomStream& random) const {
  using enum ValueType;
  StoredBank bank(worlds, {binary, binary, real, real}, domain.sites.size());
  for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
    for (const Attribute attribute : {seep, mound}) {
      std::ranges::generate(bank.writable_bits(attribute, Site{site}), std::ref(random));
    }
    for (const Attribute attribute : {t, u}) {
      std::ranges::generate(bank.writable_reals(attribute, Site{site}),
                            [&] { return static_cast<float>(random.below(17)) / 4 - 2; });
    }
  }
  return bank;
}

std::vector<Site> Basin::route(RandomStream& random) const {
  std::vector<Site> sites;
  for (std::size_t draws = random.below(domain.sites.size() + 3); draws > 0; --draws) {
    add_site(sites, static_cast<Site>(random.below(domain.sites.size())));
  }
  return sites;
}

}  // namespace sonde::testing
