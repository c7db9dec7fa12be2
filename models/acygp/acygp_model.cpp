#include <fmt/core.h>

#include <optional>
#include <stdexcept>

#include "sonde/models/acygp/acygp.h"

namespace sonde {
namespace {

std::vector<Option> attribute_options() {
  return {
      {.name = "name", .help = "one of the scenario's attributes", .required = true},
      {.name = "type",
       .help = "binary: 1 with chance sigmoid(f), where f is the Gaussian process",
       .fallback = "binary",
       .choices = {"binary"}},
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

Process read_process(const Options& attribute) {
  constexpr double largest_log_odds = 100;
  for (const char* name : {"mean", "sd"}) {
    if (std::abs(attribute.number(name)) > largest_log_odds) {
      attribute.fail(name, fmt::format("the {} of a binary attribute is in log odds, at most {}",
                                       name, largest_log_odds));
    }
  }
  return {.mean = attribute.number("mean"),
          .kernel = {.sd = attribute.number("sd"), .length = attribute.number("length")}};
}

std::shared_ptr<const Belief> make(const Options& options,
                                   const std::shared_ptr<const Domain>& domain) {
  std::vector<std::optional<Process>> found(domain->attributes.size());
  for (const Options& attribute : options.tables("attribute")) {
    auto& process =
        found[domain->attributes.index(attribute.text("name"), attribute.where("name"))];
    if (process) {
      attribute.fail("name", fmt::format("'{}' is described twice", attribute.text("name")));
    }
    process = read_process(attribute);
  }
  std::vector<Process> processes;
  for (const std::optional<Process>& process : found) {
    if (!process) {
      options.fail("attribute", fmt::format("add a [[model.attribute]] with name = \"{}\"",
                                            domain->attributes[processes.size()]));
    }
    processes.push_back(*process);
  }
  try {
    return acygp_belief(processes, domain);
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
                       .members = attribute_options()}},
          .make = make};
}

}  // namespace sonde
