#include <fmt/core.h>

#include <map>
#include <tuple>

#include "base/text.hpp"
#include "plan/entries.hpp"
#include "plan/wording.hpp"

namespace aieutil::plan {
namespace {

struct LatencyEnds {
  const LatencyRequest* request = nullptr;
  const DesignPort* source = nullptr;
  const DesignPort* destination = nullptr;
};

/// Null after an error.
const DesignPort* one_port(const Place& place, const Phrase& written, Locator& locator, const Job& job) {
  const std::optional<Found> found = locator.find(place, written, TileKind::interface, Purpose::profile);
  if (!found) return nullptr;
  if (found->ports.size() == 1) return found->ports.front();
  job.diagnostics.error((place.item ? *place.item : written).at,
                        fmt::format("in {}: each end of a latency is one port, but this matches {}",
                                    quote(written.text), found->ports.empty() ? "none" : list_ports(found->ports)));
  return nullptr;
}

std::vector<LatencyEnds> find_ends(std::span<const LatencyRequest> requests, Locator& locator, const Job& job) {
  std::vector<LatencyEnds> pairs;
  for (const LatencyRequest& request : requests) {
    const LatencyEnds ends{.request = &request,
                           .source = one_port(request.source, request.written, locator, job),
                           .destination = one_port(request.destination, request.written, locator, job)};
    if (ends.source == nullptr || ends.destination == nullptr) continue;
    const std::string entry = quote(request.written.text);
    if (ends.source == ends.destination) {
      job.diagnostics.error(request.written.at, fmt::format("in {}: both ends are the same port", entry));
      continue;
    }
    if (ends.source->direction == Direction::output && ends.destination->direction == Direction::input) {
      job.diagnostics.warning(request.written.at,
                              fmt::format("{} runs from an output to an input; the source comes first", entry));
    }
    pairs.push_back(ends);
  }
  return pairs;
}

void displace(ProfilePlan& profile, std::span<const LatencyEnds> pairs, Diagnostics& diagnostics) {
  std::map<Tile, const LatencyRequest*> taken;
  for (const LatencyEnds& ends : pairs) {
    for (const DesignPort* port : {ends.source, ends.destination}) taken.emplace(port->tile, ends.request);
  }
  std::erase_if(profile.entries, [&](const PlanEntry& entry) {
    const auto latency = taken.find(entry.unit.tile);
    if (latency == taken.end()) return false;
    diagnostics.warning(entry.origin, fmt::format("{} gives way to the latency {} on {}", quote(entry.metric_set),
                                                  cite(latency->second->written), to_string(entry.unit.tile)));
    return true;
  });
}

}  // namespace

void add_latencies(ProfilePlan& profile, std::span<const LatencyRequest> requests, Locator& locator, const Job& job) {
  const std::vector<LatencyEnds> pairs = find_ends(requests, locator, job);
  displace(profile, pairs, job.diagnostics);
  const Generation generation = job.design.geometry.generation;
  const Recipe recipe =
      recipe_of(*find_metric_set(Purpose::profile, Module::interface, generation, latency_set), generation);
  // Pairs that wait for the same word at the same port share that end.
  std::map<std::tuple<const DesignPort*, std::uint32_t>, std::size_t> positions;
  for (const LatencyEnds& ends : pairs) {
    const Selector selector{
        .written = ends.request->written, .module = Module::interface, .place = ends.request->source};
    const Request request{.selector = &selector, .recipe = recipe};
    const auto entry_at = [&](const DesignPort* port) {
      const auto [known, is_new] = positions.try_emplace({port, ends.request->word}, profile.entries.size());
      if (is_new) {
        profile.entries.push_back(
            profile_entry({.request = &request, .unit = {port->tile, Module::interface}, .port = port}, job));
      }
      return known->second;
    };
    profile.latencies.push_back(
        {.source = entry_at(ends.source), .destination = entry_at(ends.destination), .word = ends.request->word});
  }
}

}  // namespace aieutil::plan
