#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <stdexcept>

#include "sonde/core/table.h"
#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/models/acygp/belief/data_file.h"

namespace sonde {
namespace {

std::vector<Option> attribute_options() {
  return {
      {.name = "name",
       .help = "an attribute that the scenario senses, or a further one",
       .required = true},
      {.name = "type",
       .help = "normal: the Gaussian process f itself; binary: 1 with chance sigmoid(f); left out, "
               "as the scenario has it",
       .choices = {"binary", "normal"}},
      {.name = "kernel",
       .help = "rbf: the covariance of f at distance d is sd² exp(-d² / 2 length²)",
       .fallback = "rbf",
       .choices = {"rbf"}},
      {.name = "mean", .type = OptionType::number, .help = "of f", .required = true},
      {.name = "sd",
       .type = OptionType::number,
       .help = "the standard deviation of f",
       .required = true,
       .above = 0},
      {.name = "length",
       .type = OptionType::number,
       .help = "how far f is correlated, in the map's units; metres for lon,lat",
       .required = true,
       .above = 0},
  };
}

ValueType settle_type(const Options& attribute, std::optional<ValueType> sensed) {
  const std::string name = in_quotes(attribute.text("name"));
  if (!attribute.has("type")) {
    if (!sensed) {
      attribute.fail("name", fmt::format("the scenario does not say what type {} has; add "
                                         "type = \"normal\" or type = \"binary\"",
                                         name));
    }
    return *sensed;
  }
  const ValueType type = attribute.text("type") == "binary" ? ValueType::binary : ValueType::real;
  if (sensed && *sensed != type) {
    attribute.fail("type",
                   fmt::format("the scenario reads {} as {}, so its type cannot be {}", name,
                               *sensed == ValueType::binary ? "0 or 1" : "a number with noise",
                               attribute.text("type")));
  }
  return type;
}

void check_log_odds(const Options& attribute) {
  constexpr double largest = 100;
  for (const char* name : {"mean", "sd"}) {
    if (std::abs(attribute.number(name)) > largest) {
      attribute.fail(name, fmt::format("the {} of a binary attribute is in log odds, at most {}",
                                       name, largest));
    }
  }
}

/// Worlds hold floats, which have seven digits.
void check_fits_floats(const Options& attribute) {
  const double sd = attribute.number("sd");
  if (sd < 1e-20 || sd > 1e20) {
    attribute.fail("sd", "the sd must be from 1e-20 to 1e20; use other units");
  }
  if (std::abs(attribute.number("mean")) > 1e5 * sd) {
    attribute.fail("mean",
                   "the mean may be at most 100,000 times the sd; subtract a constant from it and "
                   "from the readings");
  }
}

Process read_process(const Options& attribute, ValueType type) {
  if (type == ValueType::binary) {
    check_log_odds(attribute);
  } else {
    check_fits_floats(attribute);
  }
  return {.mean = attribute.number("mean"),
          .kernel = {.sd = attribute.number("sd"), .length = attribute.number("length")}};
}

/// In the order of the attributes of `domain`, which gains their types and any that are new.
std::vector<Process> read_processes(const Options& options, Domain& domain) {
  std::vector<std::optional<Process>> found;
  for (const Options& attribute : options.tables("attribute")) {
    const std::string& name = attribute.text("name");
    if (!domain.attributes.find(name)) {
      domain.add_attribute(name, {}, attribute.where("name"));
    }
    found.resize(domain.attributes.size());
    const std::uint32_t at = domain.attributes.index(name);
    if (found[at]) {
      attribute.fail("name", fmt::format("{} is described twice", in_quotes(name)));
    }
    const ValueType type = settle_type(attribute, domain.traits[at].type);
    domain.traits[at].type = type;
    found[at] = read_process(attribute, type);
  }
  found.resize(domain.attributes.size());
  std::vector<Process> processes;
  for (const std::optional<Process>& process : found) {
    if (!process) {
      options.fail("attribute", fmt::format("add a [[model.attribute]] with name = \"{}\"",
                                            domain.attributes[processes.size()]));
    }
    processes.push_back(*process);
  }
  return processes;
}

std::shared_ptr<const Belief> make(const Options& options,
                                   const std::shared_ptr<const Domain>& sensed) {
  const auto domain = std::make_shared<Domain>(*sensed);
  const std::vector<Process> processes = read_processes(options, *domain);
  if (options.has("columns") && !options.has("data")) {
    options.fail("columns", "'columns' renames the columns of 'data', which is not given");
  }
  const std::vector<Reading> data =
      options.has("data") ? read_data_file(options, *domain) : std::vector<Reading>();
  try {
    return acygp_belief(processes, domain)->given(data);
  } catch (const std::length_error& error) {
    options.fail("attribute", error.what());
  }
}

}  // namespace

ModelKind acygp_model() {
  return {.name = "acygp",
          .help = "a Gaussian process behind each attribute, so that nearby sites are alike",
          .options = {{.name = "attribute",
                       .type = OptionType::tables,
                       .help = "one for each attribute",
                       .required = true,
                       .members = attribute_options()},
                      {.name = "data",
                       .type = OptionType::file,
                       .help = "readings so far: a table with `id` and a column an attribute, in "
                               "which an empty cell is unknown"},
                      columns_option()},
          .make = make};
}

}  // namespace sonde
