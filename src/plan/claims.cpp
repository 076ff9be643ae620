#include "plan/claims.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "plan/wording.hpp"

namespace aieutil::plan {
namespace {

using Ports = std::vector<const DesignPort*>;
using Channels = std::vector<std::uint8_t>;

std::string either_of(const Channels& channels) {
  return channels.front() == channels.back() ? std::to_string(channels.front())
                                             : fmt::format("{} or {}", channels.front(), channels.back());
}

class Claimant {
 public:
  Claimant(const Request& request, const Found& found, const Job& job)
      : request_(request), selector_(*request.selector), recipe_(request.recipe), found_(found), job_(job) {}

  std::vector<Claim> claim() && {
    if (selector_.module == Module::interface) {
      claim_interface();
    } else {
      check_channel_count();
      selector_.module == Module::memory_tile ? claim_memory_tiles() : claim_core_tiles();
    }
    if (recipe_ && claims_.empty()) warn(fmt::format("matches nothing: {}", why_nothing()));
    if (recipe_ && found_.assumed) note_assumptions();
    return std::move(claims_);
  }

 private:
  void warn(std::string_view predicate) const {
    job_.diagnostics.warning(selector_.written.at, fmt::format("{} {}", quote(selector_.written.text), predicate));
  }
  void note(std::string_view predicate) const {
    job_.diagnostics.note(selector_.written.at, fmt::format("{} {}", quote(selector_.written.text), predicate));
  }

  Claim& add(Tile tile) {
    claims_.push_back({.request = &request_, .unit = {tile, selector_.module}});
    return claims_.back();
  }

  [[nodiscard]] unsigned positions() const { return recipe_ ? recipe_->positions() : 0; }

  void check_channel_count() const {
    if (!recipe_ || selector_.channels.size() <= positions()) return;
    if (positions() == 0) return warn("gives a channel, but its set has none to choose");
    if (selector_.channels[0] != selector_.channels[1]) note("watches only its first channel: the set takes one");
  }

  /// As in XRT: the defaults are 0 and 1, and a single channel serves for both.
  [[nodiscard]] Channels filled(Channels channels) const {
    if (channels.empty()) channels = {0, 1};
    channels.resize(positions(), channels.back());
    return channels;
  }

  void claim_core_tiles() {
    for (const Tile tile : found_.tiles) add(tile).channels = filled(selector_.channels);
    if (recipe_ && selector_.module == Module::core && !recipe_->watches_dma()) return;
    for (const Tile tile : found_.dma_tiles) {
      add(tile).channels = filled(selector_.channels);
      claims_.back().core_runs = false;
    }
  }

  /// The channels that buffers use in the recipe's direction, in order.
  [[nodiscard]] Channels channels_of(std::span<const DesignBuffer* const> buffers) const {
    Channels channels;
    for (const DesignBuffer* buffer : buffers) {
      for (const DmaChannel channel : buffer->channels) {
        const bool wanted =
            !recipe_->direction || channel.direction == dma_direction(Module::memory_tile, *recipe_->direction);
        if (wanted) add_once(channels, channel.number);
      }
    }
    std::ranges::sort(channels);
    return channels;
  }

  void claim_memory_tiles() {
    std::map<Tile, std::vector<const DesignBuffer*>> buffers;
    for (const DesignBuffer* buffer : found_.buffers) buffers[buffer->tile].push_back(buffer);
    for (const Tile tile : found_.tiles) {
      if (positions() == 0) {
        add(tile);
      } else {
        claim_channels(tile, buffers[tile]);
      }
    }
    if (!idle_channel_tiles_.empty()) {
      warn(fmt::format("watches a channel that no selected buffer uses on {}", list_tiles(idle_channel_tiles_)));
    }
    if (!busier_tiles_.empty()) {
      note(fmt::format("leaves channels in use unwatched on {}; choose one as in {}:1", list_tiles(busier_tiles_),
                       recipe_->name));
    }
  }

  /// XRT's default of channel 0 holds unless the selected buffers do not use it.
  void claim_channels(Tile tile, std::span<const DesignBuffer* const> buffers) {
    const Channels used = channels_of(buffers);
    Claim& claim = add(tile);
    const bool takes_own = selector_.channels.empty() && !used.empty() && (used.front() != 0 || used.size() > 1);
    claim.channels = filled(takes_own ? used : selector_.channels);
    for (const DesignBuffer* const& buffer : buffers) {
      if (contains(channels_of({&buffer, 1}), claim.channels.front())) claim.buffer = buffer;
    }
    if (!used.empty() && claim.buffer == nullptr) idle_channel_tiles_.push_back(tile);
    if (selector_.channels.empty() && used.size() > positions()) busier_tiles_.push_back(tile);
  }

  [[nodiscard]] bool needs_dma_port() const { return recipe_ && recipe_->events.empty(); }

  [[nodiscard]] bool admits(const DesignPort& port) const {
    if (recipe_ && recipe_->direction && port.direction != recipe_->direction) return false;
    if (recipe_ && !port.channel && (needs_dma_port() || needs_channel_number())) return false;
    if (selector_.place.item) return true;
    if (!selector_.channels.empty()) return contains(selector_.channels, channel_number(port));
    return !recipe_ || !found_.assumed || channel_number(port) < (job_.purpose == Purpose::trace ? 2 : 1);
  }

  [[nodiscard]] bool needs_channel_number() const {
    return std::ranges::any_of(recipe_->events,
                               [](const ListedEvent& each) { return each.needs == Needs::channel_number; });
  }

  void claim_interface() {
    if (!recipe_ || (positions() == 0 && !needs_dma_port())) claim_whole_interface_tiles();
    if (recipe_ && positions() == 0 && !needs_dma_port()) return;
    // A byte count takes both of a tile's counters, so there the directions compete.
    std::map<std::pair<Tile, Direction>, Ports> rivals;
    for (const DesignPort* port : found_.ports) {
      if (!admits(*port)) continue;
      const bool by_direction = job_.purpose == Purpose::profile && !selector_.bytes;
      rivals[{port->tile, by_direction ? port->direction : Direction::input}].push_back(port);
    }
    for (const auto& [where, ports] : rivals) claim_ports(ports);
  }

  /// For `off`, and for a list of events that watches no port.
  void claim_whole_interface_tiles() {
    if (!recipe_ && (selector_.place.item || !selector_.channels.empty())) return;
    check_channel_count();
    for (const Tile tile : found_.tiles) {
      if (!recipe_ || !recipe_->watches_dma() || job_.design.geometry.has_interface_dma(tile.column)) add(tile);
    }
  }

  /// A profile without a channel watches the last port in the compiler's list, as UG1076 says. A throughput is wanted
  /// of every port.
  void claim_ports(const Ports& ports) {
    const bool chosen = selector_.place.item || !selector_.channels.empty();
    const bool takes_all = chosen || (recipe_ && recipe_->name.ends_with("_throughputs"));
    if (recipe_ && job_.purpose == Purpose::profile && (!takes_all || selector_.bytes)) {
      add(ports.back()->tile).port = ports.back();
      claims_.back().passed_over.assign(ports.begin(), ports.end() - 1);
    } else {
      std::set<SwitchPort> streams;
      for (const DesignPort* port : ports) {
        if (streams.insert(port->stream).second) add(port->tile).port = port;
      }
    }
    const DesignPort& port = *ports.back();
    if (selector_.place.item && chosen && !selector_.channels.empty() &&
        !contains(selector_.channels, channel_number(port))) {
      warn(fmt::format("names a port on channel {}, so the channel given is ignored", channel_number(port)));
    }
  }

  [[nodiscard]] std::string why_nothing() const {
    const TileKind kind = tile_kind_of(selector_.module);
    if (!found_.ports.empty()) {
      const std::string direction = recipe_->direction ? fmt::format("{} ", name_of(*recipe_->direction)) : "";
      const bool filters = !selector_.channels.empty() && !selector_.place.item;
      return fmt::format("it needs {}{}{}, and there {} only {}", direction, needs_dma_port() ? "GMIO ports" : "ports",
                         filters ? " on channel " + either_of(selector_.channels) : "",
                         found_.ports.size() == 1 ? "is" : "are", list_ports(found_.ports));
    }
    if (!found_.dma_tiles.empty()) return "the design uses only the DMA there, not the core";
    if (found_.assumed) return "no port there leads anywhere";
    if (job_.design.lacks_tile_mapping &&
        (kind == TileKind::memory || (kind == TileKind::interface && job_.design.ports.empty()))) {
      return fmt::format("the design does not say which {} tiles it uses; select them by number", name_of(kind));
    }
    std::vector<Tile> used = tiles_of(job_.design);
    std::erase_if(used, [&](Tile tile) { return job_.design.geometry.kind_of(tile) != kind; });
    if (used.empty()) return fmt::format("the design uses no {} tile", name_of(kind));
    return fmt::format("the design's {} tiles are {}", name_of(kind), list_selector_tiles(used, job_.design));
  }

  void note_assumptions() const {
    const Scope scope = selector_.place.scope;
    if (scope == Scope::all_tiles || scope == Scope::all_graphs) {
      job_.diagnostics.note({},
                            fmt::format("without design metadata, 'all' is every tile of its kind in columns {} to {}",
                                        job_.design.partition.first.value,
                                        job_.design.partition.first.value + job_.design.partition.width - 1));
    }
    if (selector_.module == Module::interface && positions() != 0) {
      job_.diagnostics.note({},
                            "without a list of the design's ports, channels 0 and 1 are taken to be the DMA's where "
                            "a column reaches memory, and the default channel is 0");
    }
  }

  const Request& request_;
  const Selector& selector_;
  const std::optional<Recipe>& recipe_;
  const Found& found_;
  const Job& job_;
  std::vector<Claim> claims_;
  std::vector<Tile> idle_channel_tiles_;
  std::vector<Tile> busier_tiles_;
};

}  // namespace

std::vector<Claim> claims_of(const Request& request, const Found& found, const Job& job) {
  return Claimant(request, found, job).claim();
}

}  // namespace aieutil::plan
