#include "sonde/sim/world/bank.h"

#include <array>
#include <charconv>

namespace sonde {

double Bank::value(const Probe& probe, std::size_t world) const {
  if (type(probe.attribute) == ValueType::binary) {
    return bit(bits(probe.attribute, probe.site), world) ? 1 : 0;
  }
  return reals(probe.attribute, probe.site)[world];
}

double as_written(float value) {
  std::array<char, 32> text{};
  double written = 0;
  std::from_chars(text.data(), std::to_chars(text.begin(), text.end(), value).ptr, written);
  return written;
}

StoredBank::StoredBank(std::size_t worlds, const std::vector<ValueType>& types, std::size_t sites)
    : worlds_(worlds), words_(words_for(worlds)) {
  for (const ValueType type : types) {
    const bool binary = type == ValueType::binary;
    attributes_.push_back({.type = type,
                           .words = std::vector<Word>(binary ? sites * words_ : 0),
                           .numbers = std::vector<float>(binary ? 0 : sites * worlds)});
  }
}

}  // namespace sonde
