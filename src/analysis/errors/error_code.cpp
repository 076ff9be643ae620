#include <fmt/core.h>

#include <array>
#include <span>
#include <string_view>

#include "analysis/errors/error_row.hpp"

namespace aieutil::errors {
namespace {

// XRT's enumerations count from 1, and each ends with its "unknown".
constexpr auto class_names =
    std::to_array<std::string_view>({"CLASS_SYSTEM", "CLASS_AIE", "CLASS_HARDWARE", "CLASS_UNKNOWN"});
constexpr auto module_names =
    std::to_array<std::string_view>({"MODULE_FIREWALL", "MODULE_CMC", "MODULE_AIE_CORE", "MODULE_AIE_MEMORY",
                                     "MODULE_AIE_SHIM", "MODULE_AIE_NOC", "MODULE_AIE_PL", "MODULE_UNKNOWN"});
constexpr auto severity_names = std::to_array<std::string_view>(
    {"SEVERITY_EMERGENCY", "SEVERITY_ALERT", "SEVERITY_CRITICAL", "SEVERITY_ERROR", "SEVERITY_WARNING",
     "SEVERITY_NOTICE", "SEVERITY_INFO", "SEVERITY_DEBUG", "SEVERITY_UNKNOWN"});
constexpr auto driver_names =
    std::to_array<std::string_view>({"DRIVER_XOCL", "DRIVER_XCLMGMT", "DRIVER_ZOCL", "DRIVER_AIE", "DRIVER_UNKNOWN"});
constexpr auto number_names = std::to_array<std::string_view>(
    {"FIREWALL_TRIP", "TEMP_HIGH", "AIE_SATURATION", "AIE_FP", "AIE_STREAM", "AIE_ACCESS", "AIE_BUS", "AIE_INSTRUCTION",
     "AIE_ECC", "AIE_LOCK", "AIE_DMA", "AIE_MEM_PARITY", "KDS_CU", "KDS_EXEC", "UNKNOWN"});

constexpr std::uint8_t value_of(std::span<const std::string_view> names, std::string_view name) {
  std::uint8_t value = 1;
  while (names[value - 1U] != name) ++value;
  return value;
}

constexpr ErrorCode unclassified{.number = number_names.size(),
                                 .driver = driver_names.size(),
                                 .severity = severity_names.size(),
                                 .module = module_names.size(),
                                 .error_class = class_names.size()};
constexpr ErrorCode in_a_tile{.number = value_of(number_names, "AIE_SATURATION"),
                              .driver = value_of(driver_names, "DRIVER_AIE"),
                              .severity = value_of(severity_names, "SEVERITY_CRITICAL"),
                              .module = unclassified.module,
                              .error_class = value_of(class_names, "CLASS_AIE")};
/// By `Module`.
constexpr std::array tile_modules{value_of(module_names, "MODULE_AIE_CORE"),
                                  value_of(module_names, "MODULE_AIE_MEMORY"),
                                  value_of(module_names, "MODULE_AIE_MEMORY"), value_of(module_names, "MODULE_AIE_PL")};

std::string name_of_value(std::span<const std::string_view> names, unsigned value) {
  return value >= 1 && value <= names.size() ? std::string(names[value - 1]) : fmt::format("UNKNOWN({})", value);
}

}  // namespace

ErrorCode decode_error_code(std::uint64_t code) {
  // As in XRT, the other bits of each byte are reserved.
  const auto nibble = [code](unsigned shift) { return static_cast<std::uint8_t>(code >> shift & 0xFU); };
  return {.number = static_cast<std::uint16_t>(code),
          .driver = nibble(16),
          .severity = nibble(24),
          .module = nibble(32),
          .error_class = nibble(40)};
}

ErrorCode tile_error_code(std::optional<Module> module, std::optional<ErrorCategory> category) {
  ErrorCode code = in_a_tile;
  if (module) code.module = tile_modules.at(static_cast<std::size_t>(*module));
  const bool known = category && *category != ErrorCategory::unknown;
  code.number =
      known ? static_cast<std::uint16_t>(code.number + static_cast<unsigned>(*category)) : unclassified.number;
  return code;
}

ErrorCode unclassified_error_code() { return unclassified; }

bool same_tile_error(ErrorCode stored, ErrorCode derived) {
  // zocl alone tells an interface tile's NoC side from its PL side.
  if (stored.module == value_of(module_names, "MODULE_AIE_NOC")) stored.module = tile_modules.back();
  return stored.error_class == in_a_tile.error_class && derived.error_class == in_a_tile.error_class &&
         stored.module == derived.module && stored.number == derived.number;
}

std::string class_name(ErrorCode code) { return name_of_value(class_names, code.error_class); }
std::string module_name(ErrorCode code) { return name_of_value(module_names, code.module); }
std::string severity_name(ErrorCode code) { return name_of_value(severity_names, code.severity); }
std::string driver_name(ErrorCode code) { return name_of_value(driver_names, code.driver); }
std::string number_name(ErrorCode code) { return name_of_value(number_names, code.number); }

}  // namespace aieutil::errors
