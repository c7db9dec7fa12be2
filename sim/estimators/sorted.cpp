#include "sonde/sim/estimators/sorted.h"

#include <hwy/contrib/sort/vqsort.h>

namespace sonde {
namespace {

const hwy::Sorter& sorter() {
  thread_local const hwy::Sorter instance;  // It owns a buffer.
  return instance;
}

}  // namespace

void sort_numbers(std::span<float> numbers) {
  sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

void sort_numbers(std::span<double> numbers) {
  sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

void sort_numbers(std::span<std::uint64_t> numbers) {
  sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

}  // namespace sonde
