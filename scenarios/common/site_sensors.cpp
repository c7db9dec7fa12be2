#include "sonde/scenarios/common/site_sensors.h"

#include <fmt/format.h>

namespace sonde {
namespace {

Noise read_noise(const Options& sensor) {
  const Noise noise{.flip = sensor.number("flip"), .sd = sensor.number("noise")};
  if (noise.flip == 1) {
    sensor.fail("flip", "'flip' is the chance of a wrong reading, and must be below 1");
  }
  if (noise.flip > 0 && noise.sd > 0) {
    sensor.fail(
        "noise",
        "'flip' is for a binary attribute or a category, and 'noise' for a number; give only one");
  }
  return noise;
}

/// Returns the sensor's probe of the first site.
Probe add_sensor(const Options& sensor, Domain& domain) {
  const std::string& name = sensor.text("attribute");
  const Noise noise = read_noise(sensor);
  const std::optional<std::uint32_t> known = domain.attributes.find(name);
  const Attribute attribute =
      known ? Attribute{*known}
            : domain.add_attribute(name, {.noise = noise}, sensor.where("attribute"));
  if (!noise.exact()) {
    const ValueType implied = noise.flip > 0 ? ValueType::binary : ValueType::real;
    std::optional<ValueType>& type = domain.traits[index(attribute)].type;
    if (type.value_or(implied) != implied) {
      sensor.fail("attribute",
                  fmt::format("one sensor of {} has 'flip', which makes it binary, and another "
                              "has 'noise', which makes it real",
                              in_quotes(name)));
    }
    type = implied;
    domain.traits[index(attribute)].flipped = noise.flip > 0;
  }
  return {.attribute = attribute, .noise = noise};
}

}  // namespace

Option SiteSensors::option() {
  return {.name = "sensor",
          .type = OptionType::tables,
          .help = "a table [[scenario.sensor]] for each; all read every site on arrival",
          .required = true,
          .members = {{.name = "attribute", .help = "what it reads", .required = true},
                      {.name = "flip",
                       .type = OptionType::number,
                       .help = "the chance that a binary reading, or a label, is wrong; below 1",
                       .fallback = 0.0,
                       .least = 0,
                       .most = 1},
                      {.name = "noise",
                       .type = OptionType::number,
                       .help = "the standard deviation of a real reading's error",
                       .fallback = 0.0,
                       .least = 0,
                       .most = 1e30},
                      {.name = "off",
                       .type = OptionType::flag,
                       .help = "if true, it reads nothing, though its attribute exists"}}};
}

std::vector<std::string> SiteSensors::attributes(const Options& options) {
  std::vector<std::string> names;
  for (const Options& sensor : options.tables("sensor")) {
    names.push_back(sensor.text("attribute"));
  }
  return names;
}

SiteSensors::SiteSensors(const Options& options, Domain& domain) {
  std::vector<Probe> sensors;
  for (const Options& sensor : options.tables("sensor")) {
    const Probe probe = add_sensor(sensor, domain);
    if (!sensor.has("off") || !sensor.flag("off")) {
      sensors.push_back(probe);
    }
  }
  if (sensors.empty()) {
    options.fail("sensor", "add a [[scenario.sensor]] with the 'attribute' that it reads");
  }
  sensors_ = sensors.size();
  probes_.reserve(domain.sites.size() * sensors_);
  for (std::uint32_t site = 0; site < domain.sites.size(); ++site) {
    for (const Probe& sensor : sensors) {
      probes_.push_back({sensor.attribute, Site{site}, sensor.noise});
    }
  }
}

}  // namespace sonde
