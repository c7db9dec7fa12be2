#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sonde/sim/query/function.h"

namespace sonde {

/// A run of sites, in the domain's order.
struct SiteRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// The attributes of a bank that Python has asked for, as NumPy holds them, and the answers that it
/// gave. A bank has no identity, and some change in place, so a copy knows its bank by its values.
class BankCopy {
 public:
  BankCopy(std::size_t worlds, SiteRun sites) : worlds_(worlds), sites_(sites) {}

  /// One of this thread's recent copies that agrees with the bank, or a new one. `owner` keeps the
  /// answers of different functions apart.
  [[nodiscard]] static std::shared_ptr<BankCopy> of(const Bank& bank, SiteRun sites,
                                                    std::uint64_t owner);

  [[nodiscard]] SiteRun sites() const { return sites_; }

  /// A bool or a float for each world, site after site. It never changes.
  [[nodiscard]] std::shared_ptr<const void> values(const Bank& bank, Attribute attribute);
  [[nodiscard]] bool has(Attribute attribute) const;

  /// The answers that were kept under `key`, in `arena`.
  [[nodiscard]] std::optional<Answers> recall(std::uint64_t key, Arena& arena) const;
  void keep(std::uint64_t key, Answers answers);

 private:
  struct Copied {
    Attribute attribute{};
    std::shared_ptr<void> values;
    std::vector<Word> words;  ///< Of a binary attribute, which is quicker to compare so.
  };
  using Kept = std::variant<std::vector<Word>, std::vector<float>, std::vector<std::int32_t>>;

  [[nodiscard]] bool agrees(const Bank& bank, const Copied& copied) const;

  std::size_t worlds_;
  SiteRun sites_;
  std::vector<Copied> copied_;
  std::unordered_map<std::uint64_t, std::vector<Kept>> answers_;
};

/// The values of copies that have as many sites each, one after another.
[[nodiscard]] std::shared_ptr<const void> side_by_side(
    std::span<const std::shared_ptr<BankCopy>> copies, const Bank& bank, Attribute attribute);

}  // namespace sonde
