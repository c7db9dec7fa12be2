#include "sonde/models/acygp/belief/learning/kernel_menu.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sonde/models/acygp/belief/kernel_factors.h"
#include "sonde/models/acygp/likelihood.h"
#include "sonde/models/acygp/places.h"

namespace sonde {
namespace {

using Eigen::Index;

/// Numbers whose logarithms are evenly spread.
struct Span {
  double least = 1;
  double most = 1;

  [[nodiscard]] double at(double share) const { return least * std::pow(most / least, share); }
};

/// The median distance from a point to the nearest other, taken on some of them.
double usual_spacing(const Eigen::MatrixXd& places) {
  constexpr Index sampled = 100;
  std::vector<double> nearest;
  for (Index row = 0; row < places.rows(); row += 1 + places.rows() / sampled) {
    const Eigen::ArrayXd squares = squared_distances(places, row);
    nearest.push_back((squares > 0).select(squares, squares.maxCoeff()).minCoeff());
  }
  std::ranges::sort(nearest);
  return std::sqrt(nearest[nearest.size() / 2]);
}

/// Across a map, from where neighbours are nearly independent to where all sites are alike. Any
/// other input may also not matter at all.
Span lengths_of(const AcyGpSetting& setting, std::size_t input) {
  const std::vector<InputSpec>& inputs = setting.spec.inputs;
  std::vector<Index> group;
  for (Index other = 0; other < std::ssize(inputs); ++other) {
    if (inputs[other].group == inputs[input].group) {
      group.push_back(other);
    }
  }
  const Eigen::MatrixXd places = setting.inputs(Eigen::all, group);
  const double extent = (places.colwise().maxCoeff() - places.colwise().minCoeff()).norm();
  if (extent == 0) {
    return {};
  }
  if (group.size() == 1 && group.size() < inputs.size()) {
    return {extent / 16, 8 * extent};
  }
  return {std::clamp(usual_spacing(places) / 2, extent / 300, extent / 8), extent};
}

/// Shares from 0 to 1 for the open numbers of one kernel of a menu. After the first, which is the
/// kernel's place in the menu, they follow a Kronecker sequence.
class Shares {
 public:
  Shares(std::size_t choice, std::size_t size)
      : place_(static_cast<double>(choice) + 0.5), size_(static_cast<double>(size)) {}

  [[nodiscard]] std::size_t taken() const { return taken_; }

  double pick(const Span& span) { return span.least == span.most ? span.least : span.at(next()); }

  double next() {
    // The metallic means, from the golden ratio on, are far from every fraction.
    const auto order = static_cast<double>(taken_++);
    const double step = (order + std::sqrt(order * order + 4)) / 2;
    return order == 0 ? place_ / size_ : std::fmod(place_ * step, 1.0);
  }

 private:
  double place_;
  double size_;
  std::size_t taken_ = 0;
};

std::vector<double> pick_lengths(const ModelSpec& spec, const AttributeSpec& attribute,
                                 std::span<const Span> spans, Shares& shares) {
  std::vector<double> lengths = attribute.lengths;
  for (std::size_t input = lengths.size(); input < spec.inputs.size(); ++input) {
    const auto first = static_cast<std::size_t>(
        std::ranges::find(spec.inputs, spec.inputs[input].group, &InputSpec::group) -
        spec.inputs.begin());
    lengths.push_back(first < input && !attribute.length_per_input ? lengths[first]
                                                                   : shares.pick(spans[input]));
  }
  return lengths;
}

Kernel pick_kernel(const ModelSpec& spec, const AttributeSpec& attribute,
                   std::span<const Span> spans, Shares& shares) {
  Kernel kernel{.kind = attribute.kernel, .lengths = pick_lengths(spec, attribute, spans, shares)};
  if (kernel.kind == KernelKind::rational_quadratic) {
    kernel.shape = attribute.shape ? *attribute.shape : shares.pick({0.25, 8});
  }
  while (kernel.kind == KernelKind::spectral_mixture && kernel.waves.size() < attribute.waves) {
    Wave wave{.share = 1 / static_cast<double>(attribute.waves), .stretch = shares.pick({0.5, 2})};
    for (const double length : kernel.lengths) {
      wave.frequencies.push_back((shares.next() - 0.5) / length);
    }
    kernel.waves.push_back(std::move(wave));
  }
  return kernel;
}

std::vector<Kernel> kernels_of(const AcyGpSetting& setting, std::size_t attribute) {
  if (setting.laws) {
    return {(*setting.laws)[attribute].kernel};
  }
  const AttributeSpec& given = setting.spec.attributes[attribute];
  std::vector<Span> spans;
  for (std::size_t input = 0; input < setting.spec.inputs.size(); ++input) {
    spans.push_back(lengths_of(setting, input));
  }
  Shares open(0, 1);
  std::vector<Kernel> kernels{pick_kernel(setting.spec, given, spans, open)};
  if (open.taken() > 0) {
    kernels.resize(open.taken() == 1 ? 24 : 96);
    for (std::size_t choice = 0; choice < kernels.size(); ++choice) {
      Shares shares(choice, kernels.size());
      kernels[choice] = pick_kernel(setting.spec, given, spans, shares);
    }
  }
  return kernels;
}

double tolerance_of(const AttributeSpec& attribute) {
  // Leaving out a variance v of f moves no chance by more than v / 20.
  const double sd = std::max(1.0, attribute.sd.value_or(1));
  return ValueLaw(attribute, 0).labelled() ? 1e-3 / (sd * sd) : KernelMenu::jitter;
}

}  // namespace

KernelMenu::KernelMenu(std::shared_ptr<const AcyGpSetting> setting, std::size_t attribute)
    : setting_(std::move(setting)),
      kernels_(kernels_of(*setting_, attribute)),
      tolerance_(tolerance_of(setting_->spec.attributes[attribute])),
      factors_(kernels_.size()) {}

const KernelMenu::Factors& KernelMenu::factors(std::size_t choice) const {
  return factors_.at(choice, [&] {
    // About half of a menu's kernels are smooth, and need few factors.
    const Index sharers = (std::ssize(kernels_) + 1) / 2;
    const Index most = KernelFactors::most_loadings / setting_->points() / sharers;
    const auto [loadings, left_out] =
        factorise(kernels_[choice], setting_->inputs, tolerance_, std::max<Index>(most, 16));
    return Factors{loadings.cast<float>(), left_out.cast<float>()};
  });
}

bool KernelMenu::same_as(const KernelMenu& other) const {
  const auto same = [](const Kernel& a, const Kernel& b) {
    return a.kind == b.kind && a.waves.size() == b.waves.size() && a.parameters() == b.parameters();
  };
  return tolerance_ == other.tolerance_ && std::ranges::equal(kernels_, other.kernels_, same);
}

}  // namespace sonde
