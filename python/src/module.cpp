#include "bindings.h"
#include "registry.h"
#include "sonde/app/built_in.h"
#include "sonde/store/provenance.h"

namespace sonde {

Registry& python_registry() {
  static auto* const registry = new Registry(built_in_registry());
  return *registry;
}

}  // namespace sonde

PYBIND11_MODULE(_core, module) {
  module.doc() = "Sonde's C++ library. Use it through the package `sonde`.";
  module.attr("version") = sonde::sonde_version();
  sonde::bind_errors(module);
  sonde::bind_exit();
  sonde::bind_settings(module);
  sonde::bind_extend(module);
  sonde::bind_studies(module);
  sonde::bind_arrays(module);
  sonde::bind_mission(module);
}
