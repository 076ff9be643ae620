#include "plan/ini/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plan/ini/assignments.hpp"
#include "plan/ini/ini_search.hpp"
#include "plan/ini/values.hpp"

namespace aieutil::settings {
namespace {

/// The values of one section. A key that is absent or wrong has none.
class SectionValues {
 public:
  /// Checks every value, including those that only XRT has a use for. A mistake is reported once, however often its
  /// key is read.
  SectionValues(const Assignments& assignments, Section section, Diagnostics& diagnostics)
      : assignments_(assignments), section_(section), diagnostics_(diagnostics) {
    for (const Assignment* each : assignments.in(section)) {
      const Key& key = *each->key;
      if (key.kind == ValueKind::flag) flag(key.name);
      if (key.kind == ValueKind::number) number(key.name);
      if (!key.unsupported.empty()) ignore(key.name, key.unsupported);
    }
  }

  [[nodiscard]] Location at(std::string_view name) const { return find(name) == nullptr ? Location{} : find(name)->at; }
  std::optional<bool> flag(std::string_view name) const {
    return find(name) == nullptr ? std::nullopt : read_flag(value(name), diagnostics_);
  }
  std::optional<std::uint32_t> number(std::string_view name) const {
    return find(name) == nullptr ? std::nullopt : read_number(value(name), *find(name)->key, diagnostics_);
  }
  /// Empty if there is none.
  [[nodiscard]] std::string choice(std::string_view name) const {
    return find(name) == nullptr ? "" : read_choice(value(name), *find(name)->key, diagnostics_).value_or("");
  }
  [[nodiscard]] std::optional<std::uint64_t> size(std::string_view name) const {
    return find(name) == nullptr ? std::nullopt : read_size(value(name), diagnostics_);
  }
  [[nodiscard]] std::optional<StartTime> time(std::string_view name) const {
    return find(name) == nullptr ? std::nullopt : read_time(value(name), diagnostics_);
  }
  [[nodiscard]] std::optional<Nanoseconds> interval(std::string_view name) const {
    const std::optional<std::uint32_t> count = number(name);
    if (count == 0U) diagnostics_.warning(at(name), fmt::format("{} is 0; the shortest interval, 1 us, is used", name));
    return count ? std::optional(microseconds(std::max(*count, 1U))) : std::nullopt;
  }

  /// The entries of all keys of two kinds.
  template <typename Request>
  [[nodiscard]] std::vector<Request> list(ValueKind one, ValueKind other,
                                          std::vector<Request> (*parse)(const Assignment&, Diagnostics&)) const {
    std::vector<Request> requests;
    for (const Assignment* each : assignments_.in(section_)) {
      if (each->key->kind != one && each->key->kind != other) continue;
      for (Request& request : parse(*each, diagnostics_)) requests.push_back(std::move(request));
    }
    return requests;
  }

  /// Warns if the key has a value.
  void ignore(std::string_view name, std::string_view reason) const {
    if (find(name) == nullptr || value(name).text.empty()) return;
    diagnostics_.warning(at(name), fmt::format("{} has no effect: {}", name, reason));
  }

 private:
  [[nodiscard]] const Assignment* find(std::string_view name) const { return assignments_.find(section_, name); }
  [[nodiscard]] const Phrase& value(std::string_view name) const { return find(name)->value.front(); }

  const Assignments& assignments_;
  Section section_;
  Diagnostics& diagnostics_;
};

/// The iteration to start at, if the start waits for one. The default of 1 is harmless with any start type.
std::optional<std::uint32_t> start_iteration_of(const SectionValues& values) {
  const std::uint32_t iteration = values.number("start_iteration").value_or(1);
  if (values.choice("start_type") == "iteration") return iteration == 0 ? std::nullopt : std::optional(iteration);
  if (iteration > 1) values.ignore("start_iteration", "start_type is not 'iteration'");
  return std::nullopt;
}

ProfileSettings profile_settings(const SectionValues& values, Location switched_on) {
  return {.at = std::move(switched_on),
          .selectors = values.list(ValueKind::tile_selectors, ValueKind::graph_selectors, parse_selectors),
          .latencies = values.list(ValueKind::latencies, ValueKind::latencies, parse_latencies),
          .watches = values.list(ValueKind::watchpoints, ValueKind::locks, parse_watches),
          .interval = values.interval("interval_us"),
          .start_iteration = start_iteration_of(values),
          .start_at = values.at("start_type")};
}

void read_trace_start(const SectionValues& values, TraceSettings& trace) {
  const std::string type = values.choice("start_type");
  const StartTime delay = values.time("start_time").value_or(StartTime{});
  trace.start_at = values.at("start_type");
  if (const std::optional<std::uint32_t> iteration = start_iteration_of(values)) {
    trace.start = TraceStart::iteration;
    trace.start_iteration = *iteration;
  }
  if (type == "kernel_event0") trace.start = TraceStart::kernel_event;
  if (type == "layer") values.ignore("start_type", "aieutil cannot count layers, so the trace starts at once");
  if (type.empty() || type == "time") {
    trace.start_time = delay;
    trace.start_at = values.at("start_time");
  } else if (delay.seconds || delay.cycles != Cycles{}) {
    values.ignore("start_time", "start_type is not 'time'");
  }
}

TraceSettings trace_settings(const SectionValues& values, Location switched_on) {
  TraceSettings trace{.at = std::move(switched_on),
                      .selectors = values.list(ValueKind::tile_selectors, ValueKind::graph_selectors, parse_selectors),
                      .stop_on_event1 = values.choice("end_type") == "event1",
                      .core_mode = enum_from_name<TraceMode>(values.choice("core_trace_mode")),
                      .buffer_bytes = values.size("buffer_size"),
                      .periodic_offload = values.flag("periodic_offload"),
                      .offload_interval = values.interval("buffer_offload_interval_us"),
                      .reuse_buffer = values.flag("reuse_buffer"),
                      .keep_alive = enum_from_name<KeepAlive>(values.choice("counter_scheme"))};
  read_trace_start(values, trace);
  return trace;
}

/// Decides which purposes are to be done.
class Switches {
 public:
  Switches(const Assignments& assignments, const SettingsRequest& request, const std::optional<std::string>& file,
           Diagnostics& diagnostics)
      : assignments_(assignments),
        debug_(assignments, Section::debug, diagnostics),
        word_(request.purpose),
        file_(file),
        diagnostics_(diagnostics) {}

  /// Where the purpose was switched on, if it was.
  [[nodiscard]] std::optional<Location> turned_on(Purpose purpose) const {
    const std::string_view key = switch_key(purpose);
    const Assignment* written = assignments_.find(Section::debug, key);
    const bool is_on = debug_.flag(key).value_or(false);
    const Assignment* overridden = first_in(purpose, [](const Assignment& each) { return from_command_line(each); });
    if (word_ && word_ != purpose) {
      if (overridden != nullptr) {
        diagnostics_.warning(overridden->at, fmt::format("{} is a {} setting, so it has no effect on a {}",
                                                         overridden->key->name, name_of(purpose), name_of(*word_)));
      }
      return std::nullopt;
    }
    if (is_on) return written->at;
    if (overridden != nullptr && (written == nullptr || !from_command_line(*written))) return overridden->at;
    Location at = written != nullptr ? written->at : Location{.file = file_.value_or("")};
    if (word_) {
      if (file_) diagnostics_.warning(at, fmt::format("XRT would do no {}, as {}", name_of(purpose), off_text(key)));
      return at;
    }
    if (const Assignment* list = first_in(purpose, [](const Assignment& each) { return each.key->is_list(); })) {
      diagnostics_.warning(list->at,
                           fmt::format("the {} settings are not used, as {}", name_of(purpose), off_text(key)));
    }
    return std::nullopt;
  }

 private:
  static bool from_command_line(const Assignment& assignment) { return assignment.origin == Origin::command_line; }
  static std::string off_text(std::string_view key) { return fmt::format("{} under [Debug] is not true", key); }

  const Assignment* first_in(Purpose purpose, bool (*wanted)(const Assignment&)) const {
    for (const Assignment* each : assignments_.in(section_of(purpose))) {
      if (wanted(*each)) return each;
    }
    return nullptr;
  }

  const Assignments& assignments_;
  SectionValues debug_;
  std::optional<Purpose> word_;
  std::optional<std::string> file_;
  Diagnostics& diagnostics_;
};

}  // namespace
}  // namespace aieutil::settings

namespace aieutil {

Settings read_settings(const SettingsRequest& request, Diagnostics& diagnostics) {
  const std::optional<std::string> path =
      request.ini ? request.ini : settings::find_ini(request.application, diagnostics);
  return read_settings(path ? open_source(*path, ini_limit) : nullptr, request, diagnostics);
}

Settings read_settings(const SharedSource& ini, const SettingsRequest& request, Diagnostics& diagnostics) {
  using namespace settings;
  Settings result;
  Assignments assignments(diagnostics);
  if (ini) {
    result.file = ini->name();
    assignments.add_file(read_ini(ini, diagnostics));
  }
  assignments.add_environment();
  for (const std::string& typed : request.overrides) assignments.add_override(typed, request.purpose);
  result.found = ini || !request.overrides.empty() || !assignments.empty();

  const Switches switches(assignments, request, result.file, diagnostics);
  if (const std::optional<Location> at = switches.turned_on(Purpose::profile)) {
    result.profile = profile_settings({assignments, Section::profile, diagnostics}, *at);
  }
  if (const std::optional<Location> at = switches.turned_on(Purpose::trace)) {
    result.trace = trace_settings({assignments, Section::trace, diagnostics}, *at);
  }
  return result;
}

}  // namespace aieutil
