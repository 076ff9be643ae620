#include "plan/entries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "arch/event_meaning.hpp"
#include "base/text.hpp"
#include "plan/wording.hpp"

namespace aieutil::plan {
namespace {

/// The ports or DMA channels that a metric set's events watch in one module.
struct Watched {
  /// Of an interface tile.
  std::vector<const DesignPort*> ports;
  std::vector<std::uint8_t> channels;
};

/// The design's name for what a DMA channel of a memory tile or an interface tile serves.
std::optional<std::string> user_of(const Design& design, Tile tile, DmaChannel channel) {
  for (const DesignPort& port : design.ports) {
    if (port.tile == tile && port.channel == channel) return port.name;
  }
  for (const DesignBuffer& buffer : design.buffers) {
    if (buffer.tile == tile && std::ranges::find(buffer.channels, channel) != buffer.channels.end()) return buffer.name;
  }
  return std::nullopt;
}

class EntryBuilder {
 public:
  EntryBuilder(const Claim& claim, Watched watched, const Job& job)
      : claim_(claim), recipe_(*claim.request->recipe), watched_(std::move(watched)), job_(job) {}

  [[nodiscard]] PlanEntry entry(Module module, std::span<const ListedEvent> events) const {
    const Selector& selector = *claim_.request->selector;
    const Place& place = selector.place;
    const bool one_port = watched_.ports.size() == 1;
    PlanEntry entry{
        .unit = {claim_.unit.tile, module},
        .name = name(),
        .metric_set = recipe_.name,
        .direction = one_port ? std::optional(watched_.ports.front()->direction) : recipe_.direction,
        .bytes = selector.bytes,
        .named = place.graph || place.item || place.scope == Scope::range || place.scope == Scope::single_tile,
        .origin = selector.written.at};
    add_events(entry, events);
    const auto has_dma = [](const DesignPort* port) { return port->channel.has_value(); };
    if (std::ranges::any_of(watched_.ports, has_dma)) add_events(entry, recipe_.dma_events);
    const auto takes_channel = [](const ListedEvent& each) { return each.needs != Needs::nothing; };
    if (module == Module::interface || std::ranges::any_of(events, takes_channel)) entry.channels = watched_.channels;
    return entry;
  }

 private:
  [[nodiscard]] std::string name() const {
    if (claim_.unit.module != Module::interface) {
      const bool one_buffer = claim_.buffer != nullptr && watched_.channels.size() == 1;
      return one_buffer ? claim_.buffer->name : name_at(job_.design, claim_.unit.tile);
    }
    std::vector<std::string> names;
    for (const DesignPort* port : watched_.ports) {
      if (!port->name.empty()) names.push_back(port->name);
    }
    return join(names, "+");
  }

  void add_events(PlanEntry& entry, std::span<const ListedEvent> events) const {
    for (const ListedEvent& listed : events) {
      if (const std::optional<std::size_t> position = position_of(listed))
        entry.events.push_back(bound(listed, *position));
    }
  }

  /// Nothing for an event that is left out because there is no port for it.
  [[nodiscard]] std::optional<std::size_t> position_of(const ListedEvent& listed) const {
    if (listed.needs == Needs::nothing) return 0;
    if (job_.purpose == Purpose::profile && claim_.port != nullptr) {
      // The entry has one port. `packets` counts an input's at position 0 and an output's at position 1.
      const bool other_direction =
          recipe_.name == "packets" && listed.position != static_cast<unsigned>(claim_.port->direction);
      return other_direction ? std::nullopt : std::optional<std::size_t>(0);
    }
    return listed.position < watched_.channels.size() ? std::optional<std::size_t>(listed.position) : std::nullopt;
  }

  [[nodiscard]] PlannedEvent bound(const ListedEvent& listed, std::size_t position) const {
    PlannedEvent event = listed.event;
    const Module module = claim_.unit.module;
    EventId& raised = event.edge ? event.edge->event : event.id;
    if (listed.needs == Needs::channel_number) {
      raised.value = static_cast<std::uint8_t>(raised.value + watched_.channels[position]);
    } else if (listed.needs == Needs::selection) {
      event.channel = DmaChannel{.direction = *listed.dma, .number = watched_.channels[position]};
      if (watched_.channels.size() > 1) event.label = user_of(job_.design, claim_.unit.tile, *event.channel);
    } else if (listed.needs == Needs::port && module == Module::interface) {
      const DesignPort& port = *watched_.ports[position];
      event.port = port.stream;
      if (watched_.ports.size() > 1 && !port.name.empty()) event.label = port.name;
    } else if (listed.needs == Needs::port) {
      event.port =
          port_of(job_.design.geometry.generation, tile_kind_of(module),
                  {.direction = dma_direction(module, *recipe_.direction), .number = watched_.channels[position]});
    } else if (listed.dma && module == Module::interface) {
      const EventMeaning meaning = meaning_of(events_of(job_.design.geometry.generation, module).name_of(raised));
      event.label =
          user_of(job_.design, claim_.unit.tile, {*listed.dma, static_cast<std::uint8_t>(meaning.index.value_or(0))});
    }
    return event;
  }

  const Claim& claim_;
  const Recipe& recipe_;
  Watched watched_;
  const Job& job_;
};

void warn_of_excess(const Claim& claim, std::string_view left_out, const Job& job) {
  const Phrase& written = claim.request->selector->written;
  job.diagnostics.warning(written.at, fmt::format("{} has no slots left for {}", quote(written.text), left_out));
}

/// Claims share a trace unit only if they have the same set, whose positions they then fill in turn.
Watched watched_by_trace(std::span<const Claim> claims, const Job& job) {
  const Claim& first = claims.front();
  const unsigned positions = first.request->recipe->positions();
  if (claims.size() == 1 && first.port == nullptr) return {.channels = first.channels};
  // A set without positions names both DMA channels itself.
  const std::size_t room = std::min<std::size_t>(claims.size(), positions == 0 ? 2 : positions);
  Watched watched;
  for (const Claim& claim : claims.first(room)) {
    if (claim.port != nullptr) watched.ports.push_back(claim.port);
    watched.channels.push_back(claim.port != nullptr ? channel_number(*claim.port) : claim.channels.front());
  }
  for (const Claim& claim : claims.subspan(room)) {
    if (claim.port == nullptr) {
      warn_of_excess(claim, "the buffer " + quote(claim.buffer->name), job);
    } else if (!claim.port->name.empty() || !claim.request->selector->channels.empty()) {
      warn_of_excess(claim, list_ports({&claim.port, 1}), job);
    }
  }
  return watched;
}

void add_trace_entries(std::vector<PlanEntry>& entries, std::span<const Claim> claims, const Job& job) {
  const Claim& claim = claims.front();
  const Recipe& recipe = *claim.request->recipe;
  const EntryBuilder builder(claim, watched_by_trace(claims, job), job);
  // A set's core events are calls and returns, of which a core that does not run has none.
  PlanEntry own = builder.entry(claim.unit.module, recipe.events);
  own.mode = recipe.mode;
  if (!own.events.empty() && (claim.core_runs || recipe.set == nullptr)) entries.push_back(std::move(own));
  if (!recipe.memory_events.empty()) entries.push_back(builder.entry(Module::memory, recipe.memory_events));
}

}  // namespace

PlanEntry profile_entry(const Claim& claim, const Job& job) {
  const Watched watched = claim.port == nullptr
                              ? Watched{.channels = claim.channels}
                              : Watched{.ports = {claim.port}, .channels = {channel_number(*claim.port)}};
  return EntryBuilder(claim, watched, job).entry(claim.unit.module, claim.request->recipe->events);
}

std::vector<PlanEntry> entries_of(const std::map<Unit, std::vector<Claim>>& held, const Job& job) {
  std::vector<PlanEntry> entries;
  for (const auto& [unit, claims] : held) {
    if (job.purpose == Purpose::trace) {
      add_trace_entries(entries, claims, job);
    } else {
      for (const Claim& claim : claims) entries.push_back(profile_entry(claim, job));
    }
  }
  std::ranges::stable_sort(entries, {}, [](const PlanEntry& entry) { return std::pair(entry.unit, entry.direction); });
  return entries;
}

}  // namespace aieutil::plan
