#include "sonde/sim/query/expression/compile.h"

#include <regex>

namespace sonde {

std::shared_ptr<const QueryFunction> compile_expression(std::string_view text,
                                                        const Vocabulary& vocabulary,
                                                        const Location& where) {
  static const std::regex call(R"re(\s*(\w+)\s*\(\s*["']?([^"]*?)["']?\s*\)\s*)re");
  constexpr std::size_t longest = 1000;
  std::cmatch parts;
  if (text.size() > longest || !std::regex_match(text.begin(), text.end(), parts, call)) {
    throw InputError(where, "a query is a call of one of the scenario's functions");
  }
  std::vector<std::string> names;
  for (const ScenarioFunction& function : vocabulary.functions) {
    if (function.signature.name == parts[1]) {
      return function.bind({.arguments = {parts[2]}, .known = vocabulary.known, .where = where});
    }
    names.push_back(function.signature.name);
  }
  throw InputError(where, unknown_name("function", parts[1].str(), names));
}

}  // namespace sonde
