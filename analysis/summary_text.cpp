#include "sonde/analysis/summary_text.h"

#include <fmt/format.h>

#include "sonde/analysis/conclusion.h"
#include "sonde/analysis/markdown.h"
#include "sonde/analysis/risk_text.h"
#include "sonde/analysis/summary_tables.h"

namespace sonde {
namespace {

/// Paragraphs and tables, with a blank line between them.
class Document {
 public:
  enum class Style { text, markdown };

  explicit Document(Style style) : markdown_(style == Style::markdown) {}

  void add_heading(const std::string& text) { add(markdown_ ? "## " + markdown_text(text) : text); }
  void add_paragraph(const std::string& text) { add(markdown_ ? markdown_text(text) : text); }

  void add_table(const TextTable& table) {
    if (!table.empty()) {
      add(markdown_ ? table.markdown() : table.text());
    }
  }

  [[nodiscard]] std::string text() const { return fmt::to_string(fmt::join(parts_, "\n")); }

 private:
  void add(const std::string& part) { parts_.push_back(part.ends_with('\n') ? part : part + '\n'); }

  bool markdown_;
  std::vector<std::string> parts_;
};

std::string what_was_run(const FileSummary& file) {
  const Header& header = file.header;
  const std::uint64_t trials = file.finished_trials;
  const std::string count =
      file.complete()    ? fmt::format("{} trial{}", trials, trials == 1 ? "" : "s")
      : header.precision ? fmt::format("Unfinished: {} trials", trials)
                         : fmt::format("Unfinished: {} of {} trials", trials, header.own_trials());
  return fmt::format(
      "{}{}{}, seed {}{}{}{}", file.name, file.name.empty() ? "" : ": ", count, header.seed,
      header.shard ? fmt::format(". This is {} of a campaign of {} trials", header.shard->name(),
                                 header.planned_trials)
                   : "",
      header.precision
          ? fmt::format(", aiming for a precision of {:g}. Intervals allow for its repeated looks",
                        *header.precision)
          : "",
      file.unpaired.empty() ? "" : ". " + file.unpaired);
}

std::string ranking_note(const Aim& aim) {
  return fmt::format("Planners are ranked by {}.{}", aim.merit_name(),
                     aim.until ? " A mission that misses costs more than any that gets there."
                     : aim.sign() < 0 ? " Less is better."
                                      : "");
}

std::string error_note(const PlannerSummary& planner, const TrialError& first) {
  return fmt::format(
      "{}: {} of {} trials ended in an error. Counted with their score so far: {}. "
      "Left out for having no score: {}.\nThe first was trial {}: {}",
      planner.name, planner.errors, planner.trials, planner.errors - planner.unscored(),
      planner.unscored(), first.trial, first.cause);
}

void add_case(Document& document, const Summary& summary, std::size_t index) {
  const CaseSummary& one = summary.cases[index];
  const std::span<const PlannerSummary> planners = summary.planners_in(index);
  if (summary.cases.size() > 1 || !one.settings.empty()) {
    document.add_heading(fmt::format("Case {}: {}", index,
                                     one.settings.empty() ? one.aim.query_text() : one.label()));
  }
  if (!one.aim.ranks_by_mean_score()) {
    document.add_paragraph(ranking_note(one.aim));
  }
  document.add_table(planner_table(planners, one.aim));
  document.add_table(pair_table(summary.pairs_in(index), planners, summary.pairing()));
  document.add_table(gauge_table(planners, summary.pairs_in(index)));
  document.add_table(risk_table(planners));
  document.add_table(twin_table(planners));
  for (const std::string& note : risk_notes(planners)) {
    document.add_paragraph(note);
  }
  document.add_table(ending_table(planners));
  document.add_table(calibration_table(planners));
  if (const std::string note = left_out_note(planners); !note.empty()) {
    document.add_paragraph(note);
  }
  for (const PlannerSummary& planner : planners) {
    if (const std::optional<TrialError>& first = planner.first_error) {
      document.add_paragraph(error_note(planner, *first));
    }
  }
}

std::string written(const Summary& summary, Document::Style style) {
  Document document(style);
  for (const FileSummary& file : summary.files) {
    document.add_paragraph(what_was_run(file));
  }
  if (!summary.same_worlds()) {
    document.add_paragraph(mixed_levels_note(summary.levels()));
  }
  for (std::size_t index = 0; index < summary.cases.size(); ++index) {
    add_case(document, summary, index);
  }
  if (summary.pairs.size() > 1) {
    document.add_paragraph(fmt::format(
        "Differences are corrected for {} comparisons: their intervals all hold together, at 95%.",
        summary.pairs.size()));
  }
  for (const std::string& statement : risk_statements(summary)) {
    document.add_paragraph(statement);
  }
  document.add_paragraph(conclusion(summary));
  return document.text();
}

}  // namespace

std::string summary_text(const Summary& summary) { return written(summary, Document::Style::text); }

std::string summary_markdown(const Summary& summary) {
  return written(summary, Document::Style::markdown);
}

}  // namespace sonde
