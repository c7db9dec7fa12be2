#include "sonde/core/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace sonde {
namespace {

/// The time to put accents in order grows as the square of how many follow one letter.
bool has_overlong_word(std::string_view text) {
  constexpr std::size_t most_bytes = 1'000;
  std::size_t bytes = 0;
  return std::ranges::any_of(text, [&](unsigned char byte) {
    bytes = byte < 0x80 ? 0 : bytes + 1;
    return bytes > most_bytes;
  });
}

std::string composed_after(utf8proc_custom_func change, std::string_view text) {
  if (has_overlong_word(text)) {
    return std::string(text);
  }
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE), change, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) {
    throw std::bad_alloc();
  }
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const unsigned char byte : text) {  // With no early exit, this takes vector instructions.
    bits |= byte;
  }
  return bits < 0x80;
}

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : composed_after(nullptr, text);
}

std::string composed_in_lower_case(std::string_view text) {
  return composed_after([](utf8proc_int32_t letter, void*) { return utf8proc_tolower(letter); },
                        text);
}

}  // namespace sonde
