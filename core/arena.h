#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace sonde {

/// Scratch memory for inner loops: taking an array moves a pointer, and a Scope moves it back.
///
///     const Arena::Scope scope(arena);
///     const std::span<float> sums = arena.filled(worlds, 0.0F);
class Arena {
 public:
  /// Gives back, when it ends, all that was taken while it lived.
  class Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), block_(arena.block_), used_(arena.used_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      arena_.block_ = block_;
      arena_.used_ = used_;
    }

   private:
    Arena& arena_;
    std::size_t block_;
    std::size_t used_;
  };

  /// Uninitialised, and aligned for any vector instruction.
  template <class T>
  [[nodiscard]] std::span<T> take(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);
    const std::size_t lines = (count * sizeof(T) + sizeof(Line) - 1) / sizeof(Line);
    if (block_ >= blocks_.size() || used_ + lines > blocks_[block_].size) {
      advance(lines);
    }
    void* start = blocks_[block_].lines.get() + used_;
    used_ += lines;
    return {static_cast<T*>(start), count};
  }

  template <class T>
  [[nodiscard]] std::span<T> filled(std::size_t count, T value) {
    const std::span<T> array = take<T>(count);
    std::ranges::fill(array, value);
    return array;
  }

  template <class T>
  [[nodiscard]] std::span<T> copy(std::span<const T> source) {
    const std::span<T> array = take<T>(source.size());
    std::ranges::copy(source, array.begin());
    return array;
  }

 private:
  struct alignas(64) Line {};
  struct Block {
    std::unique_ptr<Line[]> lines;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it.
    std::size_t size;
  };

  void advance(std::size_t lines);

  std::vector<Block> blocks_;
  std::size_t block_ = 0;
  std::size_t used_ = 0;
};

}  // namespace sonde
