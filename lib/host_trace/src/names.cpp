#include <algorithm>

#include "rings.hpp"

namespace aieutil::host_trace::detail {
namespace {

struct Name {
  std::uint8_t length;
  std::array<char, longest_name> text;
};

/// Number 0 is a site's "not yet", and the last is shared by all that came too late.
constexpr std::uint16_t shared_name = most_names + 1;
std::array<Name, shared_name> names;
constinit std::atomic<std::uint32_t> names_taken{0};

}  // namespace

// Two threads may both register a site. Each then has a number for the same text, which readers take as one name.
std::uint16_t register_name(Site& site, const char* name) noexcept {
  const auto number = static_cast<std::uint16_t>(std::min<std::uint32_t>(names_taken.fetch_add(1) + 1, shared_name));
  if (number != shared_name) {
    names[number].length =
        static_cast<std::uint8_t>(std::string_view(name).copy(names[number].text.data(), longest_name));
  }
  site.name.store(number, std::memory_order_release);
  return number;
}

std::string_view name_text(std::uint16_t name) {
  if (name == shared_name) return "(too many names)";
  return {names[name].text.data(), names[name].length};
}

}  // namespace aieutil::host_trace::detail
