// Query functions and sources of worlds: the definitions that give arrays back.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "extend_calls.h"
#include "extend_terms.h"
#include "sonde/models/table/table_model.h"

namespace sonde {
namespace {

using enum AnswerType::Kind;

/// An array that `sonde.definitions` has checked, and made bool, float32, int32 or float64, with
/// each column in one piece. This is quicker to open than pybind11's.
class CheckedArray {
 public:
  explicit CheckedArray(const py::handle& array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_F_CONTIGUOUS | PyBUF_FORMAT) != 0) {
      throw py::error_already_set();
    }
  }
  CheckedArray(const CheckedArray&) = delete;
  CheckedArray& operator=(const CheckedArray&) = delete;
  ~CheckedArray() { PyBuffer_Release(&view_); }

  [[nodiscard]] bool binary() const { return view_.itemsize == 1; }
  [[nodiscard]] bool whole() const { return *view_.format == 'i'; }

  template <class T>
  [[nodiscard]] std::span<const T> column(std::size_t at) const {
    const auto rows = static_cast<std::size_t>(*view_.shape);
    return {static_cast<const T*>(view_.buf) + at * rows, rows};
  }

  void pack(std::size_t at, std::span<Word> out) const {
    const std::span<const char> flags = column<char>(at);
    pack_bits(flags.size(), out, [&](std::size_t world) { return flags[world] != 0; });
  }

 private:
  Py_buffer view_{};
};

Column column_from(const CheckedArray& array, std::size_t at, std::size_t worlds, Arena& arena) {
  if (array.binary()) {
    const std::span<Word> words = arena.take<Word>(words_for(worlds));
    array.pack(at, words);
    return Bits(words);
  }
  if (array.whole()) {
    return Labels(arena.copy(array.column<std::int32_t>(at)));
  }
  const Reals numbers = arena.copy(array.column<float>(at));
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
    const Answers answers = ask(bank, {copy}, arena, [&]() -> py::object {
      if (!uses_visited_) {
        return py::none();
      }
      std::string mask(sites.count, 0);
      for (const Site site : visited) {
        mask[index(site)] = 1;
      }
      return py::bytearray(mask);
    });
    copy->keep(key, answers);
    return answers;
  }

  /// A TermMaker. One call serves all the sites whose values are new.
  [[nodiscard]] Answers operator()(const Bank& bank, std::span<const Site> sites,
                                   Arena& arena) const {
    const std::span<Column> terms = arena.filled(sites.size(), Column{});
    const std::span<std::size_t> places = arena.take<std::size_t>(sites.size());
    BankCopies fresh;
    for (std::size_t at = 0; at < sites.size(); ++at) {
      auto copy = BankCopy::of(bank, {static_cast<std::uint32_t>(sites[at]), 1}, serial_);
      if (const std::optional<Answers> known = copy->recall(0, arena)) {
        terms[at] = known->front();
      } else {
        places[fresh.size()] = at;
        fresh.push_back(std::move(copy));
      }
    }
    const auto chosen = [&] {
      py::list indices;
      std::ranges::for_each(fresh, [&](const auto& copy) { indices.append(copy->sites().first); });
      return indices;
    };
    const Answers found = fresh.empty() ? Answers() : ask(bank, fresh, arena, chosen);
    for (std::size_t at = 0; at < found.size(); ++at) {
      terms[places[at]] = found[at];
      fresh[at]->keep(0, found.subspan(at, 1));
    }
    return terms;
  }

 private:
  /// Each part of the result has a column for each copy. `which()` is the call's last argument.
  Answers ask(const Bank& bank, const BankCopies& copies, Arena& arena, const auto& which) const {
    const auto lent = std::make_shared<LentBank>(
        LentBank{.bank = {std::shared_ptr<void>(), &bank}, .copies = copies, .loan = Loan()});
    return call_python(definition_, [&] {
      const Loan::Term term{*lent->loan};
      const py::list parts = (*call_)(lent, bank.size(), which());
      const std::span<Column> columns = arena.filled(parts.size() * copies.size(), Column{});
      for (auto column = columns.begin(); const py::handle part : parts) {
        const CheckedArray array(part);
        for (std::size_t at = 0; at < copies.size(); ++at) {
          *column++ = column_from(array, at, bank.size(), arena);
        }
      }
      return columns;
    });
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
    return over_visited(py::str(reduction), std::move(caller),
                        answer == "flag" ? ValueType::binary : ValueType::real, domain);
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
std::shared_ptr<const Belief> table_from(const py::dict& arrays, const CheckedArray& weights,
                                         Domain domain) {
  std::vector<ValueType> types(arrays.size());
  for (const auto& [key, array] : arrays) {
    const std::string name = py::str(key);
    if (!domain.attributes.find(name)) {
      domain.add_attribute(name, {});
    }
    const std::uint32_t at = domain.attributes.index(name);
    domain.traits[at].type = types[at] =
        CheckedArray(array).binary() ? ValueType::binary : ValueType::real;
  }
  const std::span<const double> each = weights.column<double>(0);
  StoredBank bank(each.size(), types, domain.sites.size());
  for (const auto& [key, array] : arrays) {
    const Attribute attribute{domain.attributes.index(std::string(py::str(key)))};
    const CheckedArray values(array);
    for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
      if (values.binary()) {
        values.pack(site, bank.writable_bits(attribute, Site{site}));
      } else {
        std::ranges::copy(values.column<float>(site),
                          bank.writable_reals(attribute, Site{site}).begin());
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
      return table_from(made[0], CheckedArray(made[1]), *domain);
    });
  };
  return {.name = py::str(definition->attr("name")),
          .options = std::move(declared),
          .needs_positions = false,
          .make = make};
}

}  // namespace sonde
