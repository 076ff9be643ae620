#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arch/coordinates.hpp"
#include "model/choices.hpp"

namespace aieutil::settings {

enum class Section : std::uint8_t { debug, profile, trace };
constexpr auto enum_names(Section /*tag*/) {
  return std::to_array<std::string_view>({"Debug", "AIE_profile_settings", "AIE_trace_settings"});
}
inline constexpr std::array all_sections{Section::debug, Section::profile, Section::trace};

[[nodiscard]] constexpr Section section_of(Purpose purpose) {
  return purpose == Purpose::profile ? Section::profile : Section::trace;
}
/// For the two sections of settings.
[[nodiscard]] constexpr Purpose purpose_of(Section section) {
  return section == Section::trace ? Purpose::trace : Purpose::profile;
}
/// The key under [Debug] that turns a purpose on.
[[nodiscard]] constexpr std::string_view switch_key(Purpose purpose) {
  return purpose == Purpose::profile ? "aie_profile" : "aie_trace";
}

/// The kinds from `tile_selectors` on are lists.
enum class ValueKind : std::uint8_t {
  flag,
  number,
  choice,
  size,
  time,
  text,
  tile_selectors,
  graph_selectors,
  latencies,
  watchpoints,
  locks
};

struct Key {
  Section section = Section::debug;
  std::string_view name;
  ValueKind kind = ValueKind::flag;
  /// For a list, the module that it selects.
  Module module = Module::core;
  /// For a choice, its words with blanks between.
  std::string_view choices;
  /// Why a setting that XRT would act on is not carried out.
  std::string_view unsupported;

  [[nodiscard]] constexpr bool is_list() const { return kind >= ValueKind::tile_selectors; }
};

/// How an old key's value differs from that of today's.
enum class OldValue : std::uint8_t { same, milliseconds, kernel_event_if_true };

/// A name that earlier releases of XRT read.
struct OldKey {
  /// Where those releases read it.
  Section written_in = Section::debug;
  std::string_view name;
  Section section = Section::debug;
  std::string_view successor;
  OldValue value = OldValue::same;
  /// The last release that reads it, if that is known, and the first that reads its successor.
  std::string_view last_release;
  std::string_view successor_since;
};

[[nodiscard]] std::span<const Key> keys();
[[nodiscard]] std::span<const OldKey> old_keys();

/// By name in any case; null if the section has no such key.
[[nodiscard]] const Key* find_key(Section section, std::string_view name);
/// An old key is taken in the section where it was read and in that of its successor.
[[nodiscard]] const OldKey* find_old_key(Section section, std::string_view name);
[[nodiscard]] std::vector<std::string> key_names(Section section);
[[nodiscard]] std::vector<std::string> choices_of(const Key& key);
/// The sections that have a key of this name, old or new.
[[nodiscard]] std::vector<Section> sections_with(std::string_view name);
/// By its name in any case.
[[nodiscard]] std::optional<Section> find_section(std::string_view name);

/// A key as `--set` takes it, with or without `profile.`, `trace.` or a section's name before it.
struct PrefixedKey {
  std::string_view name;
  /// Those that it may belong to: none if it is unknown, two if nothing decides.
  std::vector<Section> sections;
};
[[nodiscard]] PrefixedKey split_prefix(std::string_view typed, std::optional<Purpose> purpose);

}  // namespace aieutil::settings
