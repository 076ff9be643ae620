#include "plan/ini/xrt_reader.hpp"

#include <boost/property_tree/ini_parser.hpp>
#include <sstream>

namespace aieutil::settings {
namespace {

template <typename Value>
std::optional<Value> translated(std::string_view text) {
  const auto value = boost::property_tree::ptree(std::string(text)).get_value_optional<Value>();
  return value ? std::optional(*value) : std::nullopt;
}

}  // namespace

std::optional<XrtRejection> xrt_rejection(const std::string& bytes) {
  std::istringstream stream(bytes);
  boost::property_tree::ptree tree;
  try {
    boost::property_tree::read_ini(stream, tree);
  } catch (const boost::property_tree::ini_parser_error& fault) {
    return XrtRejection{.line = static_cast<std::uint32_t>(fault.line()), .reason = fault.message()};
  }
  return std::nullopt;
}

std::optional<bool> xrt_flag(std::string_view value) { return translated<bool>(value); }

std::optional<std::uint32_t> xrt_number(std::string_view value) { return translated<std::uint32_t>(value); }

}  // namespace aieutil::settings
