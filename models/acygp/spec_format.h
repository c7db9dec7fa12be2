#pragma once

// The model format, which a study's [model] and the files of `sonde fit` share.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/core/options.h"
#include "sonde/models/acygp/spec.h"

namespace sonde {

inline constexpr std::size_t most_waves = 16;

/// `inputs`, `attribute`, `edge`, `other_edges` and `most_parents`.
[[nodiscard]] std::vector<Option> spec_options();

/// As the format spells them.
[[nodiscard]] std::string_view name_of(AttributeType type);
[[nodiscard]] std::string_view name_of(KernelKind kind);

/// The name has passed its option's choices.
[[nodiscard]] AttributeType type_named(const std::string& name);
[[nodiscard]] KernelKind kernel_named(const std::string& name);
[[nodiscard]] EdgeRule::Presence presence_named(const std::string& name);

}  // namespace sonde
