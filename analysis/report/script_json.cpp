#include "sonde/analysis/report/script_json.h"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace sonde {
namespace {

using Json = nlohmann::json;

struct ToJson {
  Json operator()(const auto& scalar) const { return scalar; }

  Json operator()(const Value::List& list) const {
    Json json = Json::array();
    for (const Value& item : list) {
      json.push_back(std::visit(*this, item.data));
    }
    return json;
  }

  Json operator()(const Value::Map& map) const {
    Json json = Json::object();
    for (const auto& [key, item] : map) {
      json[key] = std::visit(*this, item.data);
    }
    return json;
  }
};

}  // namespace

std::string script_json(const Value& value) {
  const Json json = std::visit(ToJson(), value.data);
  return boost::replace_all_copy(json.dump(-1, ' ', false, Json::error_handler_t::replace), "<",
                                 "\\u003c");
}

}  // namespace sonde
