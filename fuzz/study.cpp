#include <algorithm>

#include "readers.h"
#include "setting.h"
#include "sonde/campaign/study_toml.h"

namespace sonde {
namespace {

/// Whether a setting could run code, or name a file outside the study's folder.
bool reaches_outside(const Value& value) {
  if (const auto* text = value.as<std::string>()) {
    return text->starts_with('/') || text->find("..") != std::string::npos;
  }
  if (const auto* list = value.as<Value::List>()) {
    return std::ranges::any_of(*list, reaches_outside);
  }
  const auto* map = value.as<Value::Map>();
  return map != nullptr && std::ranges::any_of(*map, [](const auto& entry) {
           const auto& [key, inner] = entry;
           return key.find("plugins") != std::string::npos ||
                  key.find("crs") != std::string::npos || reaches_outside(inner);
         });
}

}  // namespace

void fuzz_study(std::string_view text) {
  if (!reaches_outside(parse_toml(text, "study.toml"))) {
    (void)parse_study(text, "study.toml", folder_of_small_tables(), fuzzed_registry());
  }
}

}  // namespace sonde
