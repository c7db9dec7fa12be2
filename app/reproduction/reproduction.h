#pragma once

#include <span>
#include <string>

#include "sonde/app/experiments/experiment.h"
#include "sonde/app/reproduction/exhibits.h"

namespace sonde {

/// What came of an experiment.
struct Reproduction {
  std::string name;
  std::string source;
  DataStanding data = DataStanding::published;
  Findings findings;  ///< If it counts as missing, only a note that says why.
  enum class Failure { none, bad_input, other } failure = Failure::none;
};

/// What reproduce() would say of the experiment's data. It runs nothing.
[[nodiscard]] Reproduction foresee(const Experiment& experiment, const std::filesystem::path& data);

/// Runs the experiment, if the files that it needs are in the data folder or in its `data`. One
/// that fails counts as missing. Throws only Interrupted.
[[nodiscard]] Reproduction reproduce(const Experiment& experiment, ExperimentSetting setting);

[[nodiscard]] std::string name(DataStanding standing);

/// A source's table or figure, and what a run made of it.
struct ListedExhibit {
  Exhibit exhibit;
  DataStanding data = DataStanding::absent;
  std::string note;    ///< How ours differs, or why it is missing.
  std::string figure;  ///< Its name in the page, unless it is missing.

  /// "drawn", "drawn on a substitute" or "missing".
  [[nodiscard]] const char* status() const;
};

/// The exhibits of these experiments. If that is all of them, also those that none draws.
struct ExhibitList {
  explicit ExhibitList(std::span<const Reproduction> reproductions);

  /// How many have each status, as a sentence.
  [[nodiscard]] std::string tally() const;

  std::vector<ListedExhibit> rows;
  bool whole = true;
};

/// The findings as the text and the page both show them.
[[nodiscard]] TextTable findings_table(const Findings& findings);

[[nodiscard]] std::string reproduction_text(const Reproduction& reproduction);
[[nodiscard]] std::string exhibits_text(std::span<const Reproduction> reproductions);
[[nodiscard]] std::string reproduction_json(std::span<const Reproduction> reproductions);
[[nodiscard]] Page reproduction_page(std::span<const Reproduction> reproductions);

}  // namespace sonde
