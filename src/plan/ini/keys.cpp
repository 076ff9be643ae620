#include "plan/ini/keys.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::settings {
namespace {

constexpr Key list_key(Section section, std::string_view name, ValueKind kind, Module module) {
  return {.section = section, .name = name, .kind = kind, .module = module};
}

constexpr std::string_view json_instead = "XRT takes its selectors from this JSON, which aieutil does not read";

constexpr auto key_table = [] {
  using enum Section;
  using enum ValueKind;
  return std::to_array<Key>({
      {.section = debug, .name = "aie_profile"},
      {.section = debug, .name = "aie_trace"},
      {.section = debug, .name = "profile_settings", .kind = text, .unsupported = json_instead},
      {.section = debug, .name = "profiling_runtime_config", .kind = text, .unsupported = json_instead},

      list_key(profile, "tile_based_aie_metrics", tile_selectors, Module::core),
      list_key(profile, "graph_based_aie_metrics", graph_selectors, Module::core),
      list_key(profile, "tile_based_aie_memory_metrics", tile_selectors, Module::memory),
      list_key(profile, "graph_based_aie_memory_metrics", graph_selectors, Module::memory),
      list_key(profile, "tile_based_memory_tile_metrics", tile_selectors, Module::memory_tile),
      list_key(profile, "graph_based_memory_tile_metrics", graph_selectors, Module::memory_tile),
      list_key(profile, "tile_based_interface_tile_metrics", tile_selectors, Module::interface),
      list_key(profile, "graph_based_interface_tile_metrics", graph_selectors, Module::interface),
      list_key(profile, "interface_tile_latency", latencies, Module::interface),
      list_key(profile, "tile_based_aie_memory_watchpoints", watchpoints, Module::memory),
      list_key(profile, "tile_based_memory_tile_watchpoints", watchpoints, Module::memory_tile),
      list_key(profile, "tile_based_aie_memory_locks", locks, Module::memory),
      list_key(profile, "tile_based_memory_tile_locks", locks, Module::memory_tile),
      {.section = profile, .name = "interval_us", .kind = number},
      {.section = profile, .name = "start_type", .kind = choice, .choices = "time iteration"},
      {.section = profile, .name = "start_iteration", .kind = number},
      {.section = profile, .name = "config_one_partition"},
      {.section = profile,
       .name = "tile_based_microcontroller_metrics",
       .kind = text,
       .unsupported = "a microcontroller's own counters are not read; the interface tiles' uc_ sets count its events"},

      list_key(trace, "tile_based_aie_tile_metrics", tile_selectors, Module::core),
      list_key(trace, "graph_based_aie_tile_metrics", graph_selectors, Module::core),
      list_key(trace, "tile_based_memory_tile_metrics", tile_selectors, Module::memory_tile),
      list_key(trace, "graph_based_memory_tile_metrics", graph_selectors, Module::memory_tile),
      list_key(trace, "tile_based_interface_tile_metrics", tile_selectors, Module::interface),
      list_key(trace, "graph_based_interface_tile_metrics", graph_selectors, Module::interface),
      {.section = trace, .name = "start_type", .kind = choice, .choices = "time iteration kernel_event0 layer"},
      {.section = trace, .name = "start_time", .kind = ValueKind::time},
      {.section = trace, .name = "start_iteration", .kind = number},
      {.section = trace, .name = "start_layer", .kind = number},
      {.section = trace, .name = "end_type", .kind = choice, .choices = "disable_event event1"},
      {.section = trace, .name = "core_trace_mode", .kind = choice, .choices = "event_time event_pc"},
      {.section = trace, .name = "buffer_size", .kind = size},
      {.section = trace, .name = "periodic_offload"},
      {.section = trace, .name = "buffer_offload_interval_us", .kind = number},
      {.section = trace, .name = "reuse_buffer"},
      {.section = trace, .name = "counter_scheme", .kind = choice, .choices = "es1 es2"},
      {.section = trace, .name = "file_dump_interval_s", .kind = number},
      {.section = trace, .name = "enable_system_timeline"},
      {.section = trace, .name = "poll_timers_interval_us", .kind = number},
      {.section = trace, .name = "max_timer_samples", .kind = number},
      {.section = trace, .name = "trace_start_broadcast"},
      {.section = trace, .name = "config_one_partition"},
  });
}();

constexpr OldKey moved(std::string_view name, Section section, std::string_view successor,
                       OldValue value = OldValue::same) {
  return {.written_in = Section::debug,
          .name = name,
          .section = section,
          .successor = successor,
          .value = value,
          .last_release = value == OldValue::kernel_event_if_true ? "2022.1" : "2022.2",
          .successor_since = "2022.2"};
}
constexpr OldKey renamed(Section section, std::string_view name, std::string_view successor) {
  return {.written_in = section, .name = name, .section = section, .successor = successor, .successor_since = "2023.1"};
}

constexpr std::array old_key_table{
    moved("aie_profile_interval_us", Section::profile, "interval_us"),
    moved("aie_profile_core_metrics", Section::profile, "tile_based_aie_metrics"),
    moved("aie_profile_memory_metrics", Section::profile, "tile_based_aie_memory_metrics"),
    moved("aie_profile_interface_metrics", Section::profile, "tile_based_interface_tile_metrics"),
    moved("aie_trace_metrics", Section::trace, "tile_based_aie_tile_metrics"),
    moved("aie_trace_buffer_size", Section::trace, "buffer_size"),
    moved("aie_trace_start_time", Section::trace, "start_time"),
    moved("aie_trace_periodic_offload", Section::trace, "periodic_offload"),
    moved("aie_trace_buffer_offload_interval_ms", Section::trace, "buffer_offload_interval_us", OldValue::milliseconds),
    moved("aie_trace_file_dump_interval_s", Section::trace, "file_dump_interval_s"),
    moved("aie_trace_counter_scheme", Section::trace, "counter_scheme"),
    moved("aie_trace_user_control", Section::trace, "start_type", OldValue::kernel_event_if_true),
    renamed(Section::profile, "tile_based_mem_tile_metrics", "tile_based_memory_tile_metrics"),
    renamed(Section::profile, "graph_based_mem_tile_metrics", "graph_based_memory_tile_metrics"),
    renamed(Section::trace, "tile_based_mem_tile_metrics", "tile_based_memory_tile_metrics"),
    renamed(Section::trace, "graph_based_mem_tile_metrics", "graph_based_memory_tile_metrics"),
};

}  // namespace

std::span<const Key> keys() { return key_table; }

std::span<const OldKey> old_keys() { return old_key_table; }

const Key* find_key(Section section, std::string_view name) {
  const auto* found = std::ranges::find_if(
      key_table, [&](const Key& key) { return key.section == section && equal_ignoring_case(key.name, name); });
  return found == key_table.end() ? nullptr : found;
}

const OldKey* find_old_key(Section section, std::string_view name) {
  const auto* found = std::ranges::find_if(old_key_table, [&](const OldKey& key) {
    return (key.written_in == section || key.section == section) && equal_ignoring_case(key.name, name);
  });
  return found == old_key_table.end() ? nullptr : found;
}

std::vector<std::string> key_names(Section section) {
  std::vector<std::string> names;
  for (const Key& key : key_table) {
    if (key.section == section) names.emplace_back(key.name);
  }
  return names;
}

std::vector<std::string> choices_of(const Key& key) {
  const std::vector<std::string_view> words = split(key.kind == ValueKind::flag ? "true false" : key.choices, ' ');
  return {words.begin(), words.end()};
}

std::vector<Section> sections_with(std::string_view name) {
  std::vector<Section> sections;
  for (const Section section : all_sections) {
    const OldKey* old = find_old_key(section, name);
    if (find_key(section, name) != nullptr || (old != nullptr && old->section == section)) sections.push_back(section);
  }
  return sections;
}

std::optional<Section> find_section(std::string_view name) {
  for (const Section section : all_sections) {
    if (equal_ignoring_case(name_of(section), name)) return section;
  }
  return std::nullopt;
}

PrefixedKey split_prefix(std::string_view typed, std::optional<Purpose> purpose) {
  if (const std::size_t dot = typed.find('.'); dot != std::string_view::npos) {
    const std::optional<Purpose> word = enum_from_name<Purpose>(to_lower(typed.substr(0, dot)));
    const std::optional<Section> section = word ? section_of(*word) : find_section(typed.substr(0, dot));
    const std::string_view name = typed.substr(dot + 1);
    if (!section) return {.name = typed};
    if (find_key(*section, name) == nullptr && find_old_key(*section, name) == nullptr) return {.name = name};
    return {.name = name, .sections = {*section}};
  }
  std::vector<Section> sections = sections_with(typed);
  if (purpose && sections.size() > 1) sections = {section_of(*purpose)};
  return {.name = typed, .sections = sections};
}

}  // namespace aieutil::settings
