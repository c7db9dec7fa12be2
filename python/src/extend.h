#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sonde/campaign/study.h"

namespace sonde {

/// python_registry() with what users have defined in Python by now, for one study.
class ExtendedRegistry {
 public:
  /// It needs the interpreter lock. Sources of worlds take their seed from the study, which is the
  /// file, if there is one, with these overrides.
  ExtendedRegistry(const std::optional<std::filesystem::path>& file,
                   const std::vector<std::string>& overrides);

  [[nodiscard]] const Registry& registry() const { return registry_; }

  /// Counts the definitions that loading has used among the study's inputs, so that its trials are
  /// never mixed with those of other definitions.
  [[nodiscard]] Study with_inputs(Study study) const;

 private:
  Registry registry_;
  std::shared_ptr<std::map<std::string, std::string>> fingerprints_;
};

/// Raises KeyboardInterrupt in users' functions that are running. It needs the interpreter lock.
void interrupt_callbacks();

}  // namespace sonde
