#include "sonde/models/sources/source_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "sonde/models/sources/source_evidence.h"
#include "sonde/sim/world/lazy_bank.h"

namespace sonde {
namespace {

/// A world for each cell, with the one source there. Threads may share it.
/// The columns of boxes of one size are shifts of each other, so they are views of one array.
class SourceInEachCell final : public Bank {
 public:
  explicit SourceInEachCell(const SourceLaw& law) : worlds_(law.grid.cells()) {
    const std::size_t columns = law.grid.columns;
    for (const SensedBox& box : law.grid.boxes) {
      std::vector<float>& pattern = patterns_[box.cells()];
      if (pattern.empty()) {
        pattern.resize(2 * worlds_);
        for (std::size_t row = 0; row < box.height; ++row) {
          std::fill_n(&pattern[worlds_ + row * columns], box.width,
                      static_cast<float>(law.strength * box.gain()));
        }
      }
      starts_.push_back(&pattern[worlds_ - box.row * columns - box.column]);
    }
  }

  [[nodiscard]] std::size_t size() const override { return worlds_; }
  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::real; }
  [[nodiscard]] Bits bits(Attribute /*attribute*/, Site /*site*/) const override { return {}; }
  [[nodiscard]] Reals reals(Attribute /*attribute*/, Site site) const override {
    return {starts_[index(site)], worlds_};
  }

 private:
  std::size_t worlds_;
  std::map<std::uint32_t, std::vector<float>> patterns_;
  std::vector<const float*> starts_;
};

struct SourceGround {
  std::shared_ptr<const Domain> domain;
  std::shared_ptr<const SourceLaw> law;
  std::shared_ptr<const Bank> listed;  ///< Null with several sources.
};

class DrawnSources final : public LazyBank {
 public:
  DrawnSources(std::shared_ptr<const SourceLaw> law, std::span<const Site> cells)
      : LazyBank(cells.size() / law->count),
        law_(std::move(law)),
        columns_(cells.size()),
        rows_(cells.size()) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::size_t by_source = at % law_->count * size() + at / law_->count;
      columns_[by_source] = law_->grid.boxes[index(cells[at])].column;
      rows_[by_source] = law_->grid.boxes[index(cells[at])].row;
    }
  }

  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return ValueType::real; }

 private:
  void make_bits(Attribute /*attribute*/, Site /*site*/, std::span<Word> /*out*/) const override {}

  void make_reals(Attribute /*attribute*/, Site site, std::span<float> out) const override {
    const SensedBox box = law_->grid.boxes[index(site)];
    const auto level = static_cast<float>(law_->strength * box.gain());
    std::ranges::fill(out, 0.0F);
    for (std::size_t first = 0; first < columns_.size(); first += out.size()) {
      for (std::size_t world = 0; world < out.size(); ++world) {
        out[world] += box.covers(columns_[first + world], rows_[first + world]) ? level : 0;
      }
    }
  }

  std::shared_ptr<const SourceLaw> law_;
  std::vector<std::uint32_t> columns_;
  std::vector<std::uint32_t> rows_;
};

class SourceBelief final : public Belief, public SourceSearch {
 public:
  SourceBelief(std::shared_ptr<const SourceGround> ground, SourceEvidence evidence)
      : ground_(std::move(ground)), evidence_(std::move(evidence)) {}

  [[nodiscard]] const std::shared_ptr<const Domain>& domain() const override {
    return ground_->domain;
  }

  [[nodiscard]] std::shared_ptr<const Belief> given(
      std::span<const Reading> readings) const override {
    SourceEvidence evidence = evidence_;
    for (const Reading& reading : readings) {
      if (reading.value && reading.probe.noise.exact()) {
        throw ImpossibleReading(reading, *domain());
      }
      if (reading.value) {
        evidence.add(reading.probe, *reading.value);
      }
    }
    return std::make_shared<SourceBelief>(ground_, std::move(evidence));
  }

  [[nodiscard]] std::unique_ptr<Bank> draw(std::size_t worlds, Key key) const override {
    return std::make_unique<DrawnSources>(ground_->law, evidence_.draw(worlds, suspects(), key));
  }

  [[nodiscard]] bool certain(Attribute /*attribute*/, Site /*site*/) const override {
    return false;
  }
  [[nodiscard]] bool reads_sums() const override { return true; }

  [[nodiscard]] const Enumeration* enumeration() const override {
    if (!ground_->listed) {
      return nullptr;
    }
    std::call_once(listing_, [&] {
      enumeration_ = Enumeration{ground_->listed, Cell(suspects().front().chances)};
    });
    return &*enumeration_;
  }

  [[nodiscard]] const SensedGrid& grid() const override { return ground_->law->grid; }
  [[nodiscard]] double strength() const override { return ground_->law->strength; }

  [[nodiscard]] std::span<const Suspect> suspects() const override {
    std::call_once(suspecting_, [&] { suspects_ = evidence_.suspects(); });
    return suspects_;
  }

 private:
  std::shared_ptr<const SourceGround> ground_;
  SourceEvidence evidence_;
  mutable std::once_flag suspecting_;
  mutable std::vector<Suspect> suspects_;
  mutable std::once_flag listing_;
  mutable std::optional<Enumeration> enumeration_;
};

/// The scenario describes each site's box by known columns.
SensedGrid sensed_grid_of(const Domain& domain, const Options& options) {
  const auto known = [&](const char* name) -> const std::vector<double>& {
    const auto found = std::ranges::find(domain.columns, name, &KnownColumn::name);
    if (found == domain.columns.end() || domain.sites.noun() != "region") {
      options.fail("count", "the model 'sources' needs the scenario 'sources'");
    }
    return std::get<std::vector<double>>(found->values);
  };
  const std::array sides{&known("column"), &known("row"), &known("width"), &known("height")};
  const std::vector<double>& open = known("cell");
  SensedGrid grid;
  for (std::uint32_t site = 0; site < open.size(); ++site) {
    const auto side = [&](std::size_t at) {
      return static_cast<std::uint32_t>((*sides[at])[site]);
    };
    const SensedBox& box = grid.boxes.emplace_back(SensedBox{side(0), side(1), side(2), side(3)});
    grid.columns = std::max(grid.columns, box.column + box.width);
    grid.rows = std::max(grid.rows, box.row + box.height);
    if (open[site] != 0) {
      grid.open_cells.push_back(Site{site});
    }
  }
  return grid;
}

std::shared_ptr<const Belief> make_source_belief(const Options& options,
                                                 std::shared_ptr<const Domain> domain) {
  const auto law = std::make_shared<const SourceLaw>(
      SourceLaw{.grid = sensed_grid_of(*domain, options),
                .count = static_cast<std::size_t>(options.integer("count")),
                .strength = options.number("strength")});
  if (law->count >= law->grid.open_cells.size()) {
    options.fail("count", fmt::format("there must be fewer sources than the {} cells",
                                      law->grid.open_cells.size()));
  }
  SourceGround ground{.domain = std::move(domain), .law = law};
  if (law->count == 1) {
    ground.listed = std::make_shared<SourceInEachCell>(*law);
  }
  return std::make_shared<SourceBelief>(std::make_shared<SourceGround>(std::move(ground)),
                                        SourceEvidence(law));
}

}  // namespace

ModelKind sources_model() {
  return {.name = "sources",
          .help = "a known number of equal sources, each as likely in one cell as in another",
          .options = {{.name = "count",
                       .type = OptionType::integer,
                       .help = "how many sources there are",
                       .fallback = 1,
                       .least = 1,
                       .most = 100},
                      {.name = "strength",
                       .type = OptionType::number,
                       .help = "the signal in a source's own cell",
                       .required = true,
                       .above = 0,
                       .most = 1e12}},
          .needs_positions = false,
          .make = make_source_belief};
}

}  // namespace sonde
