#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sonde/core/error.h"

namespace sonde {

/// Users' ids for things of one sort, numbered from 0 in the order added.
class Names {
 public:
  /// `noun` names the sort in messages: "road".
  explicit Names(std::string noun) : noun_(std::move(noun)) {}

  /// Throws InputError at `where` if the id is empty, taken or not UTF-8.
  std::uint32_t add(const std::string& id, const Location& where = {});

  /// Lets a second id stand for the same thing. Throws as add() does.
  void alias(const std::string& id, std::uint32_t index, const Location& where = {});

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view id) const;

  /// Throws InputError at `where` with the nearest id.
  [[nodiscard]] std::uint32_t index(std::string_view id, const Location& where = {}) const;

  [[nodiscard]] const std::string& operator[](std::size_t index) const { return ids_[index]; }
  [[nodiscard]] std::span<const std::string> all() const { return ids_; }
  [[nodiscard]] std::span<const std::string> aliases() const { return aliases_; }
  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  [[nodiscard]] const std::string& noun() const { return noun_; }

 private:
  void enter(const std::string& id, std::uint32_t index, const Location& where);

  std::string noun_;
  std::vector<std::string> ids_;
  std::vector<std::string> aliases_;
  std::unordered_map<std::string, std::uint32_t> indices_;
};

}  // namespace sonde
