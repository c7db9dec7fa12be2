#pragma once

#include <span>
#include <string>

namespace sonde {

/// A work whose experiments Sonde repeats.
struct Publication {
  std::string name;  ///< "thesis"
  std::string title;
  std::string illustrations;  ///< A sentence that names the tables and figures that are no results.
};

/// A table, figure or passage in which a publication gives the result of an experiment.
struct Exhibit {
  std::string source;  ///< A publication's name.
  std::string label;   ///< As there: "Table 3.2", or a slide's title.
  std::string subject;
  std::string experiment;   ///< That draws it, if any does.
  std::string figure;       ///< Among that experiment's.
  std::string remark;       ///< How ours differs, or why nothing draws it.
  bool substitute = false;  ///< Whether its data is one, though the experiment's is not.
};

[[nodiscard]] std::span<const Publication> publications();

/// All of them, in the publications' order. The text, the JSON and the page all list these.
[[nodiscard]] std::span<const Exhibit> exhibits();

}  // namespace sonde
