#include "extend.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "extend_calls.h"
#include "registry.h"
#include "sonde/campaign/study_extras.h"
#include "sonde/campaign/study_sweep.h"
#include "sonde/campaign/study_toml.h"
#include "sonde/core/file.h"
#include "sonde/planners/search_options.h"

namespace sonde {
namespace {

/// The threads that are in a user's function, and whether each has been interrupted.
/// The interpreter lock guards it.
std::map<unsigned long, bool>& calling_threads() {
  static std::map<unsigned long, bool> threads;
  return threads;
}

std::int64_t seed_in(const std::optional<std::filesystem::path>& file,
                     std::span<const std::string> overrides) {
  Value study = file ? parse_toml(read_file(*file, most_study_megabytes), file->string()) : Value();
  for (const std::string& each : overrides) {
    if (const Change change = parse_override(each); change.key == "seed") {
      change.apply(study);
    }
  }
  const Option& option = *std::ranges::find(study_options(), "seed", &Option::name);
  const Value* seed = study.find("seed");
  return Options({&option, 1}, seed != nullptr ? Value::Map{{"seed", *seed}} : Value::Map{})
      .integer("seed");
}

using Fingerprints = std::map<std::string, std::string>;

/// Adds a kind that notes its definition's fingerprint when it is first used.
template <class Kind>
void add_noted(Catalogue<Kind>& catalogue, Kind kind, const HeldObject& definition,
               const std::shared_ptr<Fingerprints>& used) {
  kind.make = [make = kind.make, definition, used](const auto&... arguments) {
    call_python(definition, [&] {
      if (std::string& print = (*used)[py::str(*definition)]; print.empty()) {
        print = py::str(definition->attr("fingerprint")());
      }
    });
    return make(arguments...);
  };
  catalogue.add(std::move(kind));
}

/// Throws unless a study could name such a definition.
void check_definition(const py::object& definition) {
  const std::string noun = py::str(definition.attr("noun"));
  const std::string name = py::str(definition.attr("name"));
  Registry registry = python_registry();
  const auto refuse_if_in = [&](const auto& named, const std::string& word, const char* cause) {
    if (std::ranges::any_of(named, [&](const auto& each) { return each.name == word; })) {
      throw InputError(fmt::format("the {} '{}' {} '{}'; rename it", noun, name, cause, word));
    }
  };
  if (noun == "planner") {
    refuse_if_in(registry.planners.all(), name, "would hide the built-in planner");
    for (const Option& option : declared_options(definition)) {
      refuse_if_in(sampling_options(), option.name, "has a parameter that hides the setting");
    }
  } else if (noun == "query function") {
    registry.functions.add({.name = name});
    check_function_names(registry);
  } else {
    refuse_if_in(registry.models.all(), name, "would hide the built-in model");
  }
}

}  // namespace

HeldObject hold(py::object object) {
  return {new py::object(std::move(object)), [](const py::object* held) {
            if (Py_IsInitialized() != 0) {  // Otherwise there is no lock to take.
              const py::gil_scoped_acquire lock;
              delete held;
            }
          }};
}

CallbackLock::CallbackLock() {
  // A worker keeps its thread state, which costs more to make than a small call does.
  if (thread_local bool kept = false; !std::exchange(kept, true)) {
    lock_.inc_ref();
  }
  calling_threads().emplace(PyThread_get_thread_ident(), false);
}

CallbackLock::~CallbackLock() {
  const auto entry = calling_threads().extract(PyThread_get_thread_ident());
  if (entry && entry.mapped()) {
    PyThreadState_SetAsyncExc(entry.key(), nullptr);  // It must not reach a later run.
  }
}

void interrupt_callbacks() {
  for (auto& [thread, interrupted] : calling_threads()) {
    interrupted = true;
    PyThreadState_SetAsyncExc(thread, PyExc_KeyboardInterrupt);
  }
}

void throw_from_python(const HeldObject& definition, const py::error_already_set& error) {
  if (error.matches(PyExc_KeyboardInterrupt)) {
    throw Interrupted();
  }
  std::string message;
  try {
    const py::object trace = error.trace() ? error.trace() : py::none();
    message = py::str(definition->attr("explain")(error.value(), trace));
  } catch (const py::error_already_set& second) {
    if (second.matches(PyExc_KeyboardInterrupt)) {
      throw Interrupted();
    }
    message = error.what();
  }
  throw std::runtime_error(message);
}

py::object python_sites(const Domain& domain) {
  const auto texts = [](std::span<const std::string> all) {
    return std::vector(all.begin(), all.end());
  };
  std::vector<std::pair<double, double>> positions;
  positions.reserve(domain.positions.size());
  for (const Point& point : domain.positions) {
    positions.emplace_back(point.x, point.y);
  }
  py::dict columns;
  for (const KnownColumn& column : domain.columns) {
    columns[py::str(column.name)] = column.values;
  }
  py::dict attributes;
  for (std::uint32_t at = 0; const AttributeTraits& traits : domain.traits) {
    const auto binary =
        traits.type ? std::optional(traits.type == ValueType::binary) : std::nullopt;
    attributes[py::str(domain.attributes[at])] = py::make_tuple(at, binary, traits.labels);
    ++at;
  }
  return py::module_::import("sonde.arrays")
      .attr("sites_of")(texts(domain.sites.all()), positions, domain.areas, columns, attributes);
}

std::vector<Option> declared_options(const py::handle& definition) {
  static const std::map<std::string, OptionType> types{{"bool", OptionType::flag},
                                                       {"int", OptionType::integer},
                                                       {"float", OptionType::number},
                                                       {"str", OptionType::text}};
  std::vector<Option> options;
  using Declared = std::vector<std::tuple<std::string, std::string, bool>>;
  for (const auto& [name, type, required] : definition.attr("options").cast<Declared>()) {
    options.push_back({.name = name,
                       .type = types.contains(type) ? types.at(type) : OptionType::any,
                       .help = "a parameter of the " + std::string(py::str(definition)),
                       .required = required});
  }
  return options;
}

py::object keyword_arguments(const py::handle& definition, const Options& options) {
  Value given;
  for (const Option& option : declared_options(definition)) {
    if (options.has(option.name)) {
      given.set(option.name, options.value(option.name));
    }
  }
  return py::module_::import("tomllib").attr("loads")(write_toml(given));
}

void Loan::check(const char* what) const {
  if (borrower_ != std::this_thread::get_id()) {
    throw std::runtime_error(fmt::format(
        "{} can be used only during the call that got it, and on its thread; arrays that were "
        "taken from it last",
        what));
  }
}

CopiedValues LentBank::values(std::uint32_t attribute) const {
  // Drawing this many values takes longer than handing over the interpreter lock.
  constexpr std::size_t many = 1 << 16;
  if (loan) {
    loan->check("a query function's `worlds`");
  }
  const std::size_t worlds = bank->size();
  const std::size_t sites = copies.front()->sites().count;
  std::optional<py::gil_scoped_release> unlocked;
  if (loan && worlds * sites >= many && !copies.front()->has(Attribute{attribute})) {
    unlocked.emplace();
  }
  return {side_by_side(copies, *bank, Attribute{attribute}),
          bank->type(Attribute{attribute}) == ValueType::binary, static_cast<py::ssize_t>(worlds),
          static_cast<py::ssize_t>(sites * copies.size())};
}

ExtendedRegistry::ExtendedRegistry(const std::optional<std::filesystem::path>& file,
                                   const std::vector<std::string>& overrides)
    : registry_(python_registry()), fingerprints_(std::make_shared<Fingerprints>()) {
  const auto seed = [file, overrides] { return seed_in(file, overrides); };
  for (const py::handle each : py::module_::import("sonde.definitions").attr("current")()) {
    const HeldObject definition = hold(py::reinterpret_borrow<py::object>(each));
    if (const std::string noun = py::str(each.attr("noun")); noun == "planner") {
      add_noted(registry_.planners, python_planner(definition), definition, fingerprints_);
    } else if (noun == "query function") {
      add_noted(registry_.functions, python_function(definition), definition, fingerprints_);
    } else {
      add_noted(registry_.models, python_worlds(definition, seed), definition, fingerprints_);
    }
  }
}

Study ExtendedRegistry::with_inputs(Study study) const {
  for (const auto& [what, fingerprint] : *fingerprints_) {
    study.inputs.push_back({what, fingerprint});
  }
  return study;
}

void bind_extend(py::module_& module) {
  py::class_<CopiedValues>(module, "CopiedValues", py::buffer_protocol())
      .def_buffer([](const CopiedValues& values) {
        const py::ssize_t size = values.binary ? sizeof(bool) : sizeof(float);
        return py::buffer_info(const_cast<void*>(values.data.get()), size,
                               values.binary ? "?" : "f", 2, {values.worlds, values.sites},
                               {size, size * values.worlds},
                               /*readonly=*/true);
      });
  py::class_<LentBank, std::shared_ptr<LentBank>>(module, "LentBank")
      .def("values", &LentBank::values);
  bind_turn(module);
  module.def("check_definition", &check_definition);
}

}  // namespace sonde
