#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sonde/campaign/study_toml.h"
#include "sonde/models/acygp/belief/acygp.h"

namespace sonde::testing {

/// The belief of the settings of a study's [model].
inline std::shared_ptr<const Belief> acygp_of(std::string_view toml,
                                              const std::shared_ptr<const Domain>& domain,
                                              const std::filesystem::path& folder = {}) {
  const ModelKind kind = acygp_model();
  return kind.make(Options(kind.options, parse_toml(toml, "model.toml"), folder), domain);
}

/// A fully described attribute with the kernel rbf.
struct Rbf {
  double mean = 0;
  double sd = 1;
  double length = 1;
};

/// One of `fields` for each attribute of the domain.
inline std::shared_ptr<const Belief> described(std::span<const Rbf> fields,
                                               const std::shared_ptr<const Domain>& domain) {
  std::string toml;
  for (std::size_t at = 0; const auto& [mean, sd, length] : fields) {
    toml += fmt::format("[[attribute]]\nname = '{}'\nmean = {:e}\nsd = {:e}\nlength = {:e}\n",
                        domain->attributes[at++], mean, sd, length);
  }
  return acygp_of(toml, domain);
}

/// Sites s0, s1, ... along a line, and attributes that are sensed with these errors.
inline std::shared_ptr<Domain> sites_in_line(
    std::size_t count, std::initializer_list<std::pair<const char*, Noise>> sensors,
    double spacing = 1) {
  auto domain = std::make_shared<Domain>();
  for (const auto& [name, noise] : sensors) {
    const ValueType type = noise.flip > 0 ? ValueType::binary : ValueType::real;
    domain->add_attribute(name, {.type = noise.exact() ? std::nullopt : std::optional(type),
                                 .noise = noise,
                                 .flipped = noise.flip > 0});
  }
  for (std::size_t site = 0; site < count; ++site) {
    domain->sites.add(fmt::format("s{}", site));
    domain->positions.push_back({spacing * static_cast<double>(site), 0});
  }
  return domain;
}

/// With the noise of the attribute's sensor.
inline Reading reading_of(const Belief& belief, std::string_view name, std::uint32_t site,
                          double value) {
  const std::uint32_t attribute = belief.domain()->attributes.index(name);
  return {{Attribute{attribute}, Site{site}, belief.domain()->traits[attribute].noise}, value};
}

inline std::vector<float> values_of(const Bank& bank, Attribute attribute, Site site) {
  if (bank.type(attribute) == ValueType::real) {
    const Reals reals = bank.reals(attribute, site);
    return {reals.begin(), reals.end()};
  }
  const Bits bits = bank.bits(attribute, site);
  std::vector<float> values(bank.size());
  for (std::size_t world = 0; world < values.size(); ++world) {
    values[world] = bit(bits, world) ? 1 : 0;
  }
  return values;
}

/// `call` is written as in a query: "edge(mound, seep)".
inline std::vector<float> parameter_of(const Belief& belief, const Bank& bank,
                                       std::string_view call) {
  for (std::uint32_t at = 0; const ParameterTraits& its : belief.domain()->parameters) {
    if (call == fmt::format("{}({})", its.name, fmt::join(its.arguments, ", "))) {
      if (its.certain) {
        return std::vector<float>(bank.size(), static_cast<float>(*its.certain));
      }
      const Reals values = bank.parameter(Parameter{at});
      return {values.begin(), values.end()};
    }
    ++at;
  }
  throw std::invalid_argument(fmt::format("no parameter {}", call));
}

inline double average(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace sonde::testing
