#include "extend_copies.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace sonde {
namespace {

/// A thread's copies, by owner and sites, with the latest first.
struct RecentCopies {
  static constexpr std::size_t most_in_a_list = 8;
  static constexpr std::size_t most_bytes = std::size_t{32} << 20;

  std::unordered_map<std::uint64_t, std::vector<std::shared_ptr<BankCopy>>> lists;
  std::size_t bytes = 0;  ///< Taken since the lists were last emptied.
};

RecentCopies& recent_copies() {
  thread_local RecentCopies recent;
  return recent;
}

std::shared_ptr<void> shared_bytes(std::size_t bytes) {
  return {::operator new(bytes), [](void* start) { ::operator delete(start); }};
}

std::size_t column_bytes(const Bank& bank, Attribute attribute) {
  return bank.size() * (bank.type(attribute) == ValueType::binary ? sizeof(bool) : sizeof(float));
}

/// Writes a byte for each bit of all the words.
void spread_bits(Bits words, char* out) {
  static constexpr auto spread = [] {
    std::array<std::array<char, 8>, 256> table{};
    for (std::size_t at = 0; at < 8 * table.size(); ++at) {
      table[at / 8][at % 8] = static_cast<char>(at / 8 >> at % 8 & 1);
    }
    return table;
  }();
  for (const Word word : words) {
    for (std::size_t shift = 0; shift < word_bits; shift += 8, out += 8) {
      std::memcpy(out, spread[word >> shift & 0xFF].data(), 8);
    }
  }
}

}  // namespace

std::shared_ptr<BankCopy> BankCopy::of(const Bank& bank, SiteRun sites, std::uint64_t owner) {
  RecentCopies& recent = recent_copies();
  if (recent.bytes > RecentCopies::most_bytes) {
    recent = {};
  }
  auto& list = recent.lists[owner << 32 | sites.first];
  auto found = std::ranges::find_if(list, [&](const std::shared_ptr<BankCopy>& copy) {
    return copy->worlds_ == bank.size() &&
           std::ranges::all_of(copy->copied_,
                               [&](const Copied& copied) { return copy->agrees(bank, copied); });
  });
  if (found == list.end()) {
    list.resize(std::min(list.size() + 1, RecentCopies::most_in_a_list));
    list.back() = std::make_shared<BankCopy>(bank.size(), sites);
    found = list.end() - 1;
  }
  std::rotate(list.begin(), found, found + 1);
  return list.front();
}

bool BankCopy::agrees(const Bank& bank, const Copied& copied) const {
  const std::size_t words = words_for(worlds_);
  for (std::uint32_t at = 0; at < sites_.count; ++at) {
    const Site site{sites_.first + at};
    const int difference =
        copied.words.empty()
            ? std::memcmp(bank.reals(copied.attribute, site).data(),
                          static_cast<const float*>(copied.values.get()) + at * worlds_,
                          worlds_ * sizeof(float))
            : std::memcmp(bank.bits(copied.attribute, site).data(), &copied.words[at * words],
                          words * sizeof(Word));
    if (difference != 0) {
      return false;
    }
  }
  return true;
}

bool BankCopy::has(Attribute attribute) const {
  return std::ranges::count(copied_, attribute, &Copied::attribute) > 0;
}

std::shared_ptr<const void> BankCopy::values(const Bank& bank, Attribute attribute) {
  if (has(attribute)) {
    return std::ranges::find(copied_, attribute, &Copied::attribute)->values;
  }
  const bool binary = bank.type(attribute) == ValueType::binary;
  const std::size_t stride = column_bytes(bank, attribute);
  // A column's last word runs over into the next column, which is then written.
  const std::size_t bytes = stride * sites_.count + word_bits;
  Copied copied{attribute, shared_bytes(bytes)};
  for (std::uint32_t at = 0; at < sites_.count; ++at) {
    char* out = static_cast<char*>(copied.values.get()) + at * stride;
    if (const Site site{sites_.first + at}; binary) {
      const Bits words = bank.bits(attribute, site).first(words_for(worlds_));
      copied.words.insert(copied.words.end(), words.begin(), words.end());
      spread_bits(words, out);
    } else {
      std::memcpy(out, bank.reals(attribute, site).data(), stride);
    }
  }
  // What is held is bounded by the lists, so a large bank need not empty them by itself.
  recent_copies().bytes += std::min(bytes, RecentCopies::most_bytes / 4);
  return copied_.emplace_back(std::move(copied)).values;
}

std::shared_ptr<const void> side_by_side(std::span<const std::shared_ptr<BankCopy>> copies,
                                         const Bank& bank, Attribute attribute) {
  if (copies.size() == 1) {
    return copies.front()->values(bank, attribute);
  }
  const std::size_t bytes = column_bytes(bank, attribute) * copies.front()->sites().count;
  std::shared_ptr<void> all = shared_bytes(bytes * copies.size());
  for (char* out = static_cast<char*>(all.get()); const auto& copy : copies) {
    out = std::copy_n(static_cast<const char*>(copy->values(bank, attribute).get()), bytes, out);
  }
  return all;
}

std::optional<Answers> BankCopy::recall(std::uint64_t key, Arena& arena) const {
  const auto found = answers_.find(key);
  if (found == answers_.end()) {
    return std::nullopt;
  }
  const std::span<Column> columns = arena.filled(found->second.size(), Column{});
  std::ranges::transform(found->second, columns.begin(), [&](const Kept& part) {
    return std::visit(
        [&]<class T>(const std::vector<T>& kept) -> Column {
          return std::span<const T>(arena.copy<T>(kept));
        },
        part);
  });
  return columns;
}

void BankCopy::keep(std::uint64_t key, Answers answers) {
  constexpr std::size_t bookkeeping_bytes = 256;
  std::vector<Kept>& parts = answers_[key];
  parts.clear();
  for (const Column& part : answers) {
    std::visit(
        [&](auto column) {
          parts.emplace_back(std::vector(column.begin(), column.end()));
          recent_copies().bytes += column.size_bytes() + bookkeeping_bytes;
        },
        part);
  }
}

}  // namespace sonde
