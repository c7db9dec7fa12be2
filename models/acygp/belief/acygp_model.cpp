#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "sonde/core/table.h"
#include "sonde/models/acygp/belief/acygp.h"
#include "sonde/models/acygp/belief/data_file.h"
#include "sonde/models/acygp/belief/described/described_belief.h"
#include "sonde/models/acygp/belief/learning/learning_belief.h"
#include "sonde/models/acygp/spec_options.h"

namespace sonde {
namespace {

using Eigen::Index;

std::vector<ExpectedAttribute> sensed_attributes(const Domain& domain) {
  std::vector<ExpectedAttribute> expected;
  for (const AttributeTraits& traits : domain.traits) {
    ExpectedAttribute attribute{.name = domain.attributes[expected.size()],
                                .labels = traits.labels,
                                .sensed = !traits.may_be_category()};
    if (traits.type) {
      attribute.type = *traits.type == ValueType::binary ? AttributeType::binary
                       : !traits.labels.empty()          ? AttributeType::category
                       : traits.whole                    ? AttributeType::count
                                                         : AttributeType::normal;
    }
    expected.push_back(std::move(attribute));
  }
  return expected;
}

/// The scenario's, with the model's attributes, types and parameters.
std::shared_ptr<const Domain> domain_of(const ModelSpec& spec, const Domain& sensed) {
  auto domain = std::make_shared<Domain>(sensed);
  for (const AttributeSpec& attribute : spec.attributes) {
    if (attribute.known) {
      continue;
    }
    if (!domain->attributes.find(attribute.name)) {
      domain->add_attribute(attribute.name, {}, attribute.where);
    }
    AttributeTraits& traits = domain->traits[domain->attributes.index(attribute.name)];
    if (attribute.type == AttributeType::category) {
      if (!traits.labels.empty() && traits.labels != attribute.labels) {
        throw InputError(attribute.where,
                         fmt::format("the scenario has the labels {} for {}", listed(traits.labels),
                                     in_quotes(attribute.name)));
      }
      traits.make_category(attribute.labels);
    } else if (traits.flipped && attribute.type != AttributeType::binary) {
      throw InputError(attribute.where,
                       fmt::format("the scenario reads {} with a 'flip', so its type cannot be {}",
                                   in_quotes(attribute.name), name_of(attribute.type)));
    } else {
      traits.type = attribute.type == AttributeType::binary ? ValueType::binary : ValueType::real;
      traits.whole = attribute.type == AttributeType::count;
      traits.never_negative = attribute.type != AttributeType::normal;
    }
  }
  domain->parameters.clear();
  for (ParameterSource& source : parameter_sources(spec)) {
    domain->parameters.push_back(std::move(source.traits));
  }
  return domain;
}

void add_sites(const Options& options, const StudyInputs& inputs, AcyGpSetting& setting) {
  const Domain& domain = *setting.domain;
  const Index sites = std::ssize(domain.positions);
  setting.inputs.setZero(sites, std::ssize(inputs.roles));
  for (Index input = 0; input < setting.inputs.cols(); ++input) {
    const InputRole role = inputs.roles[input];
    if (role == InputRole::column) {
      setting.inputs.col(input) =
          site_values({.name = inputs.specs[input].name}, domain, options.where("inputs"));
    } else if (role != InputRole::time) {
      std::ranges::transform(domain.positions, setting.inputs.col(input).data(),
                             role == InputRole::east ? &Point::x : &Point::y);
    }
  }
  const auto known = std::span(setting.spec.attributes).subspan(setting.modelled());
  setting.known.resize(sites, std::ssize(known));
  for (Index at = 0; at < setting.known.cols(); ++at) {
    setting.known.col(at) = site_values(known[at], domain, options.where("edge"));
  }
}

void add_rough_range(const Options& attribute, AcyGpSetting& setting) {
  using enum AttributeType;
  const std::size_t at = setting.domain->attributes.index(attribute.text("name"));
  const AttributeType type = setting.spec.attributes[at].type;
  if (type != normal && type != positive && type != count) {
    attribute.fail("between", "'between' needs the type normal, positive or count");
  }
  const std::vector<double> ends = attribute.numbers("between");
  if (ends.size() != 2 || ends[0] >= ends[1]) {
    attribute.fail("between", "'between' must be a low value and a higher one, as in [10, 50]");
  }
  if (type != normal && ends[0] < 0) {
    attribute.fail("between", fmt::format("a {} attribute is never below 0", name_of(type)));
  }
  setting.rough_ranges[at] = {ends[0], ends[1]};
}

AcyGpSetting read_setting(const Options& options, const Domain& sensed) {
  const StudyInputs inputs = read_study_inputs(options, sensed);
  auto [spec, laws] = read_spec(options, {.inputs = inputs.specs,
                                          .attributes = sensed_attributes(sensed),
                                          .known = known_attributes(sensed)});
  AcyGpSetting setting{.spec = spec, .laws = std::move(laws), .domain = domain_of(spec, sensed)};
  add_sites(options, inputs, setting);
  for (const Options& attribute : options.tables("attribute")) {
    if (attribute.has("between")) {
      add_rough_range(attribute, setting);
    }
  }
  if (options.has("date") && std::ranges::count(inputs.roles, InputRole::time) == 0) {
    options.fail("date", "'date' needs a date among the 'inputs'");
  }
  if (options.has("data")) {
    add_data_file(options, inputs, setting);
  } else if (options.has("columns")) {
    options.fail("columns", "'columns' renames the columns of 'data', which is not given");
  }
  return setting;
}

void refuse_too_much_data(const Options& options, const AcyGpSetting& setting) {
  constexpr std::size_t most_rows = 500;
  std::set<Site> points;
  for (const Reading& reading : setting.data) {
    points.insert(reading.probe.site);
  }
  if (points.size() > most_rows) {
    options.fail("data", fmt::format("the data have {} rows, over the limit of {} for a model that "
                                     "is sampled; keep the nearest and latest, or describe normal "
                                     "and binary attributes fully, as `sonde fit` can",
                                     points.size(), most_rows));
  }
}

/// Each particle holds its laws, and every latent value at every point that has been read.
std::size_t read_particles(const Options& options, const AcyGpSetting& setting) {
  constexpr std::size_t most_values = 20'000'000;
  constexpr Index laws_in_points = 64;
  constexpr Index most_points_read = 1000;
  std::size_t values = 0;
  for (const AttributeSpec& attribute : setting.spec.attributes) {
    values += attribute.latents() * std::clamp(setting.points(), laws_in_points, most_points_read);
  }
  const auto particles = static_cast<std::size_t>(options.integer("particles"));
  if (const std::size_t most = std::max(most_values / values, LearningOptions{}.particles);
      particles > most) {
    options.fail("particles",
                 fmt::format("{} particles of {} values each are over the limit of {} million "
                             "values in memory; this model allows at most {}",
                             particles, values, most_values / 1'000'000, most));
  }
  return particles;
}

std::shared_ptr<const Belief> make(const Options& options,
                                   const std::shared_ptr<const Domain>& sensed) {
  AcyGpSetting setting = read_setting(options, *sensed);
  if (!is_described(setting)) {
    refuse_too_much_data(options, setting);
    const std::size_t particles = read_particles(options, setting);
    return learning_belief(
        std::move(setting),
        {.particles = particles, .refit = static_cast<std::size_t>(options.integer("refit"))});
  }
  try {
    return described_belief(setting);
  } catch (const std::length_error& error) {
    options.fail("attribute", error.what());
  }
}

std::vector<Option> model_options() {
  const LearningOptions usual;
  std::vector<Option> options = spec_options();
  options.insert(
      options.end(),
      {{.name = "data",
        .type = OptionType::file,
        .help = "readings so far: a table with `id` or a position, and a column an attribute, in "
                "which an empty cell is unknown"},
       columns_option(),
       {.name = "date",
        .type = OptionType::any,
        .help = "the date of the mission, if a date is an input; left out, the latest in the data"},
       {.name = "particles",
        .type = OptionType::integer,
        .help = "how many guesses at all that is learned the belief holds",
        .fallback = static_cast<int>(usual.particles),
        .least = 32,
        .most = 65'536},
       {.name = "refit",
        .type = OptionType::integer,
        .help = "how hard to refit those guesses once readings have ruled out half; with 0, only "
                "when nearly all are ruled out",
        .fallback = static_cast<int>(usual.refit),
        .least = 0,
        .most = 100}});
  return options;
}

}  // namespace

ModelKind acygp_model() {
  return {.name = "acygp",
          .help =
              "a Gaussian process behind each attribute, so that nearby sites are alike, and "
              "edges between attributes; it learns what you leave out",
          .options = model_options(),
          .make = make};
}

}  // namespace sonde
