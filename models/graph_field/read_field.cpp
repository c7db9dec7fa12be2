#include "sonde/models/graph_field/read_field.h"

#include <algorithm>
#include <utility>

namespace sonde {

std::shared_ptr<const ReadField> ReadField::after(std::uint32_t node, double noise,
                                                  double shown) const {
  const std::shared_ptr<const FieldLaw> law = law_->after(node, noise);
  return children_.find_or_make(
      [&](const ReadField& child) { return child.law_ == law && child.shown_ == shown; },
      [&] { return std::make_shared<ReadField>(law, shared_from_this(), shown); });
}

std::optional<double> ReadField::certain(std::uint32_t node) const {
  for (const ReadField* link = this; link->parent_; link = link->parent()) {
    if (link->law_->node() == node && link->law_->noise() == 0) {
      return link->shown_;
    }
  }
  return std::nullopt;
}

SharedValues ReadField::means() const {
  return KeptValues::of(*this, &ReadField::means_,
                        [](const ReadField& link, std::vector<double>& means) {
                          if (link.parent_) {
                            link.law_->update(means, link.shown_);
                          } else {
                            means.assign(link.law_->factor().size(), link.shown_);
                          }
                        });
}

std::vector<float> ReadField::draw(std::size_t worlds, Key key) const {
  std::vector<const ReadField*> links;
  for (const ReadField* link = this; link != nullptr; link = link->parent()) {
    links.push_back(link);
  }
  const double mean = links.back()->shown_;
  links.pop_back();
  std::vector<double> shown(links.size());
  std::ranges::transform(links, shown.rbegin(),
                         [&](const ReadField* link) { return link->shown_ - mean; });

  const std::span<const std::uint32_t> nodes = law_->factor().nodes();
  std::vector<float> values(worlds * nodes.size());
  std::vector<double> field(nodes.size());
  const std::size_t lanes = std::min<std::size_t>(worlds, 16);  // A cache line is written at once.
  std::vector<float> block(lanes * nodes.size());
  for (std::size_t world = 0; world < worlds; ++world) {
    RandomStream random(key.child(world));
    law_->draw(shown, random, field);
    for (const ReadField* link : links) {
      if (link->law_->noise() == 0) {  // Free of rounding.
        field[link->law_->node()] = link->shown_ - mean;
      }
    }
    const std::size_t lane = world % lanes;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      block[node * lanes + lane] = static_cast<float>(mean + field[node]);
    }
    if (lane + 1 == lanes || world + 1 == worlds) {
      for (std::size_t site = 0; site < nodes.size(); ++site) {
        std::copy_n(&block[nodes[site] * lanes], lane + 1, &values[site * worlds + world - lane]);
      }
    }
  }
  return values;
}

}  // namespace sonde
