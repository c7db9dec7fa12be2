#include "sonde/sim/query/within.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace sonde {
namespace {

class Within final : public QueryFunction {
 public:
  /// `allowed` is by label, or for false and true.
  Within(std::shared_ptr<const QueryFunction> inner, std::vector<std::uint8_t> allowed,
         float low = 0, float high = 0)
      : inner_(std::move(inner)), allowed_(std::move(allowed)), low_(low), high_(high) {}

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return inner_->uses_visited(); }
  [[nodiscard]] bool uses_world() const override { return inner_->uses_world(); }
  [[nodiscard]] std::span<const Parameter> parameters() const override {
    return inner_->parameters();
  }
  [[nodiscard]] bool heeds_visit(Site site) const override { return inner_->heeds_visit(site); }

  [[nodiscard]] Trend trend(std::span<const ValueRange> attributes) const override {
    const AnswerType::Kind kind = inner_->type().kind;
    const bool open_above = kind == AnswerType::Kind::number
                                ? high_ >= ValueRange{}.high
                                : kind == AnswerType::Kind::boolean && allowed_[1] != 0;
    Trend trend = QueryFunction::trend(attributes);
    trend.never_lowered |= open_above && inner_->trend(attributes).never_lowered;
    return trend;
  }

  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    const Column column = inner_->evaluate(bank, visited, arena).front();
    const std::span<Word> inside = arena.take<Word>(words_for(bank.size()));
    if (const Reals* numbers = std::get_if<Reals>(&column)) {
      pack_bits(bank.size(), inside, [&, values = *numbers](std::size_t world) {
        return (values[world] >= low_) == (values[world] <= high_);
      });
    } else if (const Labels* labels = std::get_if<Labels>(&column)) {
      pack_bits(bank.size(), inside, [&](std::size_t world) { return allowed_[(*labels)[world]]; });
    } else {
      std::ranges::transform(std::get<Bits>(column), inside.begin(), [&](Word yes) {
        return (allowed_[0] != 0 ? ~yes : 0) | (allowed_[1] != 0 ? yes : 0);
      });
    }
    return only(Bits(inside), arena);
  }

 private:
  AnswerType type_{.kind = AnswerType::Kind::boolean};
  std::shared_ptr<const QueryFunction> inner_;
  std::vector<std::uint8_t> allowed_;
  float low_;
  float high_;
};

std::optional<double> number_in(const Value& value) {
  if (const auto* whole = value.as<std::int64_t>()) {
    return static_cast<double>(*whole);
  }
  const auto* number = value.as<double>();
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

std::vector<std::uint8_t> allowed_labels(const Value::List& items, const AnswerType& type,
                                         const Location& where) {
  std::vector<std::uint8_t> allowed(type.labels.size());
  for (const Value& item : items) {
    const auto* text = item.as<std::string>();
    const std::string label = text != nullptr ? *text : spell(item);
    if (std::ranges::count(type.labels, label) == 0) {
      throw InputError(where, unknown_name("label", label, type.labels));
    }
    for (std::size_t i = 0; i < allowed.size(); ++i) {
      allowed[i] |= type.labels[i] == label ? 1 : 0;
    }
  }
  return allowed;
}

}  // namespace

std::shared_ptr<const QueryFunction> within(const std::shared_ptr<const QueryFunction>& inner,
                                            const Value& set) {
  using enum AnswerType::Kind;
  const AnswerType& type = inner->type();
  const Value::List items =
      set.as<Value::List>() != nullptr ? *set.as<Value::List>() : Value::List{set};
  if (type.kind == tuple) {
    throw InputError(set.where, "'within' needs an answer of one part; test the parts in 'of'");
  }
  if (type.kind == label && !items.empty()) {
    return std::make_shared<Within>(inner, allowed_labels(items, type, set.where));
  }
  if (type.kind == boolean && items.size() == 1 && items[0].as<bool>() != nullptr) {
    const bool yes = *items[0].as<bool>();
    return std::make_shared<Within>(inner, std::vector<std::uint8_t>{!yes, yes});
  }
  const std::optional<double> low = items.size() == 2 ? number_in(items[0]) : std::nullopt;
  const std::optional<double> high = items.size() == 2 ? number_in(items[1]) : std::nullopt;
  if (!low || !high || !(*low <= *high)) {
    throw InputError(set.where, type.kind == label
                                    ? "'within' must list some of the answer's labels"
                                    : "'within' must be a range [low, high], such as [3, inf]");
  }
  return std::make_shared<Within>(
      inner, std::vector<std::uint8_t>{*low <= 0 && 0 <= *high, *low <= 1 && 1 <= *high},
      static_cast<float>(*low), static_cast<float>(*high));
}

}  // namespace sonde
