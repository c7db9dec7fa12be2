#include "sonde/scenarios/areas/region_scores.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "sonde/sim/mission/problem.h"
#include "sonde/sim/query/regions/region_watch.h"
#include "sonde/sim/world/streamed_bank.h"

namespace sonde {
namespace {

/// One block of a bank's worlds.
class BlockOfStream final : public LazyBank {
 public:
  BlockOfStream(const StreamedBank& whole, std::size_t block)
      : LazyBank(word_bits), whole_(whole), block_(block) {}

  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return whole_.type(attribute);
  }

 private:
  void make_bits(Attribute attribute, Site site, std::span<Word> out) const override {
    std::ranges::fill(out, 0);
    out.front() = whole_.block_bits(attribute, site, block_);
  }
  void make_reals(Attribute attribute, Site site, std::span<float> out) const override {
    whole_.block_reals(attribute, site, block_, out.first<word_bits>());
  }

  const StreamedBank& whole_;
  std::size_t block_;
};

class MatchCount final : public RegionFunction {
 public:
  /// With `visited_only`, a region counts once one of its sites is read.
  MatchCount(std::shared_ptr<const RegionSet> regions, std::size_t sites, bool visited_only)
      : regions_(std::move(regions)), holders_(visited_only ? sites : 0), sites_(sites) {
    for (std::size_t region = 0; visited_only && region < regions_->members.size(); ++region) {
      for (const Site site : regions_->members[region].sites) {
        holders_[index(site)].push_back(region);
      }
    }
  }

  [[nodiscard]] std::shared_ptr<const RegionSet> regions() const override { return regions_; }
  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return !holders_.empty(); }
  [[nodiscard]] bool heeds_visit(Site site) const override {
    return uses_visited() && !holders_[index(site)].empty();
  }
  [[nodiscard]] Trend trend(std::span<const ValueRange> /*attributes*/) const override {
    return {.never_negative = true, .never_lowered = true, .only_extended = !uses_visited()};
  }

  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    const std::span<float> counts = arena.filled(bank.size(), 0.0F);
    const std::span<bool> counted = arena.filled(regions_->members.size(), !uses_visited());
    for (const Site site : uses_visited() ? visited : visited.first(0)) {
      for (const std::size_t region : holders_[index(site)]) {
        counted[region] = true;
      }
    }
    // A stream of more values may draw its later blocks anew for every site.
    constexpr std::size_t most_values = std::size_t{1} << 25;
    const auto* stream = dynamic_cast<const StreamedBank*>(&bank);
    if (stream != nullptr && sites_ * bank.size() > most_values) {
      for (std::size_t first = 0; first < bank.size(); first += word_bits) {
        add_matches(BlockOfStream(*stream, first / word_bits), counted, counts.subspan(first),
                    arena);
      }
    } else {
      add_matches(bank, counted, counts, arena);
    }
    return only(Reals(counts), arena);
  }

 private:
  void add_matches(const Bank& bank, std::span<const bool> counted, std::span<float> counts,
                   Arena& arena) const {
    for (std::size_t region = 0; region < counted.size(); ++region) {
      if (counted[region]) {
        const Arena::Scope scope(arena);
        for_each_bit(regions_->matches(region, bank, arena), [&](std::size_t world) {
          if (world < std::min(bank.size(), counts.size())) {
            ++counts[world];
          }
        });
      }
    }
  }

  AnswerType type_{.kind = AnswerType::Kind::number};
  std::shared_ptr<const RegionSet> regions_;
  std::vector<std::vector<std::size_t>> holders_;  ///< The regions of each site.
  std::size_t sites_;
};

class FlagGauge final : public Gauge {
 public:
  /// With no `watch`, it draws worlds from each belief.
  FlagGauge(std::shared_ptr<const RegionSet> regions, std::optional<RegionWatch> watch,
            const Bank& truth, Key key)
      : regions_(std::move(regions)),
        watch_(std::move(watch)),
        key_(key),
        flagged_(regions_->members.size()) {
    for (std::size_t region = 0; region < flagged_.size(); ++region) {
      const Arena::Scope scope(arena_);
      targets_.push_back(bit(regions_->matches(region, truth, arena_), 0));
    }
  }

  void measure(const Belief& belief, std::span<const Reading> readings,
               std::span<double> values) override {
    if (watch_) {
      watch_->follow(readings, key_);
      flagged_ = watch_->flagged();
    } else {
      flag_from(*belief.draw(RegionWatch::pool_worlds, key_.child(readings.size())));
    }
    double hits = 0;
    for (std::size_t region = 0; region < flagged_.size(); ++region) {
      hits += flagged_[region] && targets_[region] ? 1 : 0;
    }
    const auto share_of = [&](const std::vector<bool>& some) {
      const auto count = static_cast<double>(std::ranges::count(some, true));
      return count > 0 ? hits / count : std::numeric_limits<double>::quiet_NaN();
    };
    values[0] = share_of(targets_);
    values[1] = share_of(flagged_);
  }

 private:
  void flag_from(const Bank& bank) {
    const double needed = regions_->confidence * static_cast<double>(bank.size());
    for (std::size_t region = 0; region < flagged_.size(); ++region) {
      const Arena::Scope scope(arena_);
      flagged_[region] =
          flagged_[region] || static_cast<double>(count_first(
                                  bank.size(), regions_->matches(region, bank, arena_))) > needed;
    }
  }

  std::shared_ptr<const RegionSet> regions_;
  std::optional<RegionWatch> watch_;
  Key key_;
  std::vector<bool> flagged_;
  std::vector<bool> targets_;
  Arena arena_;
};

}  // namespace

std::vector<FunctionSignature> region_signatures() {
  return {{.name = "matching", .help = "how many regions match the pattern"},
          {.name = "found", .help = "how many regions match the pattern and have a site visited"}};
}

void score_regions(const std::shared_ptr<const RegionSet>& regions, Scenario& scenario) {
  for (const FunctionSignature& signature : region_signatures()) {
    std::shared_ptr<const QueryFunction> count = std::make_shared<MatchCount>(
        regions, scenario.domain->sites.size(), signature.name == "found");
    scenario.functions.push_back({signature, [count](const FunctionCall&) { return count; }});
  }
  scenario.gauges = [regions](const Problem& problem) {
    std::optional<RegionWatch> watch;
    if (wholly_normal(*problem.prior)) {
      watch.emplace(regions, problem.prior);
    }
    const auto make = [regions, watch](const Bank& truth, Key key) {
      return std::make_unique<FlagGauge>(regions, watch, truth, key);
    };
    const std::vector<std::string> names{"recall", "precision"};
    return std::vector<Gauges>{{.names = names, .make = make, .shares = names}};
  };
}

}  // namespace sonde
