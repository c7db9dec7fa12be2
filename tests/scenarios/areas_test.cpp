#include "sonde/scenarios/areas/areas.h"

#include <gmock/gmock.h>

#include <cmath>

#include "sonde/core/normal.h"
#include "sonde/sim/query/expression/compile.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"
#include "sonde/sim/query/regions/region_watch.h"
#include "support/files.h"
#include "support/refusal.h"
#include "support/studies.h"

namespace sonde {
namespace {

using testing::study_of;

constexpr std::string_view squares_study = R"(
trials = 8
scenario = {kind = "areas", grid = [9, 6], window = 3, above = 0.5, moves = 8, sensor = {attribute = "f", noise = 0.2}}
model = {kind = "acygp", attribute = {name = "f", mean = 0.1, sd = 1, length = 2}}
planner = {kind = "area-search"}
)";

const Problem& area_problem(const Study& study) { return study.cases.front().simulator.problem(); }

std::shared_ptr<const RegionSet> regions_of(const Study& study) {
  return regions_among(area_problem(study).scenario->functions);
}

std::vector<std::vector<std::size_t>> sites_by_region(const RegionSet& regions) {
  std::vector<std::vector<std::size_t>> all;
  for (const RegionSet::Member& region : regions.members) {
    std::ranges::transform(region.sites, std::back_inserter(all.emplace_back()),
                           [](Site site) { return index(site); });
  }
  return all;
}

double form_variance(const LinearForm& form, const Belief& belief) {
  double variance = 0;
  std::vector<double> covariances(belief.domain()->sites.size());
  for (const Term& term : form.terms) {
    belief.gaussian()->covariances(form.terms, term.attribute, covariances);
    variance += term.weight * covariances[index(term.site)];
  }
  return variance;
}

/// The regions that a reading at each site is expected to flag, from the model's own posterior.
std::vector<double> flags_by_site(const RegionWatch& watch, const Belief& belief) {
  const Gaussian& law = *belief.gaussian();
  std::vector<double> sums(belief.domain()->sites.size());
  std::vector<double> covariances(sums.size());
  for (std::size_t region = 0; region < watch.forms().size(); ++region) {
    const LinearForm& form = watch.forms()[region];
    const double variance = form_variance(form, belief);
    law.covariances(form.terms, Attribute{}, covariances);
    for (std::uint32_t site = 0; site < sums.size() && !watch.flagged()[region]; ++site) {
      const double own = form_variance({.terms = {{.site = Site{site}}}}, belief);
      const double shift = std::abs(covariances[site]) / std::sqrt(own + 0.04);
      sums[site] += chance_below(
          (mean_of(form, law) - 0.8416212 * std::sqrt(variance - shift * shift)) / shift);
    }
  }
  return sums;
}

/// Over all decisions, the flags expected of the moves made, as a share of the most on offer.
double share_of_best_flags(const Study& study) {
  const Problem& problem = area_problem(study);
  double chosen = 0;
  double best = 0;
  for (const Trial& trial : testing::play(study)) {
    RegionWatch watch(regions_of(study), problem.prior);
    std::vector<Reading> readings;
    for (const ReadingRecord& record : trial.readings) {
      watch.follow(readings, {});
      const std::vector<double> flags = flags_by_site(watch, *problem.prior->given(readings));
      chosen += flags[index(record.reading.probe.site)];
      best += std::ranges::max(flags);
      readings.push_back(record.reading);
    }
  }
  return chosen / best;
}

TEST(AreaSearch, TakesTheMoveExpectedToFlagTheMost) {
  EXPECT_GT(share_of_best_flags(study_of(squares_study)), 0.9995);
  EXPECT_LT(share_of_best_flags(study_of(squares_study, {"planner={kind='random'}"})), 0.6);
}

TEST(PatternSearch, NearsTheClosedFormWithManyDraws) {
  EXPECT_GT(share_of_best_flags(study_of(
                squares_study, {"trials=20", "scenario.moves=3",
                                "planner={kind='pattern-search', outcomes=100, worlds=100, "
                                "least_chance=0}"})),
            0.85);
}

TEST(RegionWatch, FollowsTheModelWithLinkedAttributes) {
  const Study study = study_of(
      squares_study,
      {"scenario.sensor=[{attribute='f', noise=0.2}, {attribute='g'}]",
       "scenario.pattern='mean(f - g * dx)'", "scenario.confidence=0.999",
       "model.attribute=[{name='f', mean=0, sd=1, length=2}, {name='g', mean=0, sd=1, length=3}]",
       "model.other_edges=false", "model.edge={from='f', to='g', weight=0.7}", "trials=1"});
  const Problem& problem = area_problem(study);
  RegionWatch exact(regions_of(study), problem.prior);
  RegionWatch sampled(regions_of(study), problem.prior, true);
  std::vector<Reading> readings;
  for (const Trial& trial : testing::play(study)) {
    std::ranges::transform(trial.readings, std::back_inserter(readings), &ReadingRecord::reading);
  }
  readings.resize(6);
  exact.follow(readings, {});
  sampled.follow(readings, {});
  const auto belief = problem.prior->given(readings);
  for (std::size_t region = 0; region < exact.forms().size(); ++region) {
    const LinearForm& form = exact.forms()[region];
    EXPECT_NEAR(exact.margins()[region].mean, mean_of(form, *belief->gaussian()), 1e-4);
    EXPECT_NEAR(exact.margins()[region].variance, form_variance(form, *belief), 1e-4);
    EXPECT_NEAR(sampled.chance(region), exact.chance(region), 4 * 0.5 / std::sqrt(200));
  }
}

TEST(GridField, KeepsItsVariancesUpToDate) {
  const Study study =
      study_of(squares_study, {"scenario.grid=[32, 30]", "planner={kind='random'}"});
  std::shared_ptr<const Belief> belief = area_problem(study).prior;
  std::vector<double> variances(960);
  for (const auto& [site, sd] : {std::pair(40U, 0.3), {41U, 0.0}, {40U, 0.1}, {40U, 0.0}}) {
    belief = belief->given({{{{.site = Site{site}, .noise = {.sd = sd}}, 0.5}}});
    belief->gaussian()->variances(Attribute{}, variances);
    for (const std::uint32_t at : {7U, 40U, 41U, 42U, 900U}) {
      double solved = 0;
      belief->gaussian()->covariances_at(Attribute{}, Site{at}, {{Site{at}}}, {&solved, 1});
      EXPECT_NEAR(variances[at], solved, 1e-8);
      EXPECT_NEAR(form_variance({.terms = {{.site = Site{at}}}}, *belief), solved, 1e-8);
    }
  }
}

TEST(Areas, GaugesReachOneOnceEverySiteIsRead) {
  for (const char* pattern : {"scenario.pattern='mean(f)'", "scenario.pattern='max(f)'"}) {
    const Study study =
        study_of(squares_study, {pattern, "scenario.grid=[3, 1]", "scenario.window=1",
                                 "scenario.above=0", "scenario.confidence=0.999",
                                 "scenario.sensor={attribute='f'}", "model.attribute.type='normal'",
                                 "planner={kind='route', route=['0,0', '1,0', '2,0']}"});
    for (const Trial& trial : testing::play(study)) {
      const auto targets = std::ranges::count_if(
          trial.readings, [](const ReadingRecord& one) { return one.reading.value > 0; });
      EXPECT_EQ(trial.score, targets);
      for (const char* gauge : {"recall", "precision"}) {
        EXPECT_THAT(trial.metrics.at(gauge),
                    ::testing::NanSensitiveDoubleEq(targets > 0 ? 1 : NAN));
      }
    }
  }
}

TEST(Vortex, SwirlIsTheCosineWithARotation) {
  const std::string text = "scenario.kind = 'vortex'\nplanner.kind = 'random'";
  const Study native = study_of(text, {"query.of='count(visited)'"});
  const Study written = study_of(
      text, {"query.of='count(visited)'",
             "scenario.pattern='abs(sum(v*dx - u*dy)) / sqrt(sum(u*u + v*v) * sum(dx^2 + dy^2))'"});
  ASSERT_EQ(regions_of(native)->members.size(), 121);
  const auto bank = area_problem(native).prior->draw(64, {});
  Arena arena;
  std::size_t vortices = 0;
  for (std::size_t region = 0; region < 121; ++region) {
    EXPECT_EQ(regions_of(native)->members[region].sites.size(), 121);
    const Bits matches = regions_of(native)->matches(region, *bank, arena);
    EXPECT_EQ(matches[0], regions_of(written)->matches(region, *bank, arena)[0]);
    vortices += count_first(64, matches);
  }
  EXPECT_GT(vortices, 100);
}

TEST(Areas, CallsAProgramsOwnPattern) {
  const PatternFunction first{{.name = "first"}, [](const Domain& window, const FunctionCall&) {
                                return compile_expression("f['" + window.sites[0] + "']", {window});
                              }};
  const ScenarioKind kind = areas_scenario({first});
  const Scenario scenario =
      kind.make(Options(kind.options, Value::Map{{"grid", Value::List{4, 1}},
                                                 {"window", 2},
                                                 {"pattern", "first() > 1"},
                                                 {"sensor", Value::Map{{"attribute", "f"}}}}));
  StoredBank world(1, {ValueType::real}, 4);
  world.writable_reals(Attribute{}, Site{2})[0] = 2;
  Arena arena;
  EXPECT_FALSE(bit(regions_among(scenario.functions)->matches(0, world, arena), 0));
  EXPECT_TRUE(bit(regions_among(scenario.functions)->matches(1, world, arena), 0));
}

TEST(Areas, TakesRegionsFromPolygonsGroupsOrWindows) {
  const testing::TemporaryFolder folder;
  folder.write("sites.csv", "id,x,y,ward\na,1,1,n\nb,2,2,s\nc,4,1,n\nd,9,9,\n");
  folder.write("regions.geojson", R"({"type": "FeatureCollection", "features": [
    {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [
      [[0,0],[4,0],[4,4],[0,4],[0,0]], [[1.5,1.5],[3,1.5],[3,3],[1.5,3],[1.5,1.5]]]}},
    {"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [
      [[[4,0],[6,0],[6,4],[4,4],[4,0]]], [[[8,8],[10,8],[9,10],[8,8]]]]}}]})");
  const auto by = [&](const std::string& source) {
    const std::string text = "scenario = {kind='areas', sites='sites.csv', above=0, " + source +
                             ", sensor={attribute='f', noise=0.2}}" +
                             std::string(squares_study.substr(squares_study.find("\nmodel")));
    return sites_by_region(*regions_of(study_of(text, {}, folder.path())));
  };
  using Sites = std::vector<std::vector<std::size_t>>;
  EXPECT_EQ(by("polygons='regions.geojson'"), (Sites{{0}, {2, 3}}));
  EXPECT_EQ(by("group='ward'"), (Sites{{0, 2}, {1}}));
  EXPECT_EQ(by("window=3"), (Sites{{0, 1}, {2}, {3}}));
  EXPECT_REFUSED(by("group='wards'"), "did you mean 'ward'");
}

TEST(Areas, CountsMatchesInManyWorldsOfALargeMap) {
  const Study study =
      study_of(squares_study, {"scenario.grid=[72, 72]", "model.attribute.length=12"});
  const Problem& problem = area_problem(study);
  const std::unique_ptr<Bank> bank = problem.prior->draw(6500, Key{});
  Arena arena;
  const std::array visited{Site{0}, Site{72 * 72 - 1}};
  const Reals counts = std::get<Reals>(problem.query.of->evaluate(*bank, visited, arena).front());
  const Bits first = regions_of(study)->matches(0, *bank, arena);
  const Bits last = regions_of(study)->matches(24 * 24 - 1, *bank, arena);
  for (std::size_t world = 0; world < bank->size(); ++world) {
    ASSERT_EQ(counts[world], bit(first, world) + bit(last, world)) << world;
  }
}

TEST(Areas, SaysWhatIsWrong) {
  const auto with = [](const std::string& change) { return study_of(squares_study, {change}); };
  EXPECT_REFUSED(with("scenario.pattern='f'"), "one flag or number");
  EXPECT_REFUSED(with("scenario.pattern='max(f)'"), "use 'pattern-search'");
  EXPECT_REFUSED(with("scenario.group='x'"), "one of 'window', 'polygons' and 'group'");
  EXPECT_REFUSED(with("scenario.grid=[1e9, 2]"), "[columns, rows]");
  EXPECT_REFUSED(with("scenario.stride=1e-9"), "the limit is");
  EXPECT_REFUSED(with("model.attribute={name='f', mean=0, sd=1}"), "nothing left to learn");
}

}  // namespace
}  // namespace sonde
