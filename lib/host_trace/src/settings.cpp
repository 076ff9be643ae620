#include <aieutil/host_trace/file_format.hpp>
#include <bit>
#include <charconv>
#include <cstdlib>

#include "manners.hpp"
#include "session.hpp"

namespace aieutil::host_trace::detail {
namespace {

constexpr std::uint64_t least_file_bytes = 4096;
constexpr std::uint32_t least_buffer_events = 32;

/// Null if it is not set, or empty. A set-user-id program must not write where its caller says.
const char* variable(const char* name) {
  const char* const text = ::secure_getenv(name);
  return text != nullptr && *text != '\0' ? text : nullptr;
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  text.remove_prefix(hexadecimal ? 2 : 0);
  std::uint64_t number = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number, hexadecimal ? 16 : 10);
  return result.ec == std::errc{} && result.ptr == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

template <typename Number>
bool override_number(const char* name, Number& setting, unsigned shift = 0) {
  const char* const text = variable(name);
  if (text == nullptr) return true;
  const std::optional<std::uint64_t> number = parse_number(text);
  if (!number || *number > UINT32_MAX) {
    complain(std::string(name) + "='" + text + "' is not a number from 0 to 0xFFFFFFFF");
    return false;
  }
  setting = static_cast<Number>(*number << shift);
  return true;
}

bool override_wait(DeviceWait& setting) {
  const char* const text = variable("AIEUTIL_TRACE_DEVICE_WAIT");
  if (text == nullptr) return true;
  const std::string word = text;
  setting = word == "spin" ? DeviceWait::spin : DeviceWait::sleep;
  if (word == "spin" || word == "sleep") return true;
  complain("AIEUTIL_TRACE_DEVICE_WAIT='" + word + "' is neither 'sleep' nor 'spin'");
  return false;
}

bool require(bool holds, const char* setting, std::uint64_t found, const std::string& wanted) {
  if (!holds) complain(std::string(setting) + " is " + std::to_string(found) + "; it must be " + wanted);
  return holds;
}

bool is_valid(const Config& config) {
  const std::uint32_t slots = config.buffer_events;
  return require(config.level <= highest_level, "the level", config.level,
                 "at most " + std::to_string(highest_level)) &&
         require(config.flush_events != 0, "the flush interval", config.flush_events, "at least 1 event") &&
         require(config.max_file_bytes >= least_file_bytes, "the file size limit", config.max_file_bytes,
                 "at least " + std::to_string(least_file_bytes) + " bytes") &&
         require(std::has_single_bit(slots) && slots >= least_buffer_events && slots <= most_buffer_events,
                 "the number of events in a buffer", slots,
                 "a power of two from " + std::to_string(least_buffer_events) + " to " +
                     std::to_string(most_buffer_events));
}

}  // namespace

std::optional<Config> effective_config(Config config) {
  if (const char* const path = variable(file::path_variable)) config.path = path;
  const bool understood = override_number("AIEUTIL_TRACE_CHANNELS", config.channels) &&
                          override_number("AIEUTIL_TRACE_LEVEL", config.level) &&
                          override_number("AIEUTIL_TRACE_FLUSH_EVENTS", config.flush_events) &&
                          override_number("AIEUTIL_TRACE_FLUSH_MS", config.flush_ms) &&
                          override_number("AIEUTIL_TRACE_MAX_FILE_MB", config.max_file_bytes, 20) &&
                          override_number("AIEUTIL_TRACE_BUFFER_EVENTS", config.buffer_events) &&
                          override_wait(config.device_wait);
  return understood && is_valid(config) ? std::optional(std::move(config)) : std::nullopt;
}

}  // namespace aieutil::host_trace::detail
