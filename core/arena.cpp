#include "sonde/core/arena.h"

namespace sonde {

void Arena::advance(std::size_t lines) {
  constexpr std::size_t first_block_lines = 256;
  while (block_ < blocks_.size() && used_ + lines > blocks_[block_].size) {
    ++block_;
    used_ = 0;
  }
  if (block_ == blocks_.size()) {
    const std::size_t size =
        std::max(lines, blocks_.empty() ? first_block_lines : 2 * blocks_.back().size);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    blocks_.push_back({std::make_unique_for_overwrite<Line[]>(size), size});
  }
}

}  // namespace sonde
