#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "sonde/core/file.h"
#include "sonde/core/positions.h"
#include "support/acygp.h"
#include "support/files.h"

namespace sonde {
namespace {

/// The sites of Maui Nui's survey that are less than 10 m deep.
struct ShallowSites {
  ShallowSites() {
    const auto file = *testing::outside_data() / "data/maui_nui_coral/sites.csv";
    const std::vector<std::string> names{"lon", "lat", "max_depth_m", "coral_pct"};
    const Table table(read_file(file, most_table_megabytes), file.string(), names);
    const auto depths = table.optional_numbers(table.column("max_depth_m"));
    const auto covers = table.numbers(table.column("coral_pct"));
    const std::vector<Point> positions = read_positions(table).planar;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (depths[row] && *depths[row] < 10) {
        domain->sites.add(table.id(row));
        domain->positions.push_back(positions[row]);
        cover.push_back(covers[row]);
      }
    }
  }

  std::shared_ptr<Domain> domain = std::make_shared<Domain>();
  std::vector<double> cover;
};

class CoralReplay : public ::testing::TestWithParam<const char*> {};

TEST_P(CoralReplay, IntervalsAfterTwelveRandomDivesHoldTheMeanCover) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  constexpr std::uint64_t replays = 400;
  constexpr std::size_t worlds = 199;
  const auto [domain, cover] = ShallowSites();
  const auto prior =
      testing::acygp_of(fmt::format("attribute = {{name = 'coral', {}}}", GetParam()), domain);
  const double total = std::accumulate(cover.begin(), cover.end(), 0.0);
  std::size_t held = 0;
  for (std::uint64_t replay = 0; replay < replays; ++replay) {
    RandomStream random(Key{}.child(replay));
    std::vector<Reading> dives;
    while (dives.size() < 12) {
      const std::size_t site = random.below(cover.size());
      dives.push_back({{Attribute{0}, static_cast<Site>(site)}, cover[site]});
    }
    const auto bank = prior->given(dives)->draw(worlds, Key{.low = 1}.child(replay));
    std::vector<float> totals(worlds);
    for (std::uint32_t site = 0; site < cover.size(); ++site) {
      std::ranges::transform(totals, bank->reals(Attribute{0}, Site{site}), totals.begin(),
                             std::plus{});
    }
    std::ranges::sort(totals);
    held += totals[9] <= total && total <= totals[189] ? 1 : 0;
  }
  EXPECT_GE(held, 0.85 * replays);
}

INSTANTIATE_TEST_SUITE_P(Types, CoralReplay,
                         ::testing::Values("type = 'normal'", "type = 'fraction', whole = 100"));

}  // namespace
}  // namespace sonde
