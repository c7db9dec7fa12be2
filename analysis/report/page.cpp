#include "sonde/analysis/report/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "sonde/analysis/report/blank_page.h"
#include "sonde/analysis/report/script_json.h"
#include "sonde/core/error.h"
#include "sonde/store/write_file.h"

namespace sonde {
namespace {

constexpr std::size_t most_unfolded_rows = 16;

/// Safe between tags, and in an attribute in double quotes.
std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>' || letter == '"') {
      html += fmt::format("&#{};", int{letter});
    } else {
      html += letter;
    }
  }
  return html;
}

std::string folded(std::string_view title, std::string_view html) {
  return fmt::format("<details><summary>{}</summary>{}</details>\n", escaped(title), html);
}

std::string html_of(const Paragraph& paragraph) {
  return fmt::format("<p>{}</p>\n", escaped(paragraph.text));
}

std::string html_of(const Listing& listing) {
  return folded(listing.title, fmt::format("<pre>{}</pre>", escaped(listing.text)));
}

std::string table_html(const TextTable& table, std::span<const std::string> figures = {}) {
  const std::vector<std::size_t> columns = table.used_columns();
  const auto cell_html = [&](std::string_view tag, std::size_t column, std::string_view html) {
    const bool left = table.headings()[column].align == TextTable::Align::left;
    return fmt::format("<{0}{1}>{2}</{0}>", tag, left ? " class=\"text\"" : "", html);
  };
  std::string html = "<div class=\"table\"><table><thead><tr>";
  for (const std::size_t column : columns) {
    html += cell_html("th", column, escaped(table.headings()[column].text));
  }
  html += "</tr></thead><tbody>\n";
  std::string_view group;
  for (std::size_t at = 0; at < table.rows().size(); ++at) {
    const TextTable::Row& row = table.rows()[at];
    if (row.group != group) {
      group = row.group;
      html += fmt::format("<tr><th colspan=\"{}\">{}</th></tr>\n", columns.size(), escaped(group));
    }
    html += "<tr>";
    for (const std::size_t column : columns) {
      std::string cell = escaped(row.cells[column]);
      if (column == 0 && at < figures.size() && !figures[at].empty()) {
        cell = fmt::format("<a href=\"#figure-{}\">{}</a>", escaped(figures[at]), cell);
      }
      html += cell_html("td", column, cell);
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string html_of(const FigureIndex& index) { return table_html(index.table, index.figures); }

std::string html_of(const TextTable& table) {
  const std::string html = table_html(table);
  const std::size_t rows = table.rows().size();
  return rows <= most_unfolded_rows ? html : folded(fmt::format("Table of {} rows", rows), html);
}

std::string html_of(const Figure& figure) {
  return fmt::format(
      "<figure id=\"figure-{0}\" data-name=\"{0}\" data-draw=\"{1}\">"
      "<script type=\"application/json\">{2}</script><figcaption>{3}</figcaption></figure>\n",
      escaped(figure.name), escaped(figure.draw), script_json(figure.data),
      escaped(figure.caption));
}

std::string body_html(const Page& page) {
  std::string contents;
  std::string sections;
  for (std::size_t index = 0; const Section& section : page.sections) {
    if (section.parts.empty()) {
      continue;
    }
    const std::string title = escaped(section.title);
    contents += fmt::format("<a href=\"#section-{}\">{}</a>\n", ++index, title);
    sections += fmt::format("<section id=\"section-{}\"><h2>{}</h2>\n", index, title);
    for (const Section::Part& part : section.parts) {
      sections += std::visit([](const auto& any) { return html_of(any); }, part);
    }
    sections += "</section>\n";
  }
  return fmt::format(
      "<script type=\"application/json\" id=\"planners\">{}</script>\n"
      "<header><h1>{}</h1><p class=\"lead\">{}</p><nav>{}</nav></header>\n{}",
      script_json(Value::List(page.planners.begin(), page.planners.end())), escaped(page.title),
      escaped(page.lead), contents, sections);
}

/// Every page starts with the same few lines, up to the one that names Sonde as its generator.
bool is_page(const std::filesystem::path& file) {
  const std::string_view opening = blank_page().substr(0, blank_page().find("<title>"));
  std::string start(opening.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == opening;
}

}  // namespace

std::string page_html(const Page& page) {
  std::string html(blank_page());
  html.insert(html.find("</main>"), body_html(page));
  html.insert(html.find("</title>"), escaped(page.title));
  return html;
}

void check_page_replaceable(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  if (fs::exists(file) && !(fs::is_regular_file(file) && (fs::is_empty(file) || is_page(file)))) {
    throw InputError({file},
                     "this is not a report of Sonde's, so it is never replaced. Name another file");
  }
}

void write_page(const Page& page, const std::filesystem::path& file) {
  check_page_replaceable(file);
  write_file(file, [&](std::ostream& out) { out << page_html(page); });
}

}  // namespace sonde
