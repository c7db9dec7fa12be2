#include "sonde/models/acygp/belief/described/large_field_bank.h"

#include <algorithm>
#include <utility>

#include "sonde/models/acygp/belief/setting.h"
#include "sonde/sim/world/streamed_bank.h"

namespace sonde {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;

constexpr auto block_worlds = static_cast<Index>(word_bits);

/// One field's factors in a block of worlds, and the deviations that they give.
class BlockOfFactors {
 public:
  /// `factors` has a row a world.
  BlockOfFactors(const Loadings& loadings, MatrixXf factors)
      : loadings_(loadings), factors_(std::move(factors)) {}

  void write_deviations(Index value, float* out) {
    using Worlds = Eigen::Matrix<float, block_worlds, 1>;
    const Loadings::Node node = loadings_.node(value);
    const Index count = loadings_.across().rows();
    const float* line = loadings_.on_grid() ? line_of(node.down) : factors_.data();
    weights_ = loadings_.across().col(node.across).cast<float>();
    const auto term = [&](Index factor) {
      return weights_[factor] * Eigen::Map<const Worlds>(line + factor * block_worlds);
    };
    // Two sums, so that one product need not wait for the last.
    Worlds even = Worlds::Zero();
    Worlds odd = Worlds::Zero();
    for (Index factor = 0; factor + 1 < count; factor += 2) {
      even += term(factor);
      odd += term(factor + 1);
    }
    if (count % 2 == 1) {
      even += term(count - 1);
    }
    Eigen::Map<Worlds>{out} = even + odd;
  }

  /// How many numbers it holds.
  [[nodiscard]] Index in_lines() const { return in_lines_; }
  [[nodiscard]] Index in_factors() const { return factors_.size(); }

  void forget_lines() {
    bands_.clear();
    in_lines_ = 0;
  }

 private:
  /// The factors of `across` on one line of the grid. A band of lines takes one matrix product.
  const float* line_of(Index line) {
    constexpr Index band_lines = 8;
    const Eigen::MatrixXd& down = loadings_.down();
    if (bands_.empty()) {
      bands_.resize(down.cols() / band_lines + 1);
    }
    MatrixXf& band = bands_[line / band_lines];
    if (band.size() == 0) {
      const Index first = line / band_lines * band_lines;
      const MatrixXf weights =
          down.middleCols(first, std::min(band_lines, down.cols() - first)).cast<float>();
      band =
          Eigen::Map<const MatrixXf>(factors_.data(), factors_.size() / down.rows(), down.rows()) *
          weights;
      in_lines_ += band.size();
    }
    return band.col(line % band_lines).data();
  }

  const Loadings& loadings_;
  MatrixXf factors_;
  std::vector<MatrixXf> bands_;
  Index in_lines_ = 0;
  Eigen::VectorXf weights_;
};

/// Each block of worlds is drawn from a key of its own, so it can be dropped and drawn again.
class LargeFieldBank final : public StreamedBank {
 public:
  LargeFieldBank(AttributeFields fields, std::size_t worlds, Key key)
      : StreamedBank(worlds),
        fields_(std::move(fields)),
        key_(key),
        blocks_((worlds / word_bits + 1) * fields_.size()) {}

  [[nodiscard]] ValueType type(Attribute attribute) const override {
    return type_of(fields_, attribute);
  }

  [[nodiscard]] Word block_bits(Attribute attribute, Site site, std::size_t block) const override {
    const BinaryField& field = *std::get<BinaryFieldPointer>(fields_[index(attribute)]);
    if (field.certain(site)) {
      return field.log_odds(site) > 0 ? all_ones : 0;
    }
    Drawn& own = drawn(field, attribute, block);
    std::array<float, word_bits> deviations{};
    own.factors.write_deviations(point_of(site), deviations.data());
    std::array<Word, words_for(word_bits)> values{};
    field.draw_values(site, deviations, own.key.child(index(site)), values);
    return values.front();
  }

  void block_reals(Attribute attribute, Site site, std::size_t block,
                   BlockReals out) const override {
    const NormalField& field = *std::get<NormalFieldPointer>(fields_[index(attribute)]);
    const Index members = std::ssize(field.attributes());
    Drawn& own = drawn(field, field.attributes().front(), block);
    values_.resize(block_worlds, members);
    for (Index member = 0; member < members; ++member) {
      own.factors.write_deviations(point_of(site) * members + member, values_.col(member).data());
    }
    field.to_values(site, own.key, values_);
    std::copy_n(values_.col(field.member(attribute)).data(), word_bits, out.begin());
  }

 private:
  struct Drawn {
    Key key;
    BlockOfFactors factors;
  };

  template <class Field>
  Drawn& drawn(const Field& field, Attribute attribute, std::size_t block) const {
    if (block != current_) {
      trim(std::exchange(current_, block));
    }
    std::optional<Drawn>& slot = blocks_[block * fields_.size() + index(attribute)];
    if (!slot) {
      const Key key = key_.child(index(attribute)).child(block);
      RandomStream random(key);
      slot.emplace(Drawn{key, {field.latent().loadings, field.draw_factors(block_worlds, random)}});
    }
    return *slot;
  }

  /// Drops what a block holds, if that would be too much for it and all before it to hold.
  void trim(std::size_t block) const {
    constexpr Index most_numbers = Index{1} << 24;
    const auto sharers = static_cast<Index>((block + 1) * fields_.size());
    for (std::optional<Drawn>& slot :
         std::span(blocks_).subspan(block * fields_.size(), fields_.size())) {
      if (slot && slot->factors.in_factors() * sharers > 2 * most_numbers) {
        slot.reset();
      } else if (slot && slot->factors.in_lines() * sharers > most_numbers) {
        slot->factors.forget_lines();
      }
    }
  }

  AttributeFields fields_;
  Key key_;
  mutable std::vector<std::optional<Drawn>> blocks_;  ///< By block, and then by attribute.
  mutable std::size_t current_ = 0;
  mutable MatrixXf values_;  ///< A row a world, a column a member.
};

}  // namespace

std::unique_ptr<Bank> draw_large_fields(const AttributeFields& fields, std::size_t worlds,
                                        Key key) {
  return std::make_unique<LargeFieldBank>(fields, worlds, key);
}

}  // namespace sonde
