// Query functions and sources of worlds: the definitions that give arrays back.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "extend_calls.h"
#include "sonde/models/table/table_model.h"
#include "sonde/sim/query/expression/compile.h"

namespace sonde {
namespace {

using enum AnswerType::Kind;

template <class T>
std::span<const T> elements_of(const py::buffer_info& array) {
  return {static_cast<const T*>(array.ptr), static_cast<std::size_t>(array.size)};
}

/// `sonde.definitions` has checked the shape, and made it bool, float32 or int32, and contiguous.
Column column_from(const py::buffer_info& array, Arena& arena) {
  if (array.format == "?") {
    const std::span<const char> flags = elements_of<char>(array);
    const std::span<Word> words = arena.take<Word>(words_for(flags.size()));
    pack_bits(flags.size(), words, [&](std::size_t world) { return flags[world] != 0; });
    return Bits(words);
  }
  if (array.format == "i") {
    return Labels(arena.copy(elements_of<std::int32_t>(array)));
  }
  const Reals numbers = arena.copy(elements_of<float>(array));
  const auto wrong = std::ranges::count_if(numbers, [](float one) { return !std::isfinite(one); });
  if (wrong > 0) {
    PyErr_Format(PyExc_ValueError,
                 "the answer is NaN, infinite or beyond 3.4e38 in %zd of %zu worlds", wrong,
                 numbers.size());
    throw py::error_already_set();
  }
  return numbers;
}

/// Calls a user's query function, unless it has answered for the same values and visits.
class QueryCaller {
 public:
  QueryCaller(HeldObject definition, const FunctionCall& call, const Domain& domain)
      : definition_(std::move(definition)),
        call_(hold(definition_->attr("bind")(python_sites(domain), call.arguments))),
        uses_visited_(definition_->attr("uses_visited").cast<bool>()) {}

  [[nodiscard]] bool uses_visited() const { return uses_visited_; }

  [[nodiscard]] Answers answers(const Bank& bank, SiteRun sites, std::span<const Site> visited,
                                Arena& arena) const {
    const std::span<Site> distinct = arena.copy(visited);
    std::ranges::sort(distinct);
    std::uint64_t key = 0;
    std::for_each(distinct.begin(), std::unique(distinct.begin(), distinct.end()),
                  [&](Site site) { key += scramble(index(site)); });
    const std::shared_ptr<BankCopy> copy = BankCopy::of(bank, sites, serial_);
    if (const std::optional<Answers> known = copy->recall(key, arena)) {
      return *known;
    }
    const auto lent = std::make_shared<LentBank>(
        LentBank{.bank = {std::shared_ptr<void>(), &bank}, .copy = copy, .loan = Loan()});
    const Answers answers = call_python(definition_, [&] { return ask(lent, visited, arena); });
    copy->keep(key, answers);
    return answers;
  }

 private:
  Answers ask(const std::shared_ptr<LentBank>& lent, std::span<const Site> visited,
              Arena& arena) const {
    const Loan::Term term{*lent->loan};
    const SiteRun sites = lent->copy->sites();
    py::object mask = py::none();
    if (uses_visited_) {
      std::string flags(sites.count, 0);
      for (const Site site : visited) {
        flags[index(site)] = 1;
      }
      mask = py::bytearray(flags);
    }
    const py::list parts = (*call_)(lent, lent->bank->size(), sites.first, mask);
    const std::span<Column> columns = arena.filled(parts.size(), Column{});
    for (std::size_t part = 0; part < columns.size(); ++part) {
      columns[part] = column_from(py::buffer(parts[part]).request(), arena);
    }
    return columns;
  }

  static inline std::atomic<std::uint64_t> made = 0;

  HeldObject definition_;
  HeldObject call_;
  bool uses_visited_;
  std::uint64_t serial_ = made++;
};

class PythonFunction final : public QueryFunction {
 public:
  PythonFunction(QueryCaller caller, AnswerType type, std::vector<LinearForm> forms,
                 const Domain& domain)
      : caller_(std::move(caller)),
        type_(std::move(type)),
        forms_(std::move(forms)),
        sites_{.count = static_cast<std::uint32_t>(domain.sites.size())} {}

  [[nodiscard]] const AnswerType& type() const override { return type_; }
  [[nodiscard]] bool uses_visited() const override { return caller_.uses_visited(); }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    return caller_.answers(bank, sites_, uses_visited() ? visited : visited.first(0), arena);
  }

  [[nodiscard]] bool linear() const override { return !forms_.empty(); }
  [[nodiscard]] std::vector<LinearForm> linear_parts(
      std::span<const Site> /*visited*/) const override {
    return forms_;
  }

 private:
  QueryCaller caller_;
  AnswerType type_;
  std::vector<LinearForm> forms_;
  SiteRun sites_;
};

/// Worlds whose only attribute is what a user's function gives, at some sites alone.
class TermBank final : public Bank {
 public:
  TermBank(const QueryCaller& caller, ValueType type, const Bank& bank, std::span<const Site> sites,
           Arena& arena)
      : type_(type), worlds_(bank.size()) {
    terms_.reserve(sites.size());
    for (const Site site : sites) {
      const SiteRun one{static_cast<std::uint32_t>(site), 1};
      terms_.emplace_back(site, caller.answers(bank, one, {}, arena).front());
    }
    std::ranges::sort(terms_, {}, &SiteTerm::first);
  }

  [[nodiscard]] std::size_t size() const override { return worlds_; }
  [[nodiscard]] ValueType type(Attribute /*attribute*/) const override { return type_; }
  [[nodiscard]] Bits bits(Attribute /*attribute*/, Site site) const override {
    return std::get<Bits>(term(site));
  }
  [[nodiscard]] Reals reals(Attribute /*attribute*/, Site site) const override {
    return std::get<Reals>(term(site));
  }

 private:
  using SiteTerm = std::pair<Site, Column>;

  [[nodiscard]] const Column& term(Site site) const {
    return terms_.at(std::ranges::lower_bound(terms_, site, {}, &SiteTerm::first) - terms_.begin())
        .second;
  }

  ValueType type_;
  std::size_t worlds_;
  std::vector<SiteTerm> terms_;
};

/// A reduction, over the sites visited, of what a user's function gives at each site.
class OverVisited final : public QueryFunction {
 public:
  OverVisited(QueryCaller caller, ValueType term, const std::string& reduction, Domain domain)
      : caller_(std::move(caller)), term_(term) {
    for (std::uint32_t attribute = 0; attribute < domain.attributes.size(); ++attribute) {
      sum_.attributes.push_back(Attribute{attribute});
    }
    domain.attributes = Names("attribute");
    domain.traits.clear();
    domain.add_attribute("term", {.type = term});
    reduce_ = compile_expression(reduction + "(term where visited)", {domain, {}, {}});
  }

  [[nodiscard]] const AnswerType& type() const override { return reduce_->type(); }
  [[nodiscard]] bool uses_visited() const override { return true; }
  [[nodiscard]] Answers evaluate(const Bank& bank, std::span<const Site> visited,
                                 Arena& arena) const override {
    return reduce_->evaluate(TermBank(caller_, term_, bank, visited, arena), visited, arena);
  }

  [[nodiscard]] Trend trend(std::span<const ValueRange> /*attributes*/) const override {
    const ValueRange range = term_ == ValueType::binary ? ValueRange{0, 1} : ValueRange{};
    return reduce_->trend({&range, 1});
  }
  [[nodiscard]] const SiteSum* site_sum() const override {
    return reduce_->site_sum() != nullptr ? &sum_ : nullptr;
  }

 private:
  QueryCaller caller_;
  ValueType term_;
  SiteSum sum_;
  std::shared_ptr<const QueryFunction> reduce_;
};

std::vector<LinearForm> forms_from(const py::object& found) {
  using Terms = std::vector<std::tuple<std::uint32_t, std::uint32_t, double>>;
  std::vector<LinearForm> forms;
  for (const auto& [constant, terms] : found.cast<std::vector<std::pair<double, Terms>>>()) {
    LinearForm& form = forms.emplace_back(LinearForm{.constant = constant});
    for (const auto& [attribute, site, weight] : terms) {
      form.terms.push_back({Attribute{attribute}, Site{site}, weight});
    }
  }
  return forms;
}

std::shared_ptr<const QueryFunction> bind_python_function(const HeldObject& definition,
                                                          const FunctionCall& call,
                                                          const Domain& domain) {
  const std::string answer = py::str(definition->attr("answer"));
  QueryCaller caller(definition, call, domain);
  if (const py::object reduction = definition->attr("over_visited"); !reduction.is_none()) {
    return std::make_shared<OverVisited>(std::move(caller),
                                         answer == "flag" ? ValueType::binary : ValueType::real,
                                         py::str(reduction), domain);
  }
  AnswerType type{.kind = answer == "flag"     ? boolean
                          : answer == "number" ? number
                          : answer == "label"  ? label
                                               : tuple,
                  .labels = definition->attr("labels").cast<std::vector<std::string>>()};
  const py::object forms = definition->attr("forms")(python_sites(domain), call.arguments);
  return std::make_shared<PythonFunction>(std::move(caller), std::move(type), forms_from(forms),
                                          domain);
}

/// `arrays` has every attribute of the domain and perhaps more, as bool or float32, site after
/// site.
std::shared_ptr<const Belief> table_from(const py::dict& arrays, const py::buffer_info& weights,
                                         Domain domain) {
  std::vector<py::buffer_info> values(arrays.size());
  std::vector<ValueType> types(arrays.size());
  for (const auto& [key, array] : arrays) {
    const std::string name = py::str(key);
    if (!domain.attributes.find(name)) {
      domain.add_attribute(name, {});
    }
    const std::uint32_t at = domain.attributes.index(name);
    values[at] = array.cast<py::buffer>().request();
    types[at] = values[at].format == "?" ? ValueType::binary : ValueType::real;
    domain.traits[at].type = types[at];
  }
  const std::span<const double> each = elements_of<double>(weights);
  const std::size_t worlds = each.size();
  StoredBank bank(worlds, types, domain.sites.size());
  for (std::uint32_t at = 0; at < values.size(); ++at) {
    for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
      if (types[at] == ValueType::binary) {
        const auto flags = elements_of<char>(values[at]).subspan(site * worlds, worlds);
        pack_bits(worlds, bank.writable_bits(Attribute{at}, Site{site}),
                  [&](std::size_t world) { return flags[world] != 0; });
      } else {
        std::ranges::copy(elements_of<float>(values[at]).subspan(site * worlds, worlds),
                          bank.writable_reals(Attribute{at}, Site{site}).begin());
      }
    }
  }
  return table_belief({std::move(bank), {each.begin(), each.end()}},
                      std::make_shared<const Domain>(std::move(domain)));
}

}  // namespace

FunctionKind python_function(const HeldObject& definition) {
  return {.name = py::str(definition->attr("name")),
          .parameters = definition->attr("parameters").cast<std::vector<std::string>>(),
          .make = [definition](const FunctionCall& call, const Domain& domain) {
            return call_python(definition,
                               [&] { return bind_python_function(definition, call, domain); });
          }};
}

ModelKind python_worlds(const HeldObject& definition, std::function<std::int64_t()> seed) {
  std::vector<Option> declared = declared_options(*definition);
  declared.push_back({.name = "count",
                      .type = OptionType::integer,
                      .help = "how many worlds to make",
                      .fallback = 4096,
                      .least = 1,
                      .most = 1 << 24});
  declared.push_back(
      {.name = "seed", .type = OptionType::integer, .help = "left out, the study's", .least = 0});
  const auto make = [definition, seed = std::move(seed)](
                        const Options& options, const std::shared_ptr<const Domain>& domain) {
    return call_python(definition, [&] {
      const py::tuple made = definition->attr("make")(
          options.integer("count"), options.has("seed") ? options.integer("seed") : seed(),
          python_sites(*domain), keyword_arguments(*definition, options));
      return table_from(made[0], py::buffer(made[1]).request(), *domain);
    });
  };
  return {.name = py::str(definition->attr("name")),
          .options = std::move(declared),
          .needs_positions = false,
          .make = make};
}

}  // namespace sonde
