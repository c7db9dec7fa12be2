#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/planners/patterns/region_planners.h"

namespace sonde {
namespace {

struct PatternEffort {
  std::size_t candidates = 0;
  std::size_t outcomes = 0;
  std::size_t worlds = 0;
  std::size_t warm_up = 0;
  double least_chance = 0;

  /// Worlds for one outcome and then the next, padded so that loops over them have no remainder.
  [[nodiscard]] std::size_t width() const { return (outcomes * worlds + 15) / 16 * 16; }
};

/// What a move's readings would do: each world moves along each effect by a surprise of its own.
struct ImaginedMove {
  std::vector<ReadingEffect> effects;
  std::vector<std::vector<float>> surprises;
};

/// One region of some worlds, after a move. Columns are made when a pattern asks for them.
class ImaginedWindow final : public Bank {
 public:
  ImaginedWindow(const StoredBank& before, std::span<const Site> sites, const ImaginedMove& move,
                 std::size_t attributes, Arena& arena)
      : before_(before),
        sites_(sites),
        move_(move),
        values_(arena.take<float>(attributes * sites.size() * before.size())),
        made_(arena.filled(attributes * sites.size(), false)) {}

  [[nodiscard]] std::size_t size() const override { return before_.size(); }
  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::real; }
  [[nodiscard]] Bits bits(Attribute /*attribute*/, Site /*site*/) const override { return {}; }

  [[nodiscard]] Reals reals(Attribute attribute, Site own) const override {
    const std::size_t at = index(attribute) * sites_.size() + index(own);
    const std::span<float> column = values_.subspan(at * size(), size());
    if (std::exchange(made_[at], true)) {
      return column;
    }
    const Site site = sites_[index(own)];
    const float* from = before_.reals(attribute, site).data();
    for (std::size_t probe = 0; probe < move_.effects.size(); ++probe) {
      const auto slope = static_cast<float>(move_.effects[probe].slope(attribute, site));
      if (slope != 0) {
        const float* surprises = move_.surprises[probe].data();
        for (std::size_t world = 0; world < column.size(); ++world) {
          column[world] = from[world] + slope * surprises[world];
        }
        from = column.data();
      }
    }
    if (from != column.data()) {
      std::copy_n(from, column.size(), column.begin());
    }
    return column;
  }

 private:
  const StoredBank& before_;
  std::span<const Site> sites_;
  const ImaginedMove& move_;
  std::span<float> values_;
  std::span<bool> made_;
};

class PatternSearch final : public Planner {
 public:
  PatternSearch(RegionWatch watch, const PatternEffort& effort, std::size_t sites)
      : watch_(std::move(watch)),
        effort_(effort),
        sites_(sites),
        worlds_(effort.width(), std::vector(watch_.normal().attributes(), ValueType::real), sites) {
  }

  Decision decide(const Situation& situation, Key key) override {
    watch_.follow(situation.readings, key.child(0));
    const Arena::Scope scope(arena_);
    std::vector<const Move*> moves = unclaimed_moves(situation, arena_);
    RandomStream random(key.child(1));
    const bool warm = sites_read(situation.readings).size() >= effort_.warm_up;
    const std::size_t candidates = warm ? std::min(effort_.candidates, moves.size()) : 1;
    for (std::size_t at = 0; at < candidates; ++at) {
      std::swap(moves[at], moves[at + random.below(moves.size() - at)]);
    }
    if (candidates == 1) {
      return {.route = {moves.front()->to}};
    }
    prepare(random);
    std::pair<double, Place> best{-1, {}};
    for (const Move* move : std::span(moves).first(candidates)) {
      if (situation.interrupt != nullptr && *situation.interrupt) {
        throw Interrupted();
      }
      if (const double flags = flags_after(*move, key.child(2)); flags > best.first) {
        best = {flags, move->to};
      }
    }
    return {.route = {best.second}};
  }

 private:
  struct Prospect {
    std::size_t region = 0;
    double variance = 0;  ///< Summed over its values.
  };

  /// Takes this decision's worlds from the pool, and finds the regions that might be flagged.
  void prepare(RandomStream& random) {
    const std::size_t first = random.below(RegionWatch::pool_worlds - effort_.worlds + 1);
    const std::size_t attributes = watch_.normal().attributes();
    for (std::uint32_t attribute = 0; attribute < attributes; ++attribute) {
      for (std::uint32_t site = 0; site < sites_; ++site) {
        const Reals drawn = watch_.pool().reals(Attribute{attribute}, Site{site});
        auto out = worlds_.writable_reals(Attribute{attribute}, Site{site}).begin();
        for (std::size_t outcome = 0; outcome < effort_.outcomes; ++outcome) {
          out = std::ranges::copy(drawn.subspan(first, effort_.worlds), out).out;
        }
      }
    }
    prospects_.clear();
    for (std::size_t region = 0; region < watch_.flagged().size(); ++region) {
      if (watch_.flagged()[region] || watch_.chance(region) < effort_.least_chance) {
        continue;
      }
      Prospect& prospect = prospects_.emplace_back(Prospect{.region = region});
      for (std::uint32_t attribute = 0; attribute < attributes; ++attribute) {
        for (const Site site : watch_.regions().members[region].sites) {
          prospect.variance += watch_.normal().variances(Attribute{attribute})[index(site)];
        }
      }
    }
  }

  /// Every candidate has the same key, and so the same luck.
  [[nodiscard]] ImaginedMove imagine(const Move& move, Key key) const {
    ImaginedMove imagined;
    RandomStream random(key);
    std::vector<float> shown(effort_.outcomes);
    std::vector<std::vector<float>> own;  // The surprise of each world's own readings.
    for (const Probe& probe : move.probes) {
      const ReadingEffect& effect =
          imagined.effects.emplace_back(watch_.normal().effect_of(probe, imagined.effects));
      random.fill_normal(shown);
      random.fill_normal(own.emplace_back(effort_.worlds));
      const double mean = watch_.normal().means(probe.attribute)[index(probe.site)];
      const Reals values = worlds_.reals(probe.attribute, probe.site);
      std::vector<float>& surprises = imagined.surprises.emplace_back(effort_.width());
      for (std::size_t world = 0; world < effort_.worlds && effect.sd > 0; ++world) {
        double stray = values[world] - mean + effect.noise * own.back()[world];
        for (std::size_t first = 0; first + 1 < own.size(); ++first) {
          stray -= imagined.effects[first].slope(probe.attribute, probe.site) * own[first][world];
        }
        own.back()[world] = static_cast<float>(stray / effect.sd);
        for (std::size_t outcome = 0; outcome < effort_.outcomes; ++outcome) {
          surprises[outcome * effort_.worlds + world] = shown[outcome] - own.back()[world];
        }
      }
    }
    return imagined;
  }

  /// Whether the move explains enough of the region's variance to be worth imagining there.
  [[nodiscard]] bool bears_on(const ImaginedMove& move, const Prospect& prospect) const {
    double explained = 0;
    for (const ReadingEffect& effect : move.effects) {
      for (const std::vector<double>& slopes : effect.slopes) {
        const std::vector<Site>& sites = watch_.regions().members[prospect.region].sites;
        for (std::size_t at = 0; at < sites.size() && !slopes.empty(); ++at) {
          explained += slopes[index(sites[at])] * slopes[index(sites[at])];
        }
      }
    }
    return explained >= effort_.least_chance * prospect.variance / 2;
  }

  /// The regions that the move would flag, summed over outcomes.
  double flags_after(const Move& move, Key key) {
    if (prospects_.empty()) {
      return 0;
    }
    const RegionSet& regions = watch_.regions();
    const ImaginedMove imagined = imagine(move, key);
    const double needed = regions.confidence * static_cast<double>(effort_.worlds);
    double flags = 0;
    for (const Prospect& prospect : prospects_) {
      if (!bears_on(imagined, prospect)) {
        continue;
      }
      const Arena::Scope scope(arena_);
      const ImaginedWindow window(worlds_, regions.members[prospect.region].sites, imagined,
                                  watch_.normal().attributes(), arena_);
      const Bits matches = regions.matches_within(prospect.region, window, arena_);
      for (std::size_t outcome = 0; outcome < effort_.outcomes; ++outcome) {
        const std::size_t count = count_first((outcome + 1) * effort_.worlds, matches) -
                                  count_first(outcome * effort_.worlds, matches);
        flags += static_cast<double>(count) > needed ? 1 : 0;
      }
    }
    return flags;
  }

  RegionWatch watch_;
  PatternEffort effort_;
  std::size_t sites_;
  StoredBank worlds_;
  std::vector<Prospect> prospects_;
  Arena arena_;
};

PlannerFactory make_pattern_search(const Options& options, const Problem& problem) {
  const auto count = [&](const char* name) {
    return static_cast<std::size_t>(options.integer(name));
  };
  const PatternEffort effort{.candidates = count("candidates"),
                             .outcomes = count("outcomes"),
                             .worlds = count("worlds"),
                             .warm_up = count("warm_up"),
                             .least_chance = options.number("least_chance")};
  return [effort, watch = watch_for(problem, options, true),
          sites = problem.prior->domain()->sites.size()] {
    return std::make_unique<PatternSearch>(watch, effort, sites);
  };
}

}  // namespace

PlannerKind pattern_search_planner() {
  const auto count = [](const char* name, const char* help, int usual, double least, double most) {
    return Option{.name = name,
                  .type = OptionType::integer,
                  .help = help,
                  .fallback = usual,
                  .least = least,
                  .most = most};
  };
  return {.name = "pattern-search",
          .help = "the move that flags the most regions in drawn worlds, for any pattern",
          .options = {count("candidates", "how many moves to weigh, picked at random", 80, 1, 1e6),
                      count("outcomes", "how many outcomes of each candidate's readings to draw", 4,
                            1, 100),
                      count("worlds", "how many worlds to try for each outcome", 15, 1,
                            RegionWatch::pool_worlds),
                      count("warm_up", "how many sites to read at random first", 0, 0, 1e6),
                      {.name = "least_chance",
                       .type = OptionType::number,
                       .help = "pass over regions less likely than this to match, and those of "
                               "whose variance a move explains less than half this share",
                       .fallback = 0.1,
                       .least = 0,
                       .most = 1}},
          .make = make_pattern_search};
}

}  // namespace sonde
