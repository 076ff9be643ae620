// From what a source said about an error to what the tables know about it.
#include <algorithm>
#include <array>

#include "analysis/errors/error_row.hpp"
#include "base/text.hpp"

namespace aieutil::errors {
namespace {

/// The most memory-tile rows that any array has.
constexpr unsigned most_memory_rows = 2;

struct Respelling {
  std::string_view kernel;
  std::string_view ours;
};
constexpr std::array respellings{Respelling{"2_BIT", "2BIT"}, Respelling{"PACKET", "PKT"},
                                 Respelling{"INSTRUCTION_DECOMPRESSION", "INSTR_DECOMPRSN"}};

const EventInfo* find_kernel_name(const EventTable& events, std::string_view kernel_name) {
  std::string name = to_upper(kernel_name);
  std::ranges::replace(name, '-', '_');
  for (const Respelling& change : respellings) {
    const std::size_t at = name.find(change.kernel);
    if (at != std::string::npos) name.replace(at, change.kernel.size(), change.ours);
  }
  if (const EventInfo* event = events.find(name)) return event;
  // It keeps AIE-ML's name for this event on AIE2PS.
  if (name == "DECOMPRESSION_UNDERFLOW") return events.find("SPARSITY_OVERFLOW");
  // The kernel has one name where the tiles' manuals have two.
  if (name == "STREAM_SWITCH_PORT_PARITY_ERROR") return events.find("STREAM_SWITCH_PARITY_ERROR");
  return name == "STREAM_PKT_PARITY_ERROR" ? events.find("STREAM_PKT_ERROR") : nullptr;
}

bool could_be_generation(const ErrorRecord& record, const std::optional<Geometry>& geometry, Generation generation) {
  if (geometry) return generation == geometry->generation;
  return !record.platform || find_family(generation, *record.platform) != nullptr;
}

bool could_be_module(const ErrorRecord& record, const std::optional<Geometry>& geometry, Module module) {
  // The drivers call a memory tile's module "memory" too.
  const bool as_told =
      !record.module || record.module == module || (record.module == Module::memory && module == Module::memory_tile);
  const TileKind kind = tile_kind_of(module);
  const unsigned row = record.tile->row.value;
  if (geometry) return as_told && geometry->kind_of(*record.tile) == kind;
  return as_told && (row == 0) == (kind == TileKind::interface) &&
         (kind != TileKind::memory || row <= most_memory_rows);
}

/// What the tables make of a record. Of several readings only the likeliest count, and only where they agree.
class Reading {
 public:
  void offer(Module module, const EventInfo* event, int likelihood) {
    if (likelihood < likelihood_) return;
    const bool first = std::exchange(likelihood_, likelihood) < likelihood;
    const auto agree = [first](auto& held, auto offered) { held = first || held == offered ? offered : std::nullopt; };
    agree(module_, std::optional(module));
    agree(id_, event != nullptr ? std::optional(event->id) : std::nullopt);
    agree(name_, event != nullptr ? std::optional(event->name) : std::nullopt);
    agree(category_, event != nullptr ? event->category : std::nullopt);
  }

  void complete(ErrorRecord& record) const {
    if (module_) record.module = module_;
    if (!record.event) record.event = id_;
    if (name_) record.event_name = name_;
    if (!record.category) record.category = category_;
  }

 private:
  int likelihood_ = -1;
  std::optional<Module> module_;
  std::optional<EventId> id_;
  std::optional<std::string_view> name_;
  std::optional<ErrorCategory> category_;
};

void look_up_event(ErrorRecord& record, const std::optional<Geometry>& geometry) {
  Reading reading;
  for (const Generation generation : all_generations) {
    if (!could_be_generation(record, geometry, generation)) continue;
    for (const Module module : all_modules) {
      const EventTable& events = events_of(generation, module);
      if (events.all().empty() || !could_be_module(record, geometry, module)) continue;
      const EventInfo* event = nullptr;
      if (record.event) event = events.find(*record.event);
      if (!record.event && record.event_name) event = find_kernel_name(events, *record.event_name);
      // An error is likelier than another event, a fatal one likelier still, and one of the told category most.
      const bool is_error = event != nullptr && events.is_error(*event);
      const bool is_fatal = is_error && event->category;
      reading.offer(module, event, int{is_error} + int{is_fatal} + int{is_fatal && event->category == record.category});
    }
  }
  reading.complete(record);
}

}  // namespace

ErrorRow identify(ErrorRecord record, const Context& context) {
  for (auto* time : {&record.wall_time, &record.uptime, &record.burst_length}) *time = if_plausible(*time);
  if (record.local_date && !if_plausible(record.local_date->time)) record.local_date.reset();
  if (record.tile) look_up_event(record, context.geometry);
  ErrorRow row{.code = unclassified_error_code()};
  if (record.tile) row.name = context.name_at(*record.tile);
  if (record.tile || record.module) row.code = tile_error_code(record.module, record.category);
  if (record.code) row.code = decode_error_code(*record.code);
  row.record = std::move(record);
  return row;
}

}  // namespace aieutil::errors
