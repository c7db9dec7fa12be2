#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "readers.h"
#include "sim/expression/basin.h"
#include "sonde/sim/risk/bound_expression.h"

namespace sonde {
namespace {

void require_answer_in_each_world(const Column& column, const AnswerType& type,
                                  std::size_t worlds) {
  bool sound = false;
  if (const auto* numbers = std::get_if<Reals>(&column)) {
    sound = numbers->size() >= worlds &&
            std::ranges::none_of(numbers->first(worlds), [](float x) { return std::isnan(x); });
  } else if (const auto* labels = std::get_if<Labels>(&column)) {
    sound = labels->size() >= worlds &&
            std::ranges::all_of(labels->first(worlds), [&](std::int32_t label) {
              return label >= 0 && label < std::ssize(type.labels);
            });
  } else {
    sound = std::get<Bits>(column).size() >= words_for(worlds);
  }
  if (!sound) {
    throw std::logic_error("some world has no answer");
  }
}

}  // namespace

void fuzz_expression(std::string_view text) {
  unless_refused([&] { (void)parse_bound(std::string(text), {}); });

  static const testing::Basin basin(true);
  const std::shared_ptr<const QueryFunction> function = basin.compile(text);
  RandomStream random(Key{text.size()});
  const StoredBank bank = basin.draw(70, random);
  for (const std::vector<Site>& visited : {std::vector<Site>(), basin.route(random)}) {
    Arena arena;
    for (const Column& column : function->evaluate(bank, visited, arena)) {
      require_answer_in_each_world(column, function->type(), bank.size());
    }
    if (function->linear()) {
      (void)function->linear_parts(visited);
    }
  }
  (void)function->trend(std::vector<ValueRange>{{0, 1}, {0, 1}, {}, {0, 2}});
}

}  // namespace sonde
