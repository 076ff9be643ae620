#include "plan/ini/assignments.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "plan/ini/values.hpp"

namespace aieutil::settings {
namespace {

/// XRT's other AI Engine plugins have these keys under [Debug], and these sections, whose keys resemble ours.
constexpr auto other_plugin_keys = std::to_array<std::string_view>(
    {"aie_status", "aie_status_interval_us", "aie_debug", "aie_halt", "aie_pc", "aie_dtrace", "aie_trace_flush"});
constexpr auto other_plugin_sections = std::to_array<std::string_view>(
    {"aie_debug_settings", "aie_halt_settings", "aie_pc_settings", "aie_dtrace_settings", "ml_timeline_settings"});

/// Short names such as `buffer_size` could belong to another XRT plugin.
bool looks_like_ours(std::string_view key) {
  const std::string name = to_lower(key);
  return !contains(other_plugin_keys, name) && (name.starts_with("ai") || name.starts_with("tile_based") ||
                                                name.starts_with("graph_based") || name.starts_with("interface_tile"));
}

std::string bracketed(std::span<const Section> sections) {
  return join_each(sections, " or ", [](Section section) { return fmt::format("[{}]", name_of(section)); });
}

/// `near` holds the keys that could have been meant in its place.
std::string unknown_key_message(const std::string& key, std::span<const std::string> near) {
  if (const std::vector<Section> homes = sections_with(key); !homes.empty()) {
    const std::optional<std::string> close = nearest(key, near);
    return fmt::format("{} is ignored here: it belongs under {}{}", quote(key), bracketed(homes),
                       close ? fmt::format("; or did you mean {}?", quote(*close)) : "");
  }
  if (equal_ignoring_case(key, "verbosity")) return "'verbosity' is ignored here: it belongs under [Runtime]";
  const std::optional<std::string> close = nearest(key, near);
  return fmt::format("unknown key {} is ignored; {}", quote(key),
                     close ? fmt::format("did you mean {}?", quote(*close)) : "xrt.ini(5) lists the keys");
}

std::vector<std::string> all_key_names() { return names_of(keys()); }

/// The value in a form in which two spellings of one meaning are equal.
std::string meaning_of(const Assignment& assignment) {
  std::string text;
  for (const Phrase& phrase : assignment.value) text += to_lower(without_blanks(phrase.text));
  if (const auto flag = parse_flag(text); flag && assignment.key->kind == ValueKind::flag) return *flag ? "1" : "0";
  const std::optional<std::uint64_t> number = parse_size(text);
  return number ? std::to_string(*number) : text;
}

void convert_old_value(Assignment& assignment, Diagnostics& diagnostics) {
  Phrase& value = assignment.value.front();
  // XRT no longer reads the key at all, and the user has been warned of that.
  for (Phrase& phrase : assignment.value) phrase.read_by_xrt = false;
  if (assignment.old_key->value == OldValue::milliseconds && parse_unsigned(value.text)) value.text += "ms";
  if (assignment.old_key->value == OldValue::kernel_event_if_true) {
    value.text = read_flag(value, diagnostics).value_or(false) ? "kernel_event0" : "time";
  }
}

}  // namespace

void Assignments::add_file(std::span<const IniSection> sections) {
  for (const IniSection& written : sections) {
    const std::optional<Section> section = find_section(written.name.text);
    if (!section) {
      check_other_section(written);
      continue;
    }
    const auto is_ours = [](const IniSetting& setting) { return !sections_with(setting.key.text).empty(); };
    if (written.name.text != name_of(*section) && std::ranges::any_of(written.settings, is_ours)) {
      diagnostics_.warning(written.name.at, fmt::format("XRT would ignore [{}], as it minds case; write [{}]",
                                                        written.name.text, name_of(*section)));
    }
    for (const IniSetting& setting : written.settings) add_from_file(*section, setting);
  }
}

void Assignments::add_from_file(Section section, const IniSetting& setting) {
  const std::string& name = setting.key.text;
  if (find_key(section, name) != nullptr || find_old_key(section, name) != nullptr) {
    add(section, setting, Origin::file);
  } else if (section != Section::debug) {
    diagnostics_.warning(setting.key.at, unknown_key_message(name, key_names(section)));
  } else if (equal_ignoring_case(name, "aie_trace_flush")) {
    diagnostics_.note(setting.key.at, "'aie_trace_flush' has no effect: a trace is always flushed");
  } else if (looks_like_ours(name) || !sections_with(name).empty()) {
    std::vector<std::string> near = key_names(section);
    near.insert(near.end(), other_plugin_keys.begin(), other_plugin_keys.end());
    diagnostics_.warning(setting.key.at, unknown_key_message(name, near));
  }
}

void Assignments::check_other_section(const IniSection& section) {
  if (contains(other_plugin_sections, to_lower(section.name.text))) return;
  const auto names = enum_names(Section{});
  if (const auto close = nearest(section.name.text, std::vector<std::string>(names.begin(), names.end()))) {
    diagnostics_.warning(section.name.at, fmt::format("unknown section {} is ignored; did you mean [{}]?",
                                                      quote(section.name.text), *close));
    return;
  }
  for (const IniSetting& setting : section.settings) {
    if (looks_like_ours(setting.key.text) && !sections_with(setting.key.text).empty()) {
      diagnostics_.warning(setting.key.at, unknown_key_message(setting.key.text, {}));
    }
  }
}

void Assignments::add_environment() {
  for (const Key& key : keys()) {
    const std::string variable = fmt::format("{}.{}", name_of(key.section), key.name);
    const char* value = std::getenv(variable.c_str());
    if (value == nullptr) continue;
    const Location at{.file = "$" + variable};
    diagnostics_.note(at, fmt::format("the environment sets {} to {}", key.name, quote(value)));
    add(key.section, {.key = {std::string(key.name), at}, .value = {{std::string(trim(value)), at}}},
        Origin::environment);
  }
}

void Assignments::add_override(const std::string& typed, std::optional<Purpose> purpose) {
  const std::size_t equals = typed.find('=');
  const std::string_view written_key = trim(std::string_view(typed).substr(0, equals));
  if (equals == std::string::npos || written_key.empty()) {
    throw UsageError("--set takes KEY=VALUE, such as tile_based_aie_metrics=all:stalls; found {}", quote(typed));
  }
  const PrefixedKey key = split_prefix(written_key, purpose);
  if (key.sections.size() > 1) {
    throw UsageError("--set: both profile and trace have the key {0}; write profile.{1} or trace.{1}", quote(key.name),
                     key.name);
  }
  const Location at{.file = "--set"};
  if (key.sections.empty()) {
    diagnostics_.warning(
        at, unknown_key_message(std::string(key.name), purpose ? key_names(section_of(*purpose)) : all_key_names()));
    return;
  }
  const auto phrase = [&](std::string_view text) { return Phrase{std::string(text), at, /*read_by_xrt=*/false}; };
  add(key.sections.front(), {.key = phrase(key.name), .value = {phrase(trim(typed.substr(equals + 1)))}},
      Origin::command_line);
}

void Assignments::add(Section section, const IniSetting& setting, Origin origin) {
  const OldKey* old = find_old_key(section, setting.key.text);
  const Key* key = old != nullptr ? find_key(old->section, old->successor) : find_key(section, setting.key.text);
  Assignment added{.key = key, .old_key = old, .origin = origin, .at = setting.key.at};
  for (const Phrase& line : setting.value) added.value.push_back(bare_value(line, *key, diagnostics_));
  if (old != nullptr) {
    const std::string until = old->last_release.empty() ? "" : fmt::format(", read by XRT up to {}", old->last_release);
    diagnostics_.warning(added.at, fmt::format("'{}' is an old key{}; XRT {} and later read '{}' under [{}]", old->name,
                                               until, old->successor_since, key->name, name_of(key->section)));
    convert_old_value(added, diagnostics_);
  } else if (setting.key.text != key->name) {
    warn_about_xrt(setting.key,
                   fmt::format("XRT would ignore {}, as it minds case; write {}", quote(setting.key.text), key->name),
                   diagnostics_);
  }
  if (!key->is_list() && added.value.size() > 1) {
    diagnostics_.error(added.value[1].at, fmt::format("{} takes one value, not a list", key->name));
  }
  if (const auto held = assignments_.find(key); held != assignments_.end()) return settle(held->second, added);
  assignments_.emplace(key, std::move(added));
}

void Assignments::settle(Assignment& held, Assignment added) {
  if (added.origin != held.origin) {
    held = std::move(added);
  } else if (meaning_of(held) == meaning_of(added)) {
    return;
  } else if (held.old_key != added.old_key) {
    // A file may hold both, to serve old releases and new.
    if (added.old_key == nullptr) std::swap(held, added);
    diagnostics_.warning(added.at,
                         fmt::format("'{}' is ignored, because '{}' is set too", added.old_key->name, held.key->name));
  } else {
    diagnostics_.error(
        added.at,
        fmt::format("{} is given twice: as {}{} and here as {}; {}", held.key->name, quote(held.value.front().text),
                    held.at.line == 0 ? "" : fmt::format(" on line {}", held.at.line), quote(added.value.front().text),
                    held.key->is_list() ? "join the entries with ';'" : "keep one"));
  }
}

const Assignment* Assignments::find(Section section, std::string_view name) const {
  const auto found = assignments_.find(find_key(section, name));
  return found == assignments_.end() ? nullptr : &found->second;
}

std::vector<const Assignment*> Assignments::in(Section section) const {
  std::vector<const Assignment*> list;
  for (const auto& [key, assignment] : assignments_) {
    if (key->section == section) list.push_back(&assignment);
  }
  return list;
}

}  // namespace aieutil::settings
