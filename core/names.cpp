#include "sonde/core/names.h"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>

#include "sonde/core/spelling.h"
#include "sonde/core/unicode.h"

namespace sonde {
namespace {

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) {
      return false;
    }
  }
  return true;
}

using IdIndices = std::unordered_map<std::string, std::uint32_t>;

/// "7" for "7.0", and the other way round.
IdIndices::const_iterator entry_of_same_number(const IdIndices& indices, std::string_view id) {
  const std::string whole(without_zero_decimals(id));
  if (without_zero_decimals(whole + ".0") != whole) {
    return indices.end();
  }
  auto entry = indices.find(whole);
  for (const std::string_view decimals : zero_decimals) {
    entry = entry != indices.end() ? entry : indices.find(whole + std::string(decimals));
  }
  return entry;
}

}  // namespace

std::uint32_t Names::add(const std::string& id, const Location& where) {
  const auto index = static_cast<std::uint32_t>(ids_.size());
  std::string kept = composed(id);
  enter(kept, index, where);
  ids_.push_back(std::move(kept));
  return index;
}

void Names::alias(const std::string& id, std::uint32_t index, const Location& where) {
  std::string kept = composed(id);
  enter(kept, index, where);
  aliases_.push_back(std::move(kept));
}

std::optional<std::uint32_t> Names::find(std::string_view id) const {
  auto entry = indices_.find(std::string(id));
  if (entry == indices_.end() && !is_ascii(id)) {
    entry = indices_.find(composed(id));
  }
  if (entry == indices_.end()) {
    entry = entry_of_same_number(indices_, id);
  }
  return entry == indices_.end() ? std::nullopt : std::optional(entry->second);
}

std::uint32_t Names::index(std::string_view id, const Location& where) const {
  if (const auto found = find(id)) {
    return *found;
  }
  std::vector<std::string> known = ids_;
  known.insert(known.end(), aliases_.begin(), aliases_.end());
  throw InputError(where, unknown_name(noun_, id, known));
}

void Names::enter(const std::string& id, std::uint32_t index, const Location& where) {
  if (id.empty()) {
    throw InputError(where, fmt::format("the {}'s id is empty", noun_));
  }
  if (!is_utf8(id)) {
    throw InputError(where, fmt::format("the {}'s id is not UTF-8; save the file as UTF-8", noun_));
  }
  if (!indices_.emplace(id, index).second) {
    throw InputError(where, fmt::format("the {} {} is listed twice", noun_, in_quotes(id)));
  }
}

}  // namespace sonde
