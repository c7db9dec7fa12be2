#include "sonde/sim/query/regions/region_watch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "sonde/core/normal.h"
#include "sonde/sim/query/gaussian/linear_forecaster.h"

namespace sonde {
namespace {

/// None unless every pattern is linear.
std::vector<LinearForm> margin_forms(const RegionSet& regions) {
  std::vector<LinearForm> forms;
  for (const RegionSet::Member& region : regions.members) {
    if (!region.pattern->linear()) {
      return {};
    }
    LinearForm& form = forms.emplace_back(region.pattern->linear_parts({}).front());
    form.constant -= regions.above;
    for (Term& term : form.terms) {
      term.site = region.sites[index(term.site)];
    }
  }
  return forms;
}

double variance_of_form(const LinearForm& form, const Belief& belief) {
  std::vector<double> covariances(belief.domain()->sites.size());
  std::optional<Attribute> held;
  double variance = 0;
  for (const auto& [attribute, site, weight] : form.terms) {
    if (std::exchange(held, attribute) != attribute) {
      belief.gaussian()->covariances(form.terms, attribute, covariances);
    }
    variance += weight * covariances[index(site)];
  }
  return variance;
}

}  // namespace

RegionWatch::RegionWatch(std::shared_ptr<const RegionSet> regions,
                         std::shared_ptr<const Belief> prior, bool sampled)
    : regions_(std::move(regions)),
      prior_(std::move(prior)),
      forms_(std::make_shared<std::vector<LinearForm>>(sampled ? std::vector<LinearForm>()
                                                               : margin_forms(*regions_))),
      normal_(prior_),
      chances_(regions_->members.size()),
      flagged_(chances_.size()) {
  for (const LinearForm& form : *forms_) {
    margins_.push_back({mean_of(form, *prior_->gaussian()), variance_of_form(form, *prior_)});
  }
}

void RegionWatch::follow(std::span<const Reading> readings, Key key, const Listener& listener) {
  if (margins_.empty() && !pool_) {
    draw_pool(key);
  }
  for (const Reading& reading : readings.subspan(std::exchange(followed_, readings.size()))) {
    if (!reading.value) {
      continue;
    }
    const double expected = normal_.means(reading.probe.attribute)[index(reading.probe.site)];
    const ReadingEffect& effect = normal_.take(reading);
    if (effect.sd > 0 && pool_) {
      move_pool(effect, *reading.value);
    } else if (effect.sd > 0) {
      move_margins(effect, (*reading.value - expected) / effect.sd, listener);
    }
  }
  flag();
}

void RegionWatch::draw_pool(Key key) {
  const std::size_t sites = prior_->domain()->sites.size();
  const auto drawn = prior_->draw(pool_worlds, key.child(0));
  pool_.emplace(pool_worlds, std::vector(normal_.attributes(), ValueType::real), sites);
  for (std::uint32_t attribute = 0; attribute < normal_.attributes(); ++attribute) {
    for (std::uint32_t site = 0; site < sites; ++site) {
      std::ranges::copy(drawn->reals(Attribute{attribute}, Site{site}),
                        pool_->writable_reals(Attribute{attribute}, Site{site}).begin());
    }
  }
  errors_ = RandomStream(key.child(1));
}

// Each world moves by how far the reading is from one of its own (Matheron's rule).
void RegionWatch::move_pool(const ReadingEffect& effect, double value) {
  std::array<float, pool_worlds> surprises{};
  errors_.fill_normal(surprises);
  const Reals own = pool_->reals(effect.probe.attribute, effect.probe.site);
  for (std::size_t world = 0; world < pool_worlds; ++world) {
    surprises[world] =
        static_cast<float>((value - own[world] - effect.noise * surprises[world]) / effect.sd);
  }
  for (std::uint32_t attribute = 0; attribute < effect.slopes.size(); ++attribute) {
    for (std::uint32_t site = 0; site < effect.slopes[attribute].size(); ++site) {
      const auto slope = static_cast<float>(effect.slopes[attribute][site]);
      const std::span<float> values = pool_->writable_reals(Attribute{attribute}, Site{site});
      for (std::size_t world = 0; world < pool_worlds; ++world) {
        values[world] += slope * surprises[world];
      }
    }
  }
}

void RegionWatch::move_margins(const ReadingEffect& effect, double surprise,
                               const Listener& listener) {
  std::vector<double> slopes(margins_.size());
  for (std::size_t region = 0; region < margins_.size(); ++region) {
    double slope = 0;
    for (const auto& [attribute, site, weight] : forms()[region].terms) {
      slope += weight * effect.slope(attribute, site);
    }
    margins_[region].mean += surprise * slope;
    margins_[region].variance -= slope * slope;
    slopes[region] = slope;
  }
  if (listener) {
    listener(effect, slopes);
  }
}

void RegionWatch::flag() {
  thread_local Arena arena;
  for (std::size_t region = 0; region < flagged_.size(); ++region) {
    if (flagged_[region]) {
      continue;
    }
    if (pool_) {
      const Arena::Scope scope(arena);
      const Bits matches = regions_->matches(region, *pool_, arena);
      chances_[region] = static_cast<double>(count_first(pool_worlds, matches)) / pool_worlds;
    } else {
      const auto [mean, variance] = margins_[region];
      chances_[region] = chance_below(mean / std::sqrt(std::max(variance, 1e-300)));
    }
    flagged_[region] = chances_[region] > regions_->confidence;
  }
}

}  // namespace sonde
