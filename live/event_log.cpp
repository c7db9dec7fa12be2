#include "sonde/live/event_log.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "sonde/core/file.h"
#include "sonde/core/table.h"
#include "sonde/store/csv.h"

namespace sonde {
namespace {

class OpenFile {
 public:
  OpenFile(const std::filesystem::path& path, int flags)
      : path_(path), descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    check(descriptor_ >= 0);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor_); }

  void sync() const { check(fsync(descriptor_) == 0); }

  /// In one write, on a line of its own. What a full disk cuts off is taken back.
  void append_line(std::string line) const {
    const off_t size = lseek(descriptor_, 0, SEEK_END);
    char last = '\n';
    check(size == 0 || pread(descriptor_, &last, 1, size - 1) == 1);
    line = (last == '\n' || last == '\r' ? "" : "\n") + line + '\n';
    errno = ENOSPC;  // A short write sets none.
    if (write(descriptor_, line.data(), line.size()) != std::ssize(line)) {
      const int failure = errno;
      check(ftruncate(descriptor_, size) == 0);
      errno = failure;
      check(false);
    }
    sync();
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded) {
      throw std::system_error(errno, std::generic_category(), path_.string() + ": cannot write");
    }
  }

  std::filesystem::path path_;
  int descriptor_;
};

/// A new file's name lasts only once its folder is on the disk.
void sync_folder_of(const std::filesystem::path& file) {
  OpenFile(std::filesystem::canonical(file).parent_path(), O_RDONLY).sync();
}

std::string text_cell(std::string_view text) {
  std::string cell;
  append_csv_text(cell, text);
  return cell;
}

/// A file that is not split at commas may have either decimal mark, so it gets neither: 125e-1.
std::string number_cell(double number, char separator) {
  std::string text = fmt::to_string(number);
  const std::size_t mark = text.find('.');
  if (separator == ',' || mark == std::string::npos) {
    return text;
  }
  const std::size_t end = std::min(text.find('e'), text.size());
  const int power = end < text.size() ? std::stoi(text.substr(end + 1)) : 0;
  return fmt::format("{}e{}", text.substr(0, end).erase(mark, 1),
                     power - static_cast<int>(end - mark - 1));
}

/// With `header` in front of the table's header, and `blank` in front of each of its rows.
std::string widened_text(std::string_view text, const Table& table, std::string_view header,
                         std::string_view blank) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string wider(text.starts_with(byte_order_mark) ? byte_order_mark : "");
  text.remove_prefix(wider.size());
  for (std::size_t line = 1, row = 0; !text.empty(); ++line) {
    if (line == table.where_header().line) {
      wider += header;
    } else if (row < table.rows() && line == table.where(row).line) {
      wider += blank;
      ++row;
    }
    std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    end += text.substr(end).starts_with("\r\n") ? 2 : 1;
    wider += text.substr(0, end);
    text.remove_prefix(end);
  }
  return wider;
}

}  // namespace

EventLog::EventLog(const std::filesystem::path& file) : file_(file), staged_(file) {
  OpenFile(file_, O_WRONLY | O_CREAT).sync();
  sync_folder_of(file_);
}

void EventLog::resume(LogLayout layout, const LiveSetup& setup) {
  layout_ = std::move(layout);
  setup_ = &setup;
  wide_ = layout_.wide(setup.domain());
  if (!has(event_column) &&
      read_file(file_, most_table_megabytes).find('\0') != std::string::npos) {
    throw InputError({file_}, "events can be added only to a log in UTF-8; save it as that");
  }
}

bool EventLog::has(const std::string& column) const {
  return std::ranges::count(layout_.columns, column) > 0;
}

EventLog::Cells EventLog::cells_of(const LogRow& row) const {
  const Domain& domain = setup_->domain();
  const std::string site = !has("site") && has("id") ? "id" : "site";
  Cells cells{{event_column, row.event}, {"to", text_cell(row.to)}, {site, ""}, {"attribute", ""}};
  if (!wide_) {
    cells["value"] = "";
  }
  for (const auto& [column, label] : layout_.labels) {
    if (has(column)) {
      cells[column] = text_cell(label);
    }
  }
  if (!row.vehicle.empty()) {
    cells["vehicle"] = text_cell(row.vehicle);
  }
  for (const auto& [column, number] : {std::pair("time", row.time_s), {"risk", row.details.risk}}) {
    if (number) {
      cells[column] = number_cell(*number, layout_.separator);
    }
  }
  for (const LoggedReading& reading : row.readings) {
    const std::string& attribute = domain.attributes[index(*reading.name.attribute)];
    cells[site] = reading.name.site ? text_cell(domain.sites[index(*reading.name.site)]) : "";
    cells["attribute"] = text_cell(attribute);
    std::string& value = cells[wide_ ? attribute : "value"];
    if (reading.value) {
      const double* number = std::get_if<double>(&*reading.value);
      value = number != nullptr ? number_cell(*number, layout_.separator)
                                : text_cell(std::get<std::string>(*reading.value));
    }
  }
  return cells;
}

void EventLog::add_columns(const std::vector<std::string>& names) {
  std::string header;
  for (const std::string& name : names) {
    header += text_cell(name) + layout_.separator;
  }
  std::string text = read_file(file_, most_table_megabytes);
  if (layout_.columns.empty()) {
    header.back() = '\n';
    text = header;
  } else {
    text = widened_text(text, Table(text, file_.string(), layout_.written), header,
                        std::string(names.size(), layout_.separator));
  }
  if (!(std::ofstream(staged_.path(), std::ios::binary) << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), file_.string() + ": cannot write");
  }
  std::filesystem::permissions(staged_.path(), std::filesystem::status(file_).permissions());
  staged_.publish();
  sync_folder_of(file_);
  layout_.columns.insert(layout_.columns.begin(), names.begin(), names.end());
  layout_.written.insert(layout_.written.begin(), names.begin(), names.end());
}

void EventLog::append(const LogRow& row) {
  Cells cells = cells_of(row);
  std::vector<std::string> lacking;
  for (const char* column : {event_column, "to", "site"}) {
    if (cells.contains(column) && !has(column)) {
      lacking.emplace_back(column);
    }
  }
  for (const auto& [column, cell] : cells) {
    if (!has(column) && std::ranges::count(lacking, column) == 0) {
      lacking.push_back(column);
    }
  }
  if (!lacking.empty()) {
    add_columns(lacking);
  }
  std::string line;
  for (const std::string& column : layout_.columns) {
    line += cells[column] + layout_.separator;
  }
  line.pop_back();
  OpenFile(file_, O_RDWR | O_APPEND).append_line(line);
}

}  // namespace sonde
