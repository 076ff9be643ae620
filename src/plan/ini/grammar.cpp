#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "plan/ini/assignments.hpp"
#include "plan/ini/list_entry.hpp"
#include "plan/ini/values.hpp"

namespace aieutil::settings {
namespace {

/// A counter of 32 bits counts words of 4 bytes.
constexpr std::uint64_t most_counted_bytes = std::uint64_t{UINT32_MAX} * 4;
constexpr unsigned highest_lock = 63;

unsigned highest_channel(Module module) {
  if (module == Module::interface) return 7;
  return module == Module::memory_tile ? 5 : 1;
}

/// The same key with `graph` for `tile`, or the reverse.
std::string sibling_key(const Key& key) {
  return (key.kind == ValueKind::tile_selectors ? "graph" : "tile") + std::string(key.name.substr(key.name.find('_')));
}

std::optional<Place> take_tile_place(ListEntry& entry, bool is_old_key) {
  const bool set_comes_first = !entry.is_numeric() && (entry.remaining() == 1 || entry.is_numeric(1));
  if (set_comes_first && (!entry.is_all() || is_old_key)) {
    entry.xrt_would("skip", "write 'all:' before the set");
    return Place{};
  }
  if (!entry.is_all() && !entry.is_numeric()) {
    const std::string found = entry.take().text;
    return entry.fail(fmt::format("expected 'all' or a {}, found {}; graphs are named under {}",
                                  entry.key().module == Module::interface ? "column" : "tile", quote(found),
                                  sibling_key(entry.key())));
  }
  if (entry.is_all() && entry.is_all(1) && !entry.peek(2).empty() && !entry.is_numeric(2)) {
    entry.xrt_would("take the second 'all' for the set, and measure its default, in", "write 'all:' once");
    entry.take();
  }
  return entry.take_tiles(0);
}

std::optional<Place> take_graph_place(ListEntry& entry) {
  if (entry.is_numeric()) {
    entry.take();
    return entry.fail("expected a graph or 'all'; tiles are named under " + sibling_key(entry.key()));
  }
  if (entry.remaining() == 1 && equal_ignoring_case(entry.peek(), "off")) return Place{.scope = Scope::all_graphs};
  if (entry.remaining() == 1 || entry.peek().empty() || entry.peek(1).empty()) {
    return entry.fail("expected GRAPH:NAME:SET, where either name may be 'all'");
  }
  // AMD's own guide has `all:functions`.
  if (entry.remaining() == 2 && !entry.is_all(1)) {
    entry.xrt_would("take the set for a name, and skip", "write 'all:' before the set");
    const std::optional<Phrase> graph = entry.take_name();
    return Place{.scope = graph ? Scope::named_graph : Scope::all_graphs, .graph = graph};
  }
  return entry.take_names();
}

std::optional<std::uint64_t> take_byte_count(ListEntry& entry) {
  if (entry.remaining() == 0) return entry.fail(fmt::format("the count is missing; write {}:4096", byte_count_set));
  const std::string text = entry.take().text;
  const std::optional<std::uint64_t> bytes = parse_size(text);
  if (!bytes || *bytes == 0 || *bytes > most_counted_bytes) {
    return entry.fail("expected a count of bytes from 1 to below 16G, such as 4096 or 64K, found " + quote(text));
  }
  if (entry.key().kind == ValueKind::tile_selectors) {
    entry.xrt_would("skip", "move it to " + sibling_key(entry.key()));
  } else if (text.find_first_not_of("0123456789KMG") != std::string::npos) {
    entry.xrt_would("misread the count in", fmt::format("write {}", *bytes));
  }
  return bytes;
}

std::optional<std::vector<std::uint8_t>> take_channels(ListEntry& entry) {
  std::vector<std::uint8_t> channels;
  const unsigned highest = highest_channel(entry.key().module);
  while (entry.remaining() != 0) {
    const std::string text = entry.take().text;
    if (text.empty() && entry.remaining() == 0) break;
    const std::optional<std::uint64_t> channel = parse_unsigned(text);
    if (!channel || *channel > highest) {
      return entry.fail(fmt::format("expected a channel from 0 to {} after the set, found {}", highest, quote(text)));
    }
    if (channels.size() == 2) return entry.fail("a set takes at most two channels");
    channels.push_back(static_cast<std::uint8_t>(*channel));
  }
  return channels;
}

/// XRT's profiling implements channels for only some of the forms.
void check_channel_form(const ListEntry& entry, const Selector& selector) {
  const bool by_number = selector.place.scope == Scope::range || selector.place.scope == Scope::single_tile;
  if (entry.key().section != Section::profile || !by_number) return;
  if (selector.channels.size() == 2) {
    entry.xrt_would("skip or misread", "it takes two channels only after 'all'");
  } else if (selector.channels.size() == 1 && selector.module != Module::interface) {
    entry.xrt_would("lose the channel of", "it takes one only after 'all' or a graph");
  }
}

std::optional<Selector> parse_selector(ListEntry& entry, bool is_old_key) {
  const bool by_tile = entry.key().kind == ValueKind::tile_selectors;
  const std::optional<Place> place = by_tile ? take_tile_place(entry, is_old_key) : take_graph_place(entry);
  if (!place) return std::nullopt;
  if (entry.remaining() == 0) return entry.fail("the metric set is missing; 'aieutil list metrics' shows them");
  Selector selector{.written = entry.written(), .module = entry.key().module, .place = *place};
  Phrase set = entry.take();
  if (equal_ignoring_case(set.text, byte_count_set)) {
    selector.bytes = take_byte_count(entry);
    if (!selector.bytes) return std::nullopt;
  }
  if (!equal_ignoring_case(set.text, "off")) {
    if (!set.text.empty()) selector.set = std::move(set);
  } else if (set.text != "off") {
    entry.xrt_would("measure its default set for", "write 'off'");
  }
  std::optional<std::vector<std::uint8_t>> channels = take_channels(entry);
  if (!channels) return std::nullopt;
  selector.channels = std::move(*channels);
  check_channel_form(entry, selector);
  return selector;
}

std::optional<LatencyRequest> parse_latency(ListEntry& entry) {
  constexpr std::string_view form = "expected GRAPH:PORT:GRAPH:PORT, and perhaps the number of a word after it";
  LatencyRequest request{.written = entry.written()};
  for (Place* end : {&request.source, &request.destination}) {
    if (entry.peek().empty() || entry.peek(1).empty()) return entry.fail(form);
    *end = entry.take_names();
  }
  if (entry.remaining() > 1) return entry.fail(form);
  if (entry.peek().empty()) return request;
  const std::string text = entry.take().text;
  const std::optional<std::uint64_t> word = parse_unsigned(text);
  if (!word || *word > UINT32_MAX) return entry.fail("expected the number of a word, found " + quote(text));
  request.word = static_cast<std::uint32_t>(*word);
  return request;
}

/// `0x400`, `0x400@read` or `0x400@write`.
std::optional<Watchpoint> parse_watchpoint(std::string_view text) {
  const std::size_t mark = text.find('@');
  const std::optional<std::uint64_t> address = parse_unsigned(text.substr(0, mark));
  const std::string access = mark == std::string_view::npos ? "" : to_lower(text.substr(mark));
  if (!address || *address > UINT32_MAX || !(access.empty() || access == "@read" || access == "@write")) {
    return std::nullopt;
  }
  return Watchpoint{
      .byte_address = static_cast<std::uint32_t>(*address), .reads = access != "@write", .writes = access != "@read"};
}

/// `3` or `0-3`. False if it is neither.
bool add_locks(std::string_view text, std::vector<std::uint8_t>& locks) {
  const std::vector<std::string_view> ends = split(text, '-');
  const std::optional<std::uint64_t> first = parse_unsigned(ends.front());
  const std::optional<std::uint64_t> last = parse_unsigned(ends.back());
  if (ends.size() > 2 || !first || !last || *first > *last || *last > highest_lock) return false;
  for (auto lock = static_cast<std::uint8_t>(*first); lock <= static_cast<std::uint8_t>(*last); ++lock) {
    if (std::ranges::find(locks, lock) == locks.end()) locks.push_back(lock);
  }
  return true;
}

std::optional<WatchRequest> parse_watch(ListEntry& entry) {
  const bool wants_locks = entry.key().kind == ValueKind::locks;
  const std::string_view form = wants_locks ? "all:0,1,4-7" : "all:0x400,0x800@write";
  if (entry.remaining() == 1) return entry.fail(fmt::format("expected tiles and a list, such as '{}'", form));
  const std::optional<Place> place = entry.take_tiles(1);
  if (!place) return std::nullopt;
  WatchRequest request{.written = entry.written(), .module = entry.key().module, .place = *place};
  const std::string list = entry.take().text;
  if (entry.remaining() != 0) return entry.fail(fmt::format("expected commas between the items, as in '{}'", form));
  for (const std::string_view item : split(list, ',')) {
    if (wants_locks) {
      if (!add_locks(item, request.locks)) return entry.fail("expected a lock from 0 to 63, found " + quote(item));
    } else if (const std::optional<Watchpoint> watchpoint = parse_watchpoint(item)) {
      request.watchpoints.push_back(*watchpoint);
    } else {
      return entry.fail("expected an address, perhaps with @read or @write, found " + quote(item));
    }
  }
  return request;
}

template <typename Request, typename Parse>
std::vector<Request> parse_entries(const Assignment& assignment, Diagnostics& diagnostics, Parse parse) {
  std::vector<Request> requests;
  for (ListEntry& entry : entries_of(assignment, diagnostics)) {
    if (std::optional<Request> request = parse(entry)) requests.push_back(std::move(*request));
  }
  return requests;
}

}  // namespace

std::vector<Selector> parse_selectors(const Assignment& assignment, Diagnostics& diagnostics) {
  // The keys that were under [Debug] took a set alone, even one named `all`.
  const bool is_old_key = assignment.old_key != nullptr && assignment.old_key->written_in == Section::debug;
  return parse_entries<Selector>(assignment, diagnostics,
                                 [&](ListEntry& entry) { return parse_selector(entry, is_old_key); });
}

std::vector<LatencyRequest> parse_latencies(const Assignment& assignment, Diagnostics& diagnostics) {
  return parse_entries<LatencyRequest>(assignment, diagnostics, parse_latency);
}

std::vector<WatchRequest> parse_watches(const Assignment& assignment, Diagnostics& diagnostics) {
  return parse_entries<WatchRequest>(assignment, diagnostics, parse_watch);
}

}  // namespace aieutil::settings
