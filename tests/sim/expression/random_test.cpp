// Random expressions, against an interpreter that takes one world and one site at a time.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>
#include <optional>

#include "basin.h"

namespace sonde {
namespace {

using testing::Basin;

struct Scene {
  const Bank& bank;
  std::size_t world;
  std::span<const Site> visited;
};

/// A flag, a number or an index into `all_labels`. Empty where a site is left out.
using Maybe = std::optional<double>;

const std::vector<std::string> all_labels{"a",    "b",    "c",    "d",   "12",    "f g", "é",
                                          "none", "sand", "reef", "mud", "mound", "odd"};

double label_number(const std::string& label) {
  return static_cast<double>(std::ranges::find(all_labels, label) - all_labels.begin());
}

struct Example {
  std::string text;
  std::function<Maybe(const Scene&, Site)> value;
  bool in_floats = false;  ///< Whether the value, and not only the mask, depends on the world.
  bool masked = false;
  bool world_masked = false;
};

enum class Want { flag, number, label };

template <class T>
double calculate(std::string_view name, T a, T b) {
  const std::initializer_list<std::pair<std::string_view, double>> results{
      {"+", a + b},
      {"-", a - b},
      {"*", a * b},
      {"/", b == 0 ? 0 : a / b},
      {"^", a == 0 && b < 0 ? 0 : std::pow(a, b)},
      {"min", std::min(a, b)},
      {"max", std::max(a, b)},
      {"abs", std::abs(a)},
      {"sqrt", std::sqrt(a)},
      {"exp", std::exp(a)},
      {"log", a == 0 ? 0 : std::log(a)},
      {"floor", std::floor(a)},
      {"negate", -a},
      {"<", a < b},
      {"<=", a <= b},
      {">", a > b},
      {">=", a >= b},
      {"==", a == b},
      {"!=", a != b},
      {"and", a != 0 && b != 0},
      {"or", a != 0 || b != 0},
      {"not", a == 0}};
  const double result =
      std::ranges::find(results, name, [](auto& entry) { return entry.first; })->second;
  return std::isnan(result) ? 0 : std::clamp<double>(result, -FLT_MAX, FLT_MAX);
}

struct Kept {
  std::vector<double> sites;
  std::vector<double> values;
  std::vector<double> areas;
};

double reduce(const std::string& name, Kept kept, double share) {
  std::vector<double>& values = kept.values;
  if (values.empty()) {
    return name == "all" ? 1 : name.starts_with("arg") ? label_number("none") : 0;
  }
  if (name.starts_with("arg")) {
    const double best = name == "argmin" ? std::ranges::min(values) : std::ranges::max(values);
    return kept.sites[std::ranges::find(values, best) - values.begin()];
  }
  if (name == "sum" || name == "count" || name == "mean") {
    long double total = 0;
    long double area = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      total += static_cast<long double>(values[i]) * (name == "mean" ? kept.areas[i] : 1);
      area += kept.areas[i];
    }
    const long double result = name != "mean" ? total : area == 0 ? 0 : total / area;
    return std::clamp<double>(static_cast<double>(result), -FLT_MAX, FLT_MAX);
  }
  std::ranges::sort(values);
  share = name == "quantile" ? share : name == "max" || name == "any" ? 1 : 0;
  const double rank = share * static_cast<double>(values.size() - 1);
  const double low = values[static_cast<std::size_t>(std::floor(rank))];
  const double high = values[static_cast<std::size_t>(std::ceil(rank))];
  return low + (rank - std::floor(rank)) * (high - low);
}

class Generator {
 public:
  Generator(const Basin& basin, RandomStream& random) : basin_(basin), random_(random) {}

  Example make(Want want, bool field, int depth) {
    const std::size_t form = depth == 0 ? 0 : random_.below(10);
    if (form == 0) {
      return field ? column(want) : single(want);
    }
    if (form == 1) {
      return choice(want, field, depth - 1);
    }
    if (form < 4 && field) {
      return with_mask(want, depth - 1);
    }
    if (!field && (form < 7 || want == Want::label)) {
      return reduction(want, depth - 1);
    }
    return want == Want::label ? column(want) : operation(want, field, depth - 1);
  }

 private:
  std::string pick(const std::vector<std::string>& options) {
    return options[random_.below(options.size())];
  }
  bool chance(double share) { return random_.uniform() < share; }
  Want numeric() { return chance(0.2) ? Want::flag : Want::number; }

  Example attribute(const std::string& name) const {
    const Attribute attribute{basin_.domain.attributes.index(name)};
    return {name,
            [=](const Scene& scene, Site site) {
              return scene.bank.value({attribute, site}, scene.world);
            },
            true};
  }

  Example column(Want want) {
    const std::string name =
        want == Want::label ? "habitat"
        : want == Want::flag
            ? pick({"seep", "mound", "rocky", "visited", "visited", "missing(slope)"})
            : pick({"t", "t", "u", "depth", "slope"});
    if (name == "visited") {
      return {name, [](const Scene& scene, Site site) {
                return std::ranges::count(scene.visited, site);
              }};
    }
    if (name == "missing(slope)") {
      return {name, [](const Scene&, Site site) { return site == Site{1} || site == Site{4}; }};
    }
    if (basin_.domain.attributes.find(name)) {
      return attribute(name);
    }
    const auto& values = std::ranges::find(basin_.domain.columns, name, &KnownColumn::name)->values;
    return {name,
            [&values](const Scene&, Site site) -> Maybe {
              if (const auto* texts = std::get_if<1>(&values)) {
                const std::string& text = (*texts)[index(site)];
                return text.empty() ? Maybe() : label_number(text);
              }
              const double number = std::get<0>(values)[index(site)];
              return std::isnan(number) ? Maybe() : number;
            },
            false, name == "slope" || name == "habitat"};
  }

  Example single(Want want) {
    const auto site = static_cast<Site>(random_.below(basin_.domain.sites.size()));
    const std::string id = fmt::format("\"{}\"", basin_.domain.sites[index(site)]);
    const auto has = [=](const Scene& scene, Attribute attribute) {
      return bit(scene.bank.bits(attribute, site), scene.world);
    };
    if (chance(0.5)) {
      const std::string text = want == Want::label ? pick({"odd", "sand"})
                               : want == Want::flag
                                   ? pick({"true", "false"})
                                   : pick({"0", "1", "2", "0.5", "0.1", "550", "3e38"});
      const double value = want == Want::label  ? label_number(text)
                           : want == Want::flag ? (text == "true" ? 1 : 0)
                                                : std::stod(text);
      // The choice keeps a label from being refused as a slip.
      return {want == Want::label ? fmt::format("(if true then '{0}' else '{0}')", text) : text,
              [=](const Scene&, Site) { return value; }};
    }
    if (want == Want::label) {
      return {"ground(" + id + ")",
              [=](const Scene& scene, Site) {
                return label_number(has(scene, Basin::mound) ? "mound" : "mud");
              },
              true};
    }
    if (want == Want::flag && chance(0.5)) {
      return {"seen(" + id + ")",
              [=](const Scene& scene, Site) {
                return std::ranges::count(scene.visited, site) > 0 && has(scene, Basin::seep);
              },
              true};
    }
    Example field = column(want);
    if (field.text == "slope") {
      field = combine("*", attribute("t"), column(Want::flag));
    }
    return {fmt::format("{}[{}]", field.text, id),
            [=](const Scene& scene, Site) { return field.value(scene, site); }, field.in_floats};
  }

  static Example combine(const std::string& name, const Example& a, const Example& b) {
    const bool in_floats = a.in_floats || b.in_floats;
    return {name == "min" || name == "max" ? fmt::format("{}({}, {})", name, a.text, b.text)
                                           : fmt::format("({} {} {})", a.text, name, b.text),
            [=](const Scene& scene, Site site) -> Maybe {
              const Maybe x = a.value(scene, site);
              const Maybe y = b.value(scene, site);
              if (!x || !y) {
                return {};
              }
              return in_floats ? calculate(name, static_cast<float>(*x), static_cast<float>(*y))
                               : calculate(name, *x, *y);
            },
            in_floats, a.masked || b.masked, a.world_masked || b.world_masked};
  }

  Example operation(Want want, bool field, int depth) {
    if (chance(0.25)) {
      const std::string name =
          want == Want::flag ? "not" : pick({"abs", "sqrt", "exp", "log", "floor", "negate"});
      const Example a = make(want, field, depth);
      Example result = combine(name, a, {"", [](const Scene&, Site) { return 0; }});
      result.text = fmt::format("({}({}))", name == "negate" ? "-" : name, a.text);
      return result;
    }
    const std::string name = want == Want::number
                                 ? pick({"+", "+", "-", "-", "*", "*", "/", "^", "min", "max"})
                             : chance(0.5) ? pick({"and", "or"})
                                           : pick({"<", "<=", ">", ">=", "==", "!="});
    const bool logical = name == "and" || name == "or";
    const bool of_labels = (name == "==" || name == "!=") && chance(0.4);
    const auto side = [&](bool is_field) {
      return make(logical ? Want::flag : of_labels ? Want::label : numeric(), is_field, depth);
    };
    const Example a = side(field);
    const Example b = side(field && chance(0.5));
    return chance(0.5) ? combine(name, a, b) : combine(name, b, a);
  }

  Example choice(Want want, bool field, int depth) {
    const std::size_t sure = random_.below(3);
    const auto part = [&](Want its, std::size_t place) {
      return make(its, field && (place == sure || chance(0.5)), depth);
    };
    const Example test = part(Want::flag, 0);
    const Example yes = part(want, 1);
    const Example no = part(want == Want::number ? numeric() : want, 2);
    const bool in_floats = test.in_floats || yes.in_floats || no.in_floats;
    return {fmt::format("(if {} then {} else {})", test.text, yes.text, no.text),
            [=](const Scene& scene, Site site) -> Maybe {
              const Maybe taken = test.value(scene, site);
              const Maybe value = taken ? (*taken != 0 ? yes : no).value(scene, site) : Maybe();
              return value && in_floats ? static_cast<float>(*value) : value;
            },
            in_floats, test.masked || yes.masked || no.masked,
            test.world_masked || yes.world_masked || no.world_masked ||
                (test.in_floats && (yes.masked || no.masked))};
  }

  Example with_mask(Want want, int depth) {
    const Example value = make(want, true, depth);
    const Example mask = make(Want::flag, chance(0.9), depth);
    return {fmt::format("({} where {})", value.text, mask.text),
            [=](const Scene& scene, Site site) {
              return mask.value(scene, site) == 1 ? value.value(scene, site) : Maybe();
            },
            value.in_floats, true, value.world_masked || mask.world_masked || mask.in_floats};
  }

  Example reduction(Want want, int depth) {
    const std::string name =
        want == Want::label ? pick({"argmin", "argmax"})
        : want == Want::flag
            ? pick({"any", "all"})
            : pick({"count", "sum", "sum", "mean", "mean", "min", "max", "quantile"});
    const Example field =
        make(want == Want::flag || name == "count" ? Want::flag : numeric(), true, depth);
    const double share = static_cast<double>(random_.below(5)) / 4;
    const bool in_floats = field.in_floats || field.world_masked;
    const Domain& domain = basin_.domain;
    return {fmt::format("{}({}{})", name, field.text,
                        name == "quantile" ? fmt::format(", {}", share) : ""),
            [=, &domain](const Scene& scene, Site) {
              Kept kept;
              for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
                if (const Maybe value = field.value(scene, Site{site})) {
                  kept.sites.push_back(site);
                  kept.values.push_back(in_floats ? static_cast<float>(*value) : *value);
                  kept.areas.push_back(domain.areas.empty() ? 1 : domain.areas[site]);
                }
              }
              const double result = reduce(name, kept, share);
              return in_floats ? static_cast<float>(result) : result;
            },
            in_floats};
  }

  const Basin& basin_;
  RandomStream& random_;
};

double number_in(const Column& column, std::size_t world, const AnswerType& type) {
  if (const Bits* bits = std::get_if<Bits>(&column)) {
    return bit(*bits, world) ? 1 : 0;
  }
  if (const Reals* reals = std::get_if<Reals>(&column)) {
    return (*reals)[world];
  }
  return label_number(type.labels.at(std::get<Labels>(column)[world]));
}

std::vector<double> parts_in(const QueryFunction& function, const Scene& scene, Arena& arena) {
  const Arena::Scope scope(arena);
  std::vector<double> parts;
  for (const Column& column : function.evaluate(scene.bank, scene.visited, arena)) {
    parts.push_back(number_in(column, scene.world, function.type()));
  }
  return parts;
}

struct Question {
  std::string text;
  std::shared_ptr<const QueryFunction> function;
  std::function<std::vector<double>(const Scene&)> expected;
};

/// A single value, a field or a pair of them.
Question random_question(const Basin& basin, RandomStream& random) {
  std::vector<std::pair<Example, bool>> parts;
  std::vector<std::string> texts;
  for (const std::size_t count = random.below(6) == 0 ? 2 : 1; parts.size() < count;) {
    const bool field = random.below(5) == 0;
    const auto want =
        std::array{Want::flag, Want::number, Want::number, Want::label}[random.below(4)];
    const Example example =
        Generator(basin, random).make(want, field, 1 + static_cast<int>(random.below(4)));
    if (!example.world_masked) {
      parts.emplace_back(example, field);
      texts.push_back(example.text);
    }
  }
  const std::string text = fmt::format("({})", fmt::join(texts, ", "));
  return {text, basin.compile(text), [parts, &basin](const Scene& scene) {
            std::vector<double> values;
            for (const auto& [example, field] : parts) {
              for (std::uint32_t site = 0; site < (field ? basin.domain.sites.size() : 1); ++site) {
                if (const Maybe value = example.value(scene, Site{site})) {
                  values.push_back(*value);
                }
              }
            }
            return values;
          }};
}

void expect_near(std::span<const double> actual, std::span<const double> expected,
                 double size = 1) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t part = 0; part < actual.size(); ++part) {
    ASSERT_NEAR(actual[part], expected[part], 1e-5 * (size + std::abs(expected[part])))
        << "part " << part;
  }
}

/// Runs `check` on many questions, with and without areas, until one fails.
void for_random_questions(int count, const auto& check) {
  RandomStream random{Key{}};
  const std::array basins{Basin(false), Basin(true)};
  for (int i = 0; i < count && !::testing::Test::HasFailure(); ++i) {
    const Basin& basin = basins[i % 2];
    const Question question = random_question(basin, random);
    SCOPED_TRACE(question.text);
    check(basin, question, random);
  }
}

TEST(RandomExpressions, AgreeWithAPlainInterpreter) {
  Arena arena;
  for_random_questions(
      5000, [&](const Basin& basin, const Question& question, RandomStream& random) {
        const std::size_t worlds = std::array{1, 31, 64, 100, 577, 4200}[random.below(6)];
        const StoredBank bank = basin.draw(worlds, random);
        const std::vector<Site> visited = basin.route(random);
        for (const std::size_t world : {random.below(worlds), random.below(worlds), worlds - 1}) {
          const Scene scene{bank, world, visited};
          expect_near(parts_in(*question.function, scene, arena), question.expected(scene));
        }
      });
}

TEST(RandomExpressions, IgnoreWhatTheySayTheyIgnore) {
  Arena arena;
  for_random_questions(
      3000, [&](const Basin& basin, const Question& question, RandomStream& random) {
        const QueryFunction& function = *question.function;
        const StoredBank bank = basin.draw(2, random);
        const std::vector<Site> visited = basin.route(random);
        std::vector<Site> heeded;
        std::copy_if(visited.rbegin(), visited.rend(), std::back_inserter(heeded),
                     [&](Site site) { return function.heeds_visit(site); });
        EXPECT_TRUE(function.uses_visited() || heeded.empty());
        const Scene scene{bank, 0, visited};
        const Scene other{bank, function.uses_world() ? 0U : 1U, heeded};
        EXPECT_EQ(parts_in(function, scene, arena), parts_in(function, other, arena));
        EXPECT_EQ(question.expected(scene), question.expected(other));
      });
}

TEST(RandomExpressions, EqualTheirLinearParts) {
  Arena arena;
  int with_terms = 0;
  for_random_questions(
      5000, [&](const Basin& basin, const Question& question, RandomStream& random) {
        // Linear parts know nothing of overflow, which these bring about.
        if (!question.function->linear() || question.text.find("3e38") != std::string::npos ||
            question.text.find("exp") != std::string::npos ||
            question.text.find('^') != std::string::npos) {
          return;
        }
        const StoredBank bank = basin.draw(1, random);
        const std::vector<Site> visited = basin.route(random);
        std::vector<double> values;
        double size = 1;
        for (const LinearForm& form : question.function->linear_parts(visited)) {
          values.push_back(form.constant);
          for (const Term& term : form.terms) {
            values.back() += term.weight * bank.reals(term.attribute, term.site)[0];
            size += std::abs(term.weight);
          }
        }
        with_terms += size > 1 ? 1 : 0;
        expect_near(values, parts_in(*question.function, {bank, 0, visited}, arena), size);
      });
  EXPECT_GT(with_terms, 100);
}

}  // namespace
}  // namespace sonde
