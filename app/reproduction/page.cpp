#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "sonde/analysis/report/interval_chart.h"
#include "sonde/app/reproduction/reproduction.h"
#include "sonde/store/provenance.h"

namespace sonde {
namespace {

const char* meaning(DataStanding standing) {
  constexpr std::array meanings{
      "the data that the source used",
      "made again from the source's description, which leaves some of it open",
      "other data of the same kind, so the figures are not expected to match",
      "there is no result"};
  return meanings.at(static_cast<std::size_t>(standing));
}

/// By more than the facing sides of their intervals, added in quadrature (Newcombe's method).
bool exceeds(const Estimate& a, const Estimate& b) {
  // fmax() counts an unknown side as 0.
  return a.mean - b.mean > std::hypot(std::fmax(a.mean - a.low, 0), std::fmax(b.high - b.mean, 0));
}

/// A figure with no interval of its own, such as a fit's error, differs at least by rounding.
bool is_near(const Estimate& ours, const Estimate& published) {
  return std::isnan(ours.low) && std::abs(ours.mean / published.mean - 1) <= 0.02;
}

/// A sentence on how ours stand to the sources' own figures, or to the reference's, if to any.
std::string agreement(std::span<const Reproduction> reproductions, bool by_reference) {
  int agree = 0;
  int near = 0;
  int above = 0;
  int below = 0;
  for (const Reproduction& reproduction : reproductions) {
    if (reproduction.findings.by_reference != by_reference) {
      continue;
    }
    for (const Finding& row : reproduction.findings.rows) {
      const Estimate ours = with_normal_interval(row.ours);
      const Estimate published = with_normal_interval(row.published);
      if (exceeds(ours, published)) {
        ++(is_near(ours, published) ? near : above);
      } else if (exceeds(published, ours)) {
        ++(is_near(ours, published) ? near : below);
      } else if (!std::isnan(ours.mean - published.mean)) {
        ++agree;
      }
    }
  }
  if (agree + near + above + below == 0) {
    return "";
  }
  return fmt::format(
      "Of {} comparisons with {}, ours is within sampling error in {},{} higher in {} and lower in "
      "{}.",
      agree + near + above + below,
      by_reference ? "a reference implementation, where the source gives only curves"
                   : "published figures",
      agree, near == 0 ? "" : fmt::format(" within 2% in {} more,", near), above, below);
}

std::string lead(std::span<const Reproduction> reproductions) {
  const auto not_run = std::ranges::count(reproductions, DataStanding::absent, &Reproduction::data);
  std::vector<std::string> sentences{
      agreement(reproductions, false), agreement(reproductions, true),
      not_run == 0
          ? ""
          : fmt::format("{} of {} experiments have no result.", not_run, reproductions.size())};
  std::erase(sentences, "");
  return sentences.empty() ? "These experiments have no published figures to compare with ours."
                           : fmt::to_string(fmt::join(sentences, " "));
}

/// Whether an even scale would crowd the small values together.
bool spans_decades(const IntervalChart& chart) {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;
  for (const IntervalChart::Row& row : chart.panels.front().rows) {
    for (const Estimate& estimate : {row.estimate, row.reference}) {
      least = std::fmin(least, std::fmin(estimate.mean, estimate.low));
      most = std::fmax(most, estimate.mean);
    }
  }
  return least > 0 && most > 10 * least;
}

std::string comparison_caption(const IntervalChart& chart) {
  const bool bars = std::ranges::any_of(chart.panels.front().rows, [](const auto& row) {
    return row.estimate.high > row.estimate.low || row.reference.high > row.reference.low;
  });
  return fmt::format("The {}: ours filled, and the {} figure hollow beneath it.{}{}",
                     chart.axis_title, chart.key[1], bars ? " Bars are 95% intervals." : "",
                     chart.logarithmic ? " The scale is logarithmic." : "");
}

/// A figure for each quantity that was published, since their scales differ.
std::vector<Figure> comparisons(const Findings& findings) {
  std::vector<IntervalChart> charts;
  for (const Finding& row : findings.rows) {
    auto chart = std::ranges::find(charts, row.quantity, &IntervalChart::axis_title);
    if (chart == charts.end()) {
      chart =
          charts.insert(chart, {.axis_title = row.quantity,
                                .key = {"Sonde", findings.by_reference ? "reference" : "published"},
                                .panels = {{}}});
    }
    chart->panels.front().rows.push_back({row.method, row.method, with_normal_interval(row.ours),
                                          with_normal_interval(row.published)});
  }
  std::erase_if(charts, [](const IntervalChart& chart) {
    return std::ranges::all_of(chart.panels.front().rows, [](const IntervalChart::Row& row) {
      return std::isnan(row.reference.mean);
    });
  });
  std::vector<Figure> figures;
  figures.reserve(charts.size());
  for (IntervalChart& chart : charts) {
    chart.logarithmic = spans_decades(chart);
    figures.push_back(interval_figure(fmt::format("published-{}", figures.size() + 1), chart,
                                      comparison_caption(chart)));
  }
  return figures;
}

/// Adds what the figure repeats, and how it differs.
void name_exhibits(const ExhibitList& list, Figure& figure) {
  std::vector<std::string> labels;
  const ListedExhibit* last = nullptr;
  for (const ListedExhibit& row : list.rows) {
    if (row.figure == figure.name) {
      labels.push_back(row.exhibit.label);
      last = &row;
    }
  }
  if (last != nullptr) {
    figure.caption = fmt::format("Compare the {}: {}. {} {}", last->exhibit.source,
                                 fmt::join(labels, "; "), figure.caption, last->note);
  }
}

Section index_of(const Publication& source, const ExhibitList& list) {
  constexpr auto left = TextTable::Align::left;
  FigureIndex index{TextTable({{"Item", left}, {"Shows", left}, {"Status", left}, {"Note", left}})};
  for (const ListedExhibit& row : list.rows) {
    if (row.exhibit.source == source.name) {
      index.table.add({row.exhibit.label, row.exhibit.subject, row.status(), row.note});
      index.figures.push_back(row.figure);
    }
  }
  return {"The " + source.name,
          {Paragraph{source.title + "."}, index, Paragraph{source.illustrations}}};
}

Section section_of(const Reproduction& reproduction, const ExhibitList& list) {
  const Findings& findings = reproduction.findings;
  Section section{reproduction.name,
                  {Paragraph{fmt::format(
                      "Source: {}. Data: {}, that is, {}.{}", reproduction.source,
                      name(reproduction.data), meaning(reproduction.data),
                      findings.rows.empty() ? "" : " In the table, ± is one standard error.")}}};
  const auto add_figures = [&](std::vector<Figure> figures) {
    for (Figure& figure : figures) {
      figure.name = reproduction.name + "-" + figure.name;
      name_exhibits(list, figure);
      section.parts.emplace_back(std::move(figure));
    }
  };
  add_figures(comparisons(findings));
  if (!findings.rows.empty()) {
    section.parts.emplace_back(findings_table(findings));
  }
  section.parts.emplace_back(Paragraph{findings.note});
  add_figures(findings.figures);
  return section;
}

}  // namespace

Page reproduction_page(std::span<const Reproduction> reproductions) {
  Page page{.title = fmt::format("Sonde {} beside published results", sonde_version()),
            .lead = lead(reproductions)};
  const ExhibitList list(reproductions);
  if (list.whole) {
    page.lead.insert(0, list.tally() + " ");
    for (const Publication& source : publications()) {
      page.sections.push_back(index_of(source, list));
    }
  }
  for (const Reproduction& reproduction : reproductions) {
    page.sections.push_back(section_of(reproduction, list));
    for (const Finding& row : reproduction.findings.rows) {
      if (std::ranges::count(page.planners, row.method) == 0) {
        page.planners.push_back(row.method);
      }
    }
  }
  return page;
}

}  // namespace sonde
