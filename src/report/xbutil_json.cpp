#include "report/xbutil_json.hpp"

#define BOOST_BIND_GLOBAL_PLACEHOLDERS  // Boost 1.74 prints a notice without it.
#include <boost/property_tree/json_parser.hpp>
#include <sstream>

#include "base/text.hpp"

namespace aieutil {
namespace {

void fill_tree(boost::property_tree::ptree& tree, const Json& json) {
  const auto add_child = [&tree](const std::string& key, const Json& value) {
    fill_tree(tree.push_back({key, {}})->second, value);
  };
  if (const auto* members = std::get_if<Json::Object>(&json.value())) {
    for (const Json::Member& member : *members) add_child(printable(member.first), member.second);
  } else if (const auto* elements = std::get_if<Json::Array>(&json.value())) {
    for (const Json& element : *elements) add_child("", element);
  } else if (const auto* text = std::get_if<std::string>(&json.value())) {
    // This writer passes bytes that are no UTF-8 straight through.
    tree.data() = printable(*text);
  } else if (!json.is_null()) {
    tree.data() = dump_json(json);
  }
}

}  // namespace

std::string dump_as_xbutil(const Json& json) {
  boost::property_tree::ptree tree;
  fill_tree(tree, json);
  std::ostringstream text;
  boost::property_tree::write_json(text, tree);
  return text.str() + '\n';
}

}  // namespace aieutil
