#include "sonde/app/manual.h"

#include <fmt/format.h>

#include <map>
#include <string_view>

#include "sonde/store/provenance.h"

namespace sonde {
namespace {

constexpr std::string_view manual_opening = R"(.nh
.ad l
.SH NAME
sonde \- plan where to measure next to settle a question, and compare planners
.SH SYNOPSIS
\fBsonde\fR \fICOMMAND\fR [\fIARGUMENTS\fR]
.br
\fBsonde\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBsonde \-\-version\fR | \fB\-\-manual\fR | \fB\-\-reference\fR
.SH DESCRIPTION
A study is a TOML file that names a scenario, a model, a query and some planners.
Sonde plays each planner on the same simulated worlds, and stores the results in HDF5.
.SH COMMANDS
)";

constexpr std::string_view manual_closing = R"(.SH EXIT STATUS
0 on success, 2 for bad input, and 1 for any other failure.
.SH EXAMPLES
.EX
sonde init fire\-roads
sonde run study.toml
sonde summary study.h5
sonde report study.h5
.EE
.SH SEE ALSO
The full manual starts at \fIshare/doc/sonde/docs/README.md\fR, under the folder that Sonde is installed in.
)";

/// Keeps roff from obeying the text, or from curling what a user must type.
std::string as_roff(std::string_view text) {
  static const std::map<char, std::string> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                   {'`', "\\(ga"}, {'^', "\\(ha"}, {'~', "\\(ti"},
                                                   {'"', "\\(dq"}, {'\n', " "}};
  std::string roff = "\\&";
  for (const char letter : text) {
    roff += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
  }
  return roff;
}

std::string manual_section(const Command& command) {
  std::string text = ".SS sonde " + as_roff(command.name);
  for (const std::string& operand : command.operands) {
    text += ' ' + as_roff(operand);
  }
  text += fmt::format("\n{}.\n", as_roff(command.help));
  for (const Flag& flag : command.flags) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", as_roff("--" + flag.name),
                        as_roff(flag.value), as_roff(flag.help));
  }
  return text;
}

}  // namespace

std::string manual_page(const Catalogue<Command>& commands) {
  std::string page = fmt::format(".TH SONDE 1 \"\" \"Sonde {}\" \"User Commands\"\n{}",
                                 sonde_version(), manual_opening);
  for (const Command& command : commands.all()) {
    page += manual_section(command);
  }
  return page.append(manual_closing);
}

}  // namespace sonde
