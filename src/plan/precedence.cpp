#include "plan/precedence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "plan/wording.hpp"

namespace aieutil::plan {
namespace {

const Selector& selector_of(const Claim& claim) { return *claim.request->selector; }

bool is_off(const Claim& claim) { return !claim.request->recipe; }

bool same_set(const Claim& left, const Claim& right) {
  if (is_off(left) || is_off(right)) return is_off(left) == is_off(right);
  return left.request->recipe->name == right.request->recipe->name &&
         selector_of(left).bytes == selector_of(right).bytes;
}

bool same_port(const Claim& left, const Claim& right) {
  if (left.port == nullptr || right.port == nullptr) return left.port == right.port;
  return left.port->stream == right.port->stream;
}

/// Whether two claims on a unit watch different things in it: two ports, or the channels of two named buffers.
bool lie_apart(const Claim& left, const Claim& right) {
  if (left.port != nullptr && right.port != nullptr) return !same_port(left, right);
  const auto names_buffer = [](const Claim& claim) { return claim.buffer != nullptr && selector_of(claim).place.item; };
  return names_buffer(left) && names_buffer(right) && left.buffer != right.buffer;
}

/// XRT measures a DMA channel with both modules of a tile: its port in the core, its stalls in the memory module.
bool takes_both_modules(const Claim& claim) {
  if (is_off(claim) || tile_kind_of(claim.unit.module) != TileKind::core) return false;
  return claim.request->recipe->name == "s2mm_throughputs" || claim.request->recipe->name == "mm2s_throughputs";
}

}  // namespace

Settlement::Settlement(std::span<const Selector> selectors, Locator& locator, const Job& job) : job_(job) {
  std::vector<const Selector*> ranked;
  for (const Selector& selector : selectors) ranked.push_back(&selector);
  std::ranges::stable_sort(ranked, {}, [](const Selector* selector) { return selector->place.scope; });
  for (const Selector* selector : ranked) add_selector(*selector, locator);
  report_losses();
  if (job.purpose == Purpose::profile) pair_dma_sets();
  for (auto& [unit, claims] : held_) std::erase_if(claims, is_off);
  std::erase_if(held_, [](const auto& unit_claims) { return unit_claims.second.empty(); });
  note_ports_passed_over();
}

void Settlement::add_selector(const Selector& selector, Locator& locator) {
  const Geometry& geometry = job_.design.geometry;
  const bool lacks_tiles = selector.module == Module::memory_tile && geometry.memory_rows == 0;
  Request request{.selector = &selector};
  if (selector.set) {
    request.recipe =
        find_recipe(selector, job_.purpose, lacks_tiles ? Generation::aie_ml : geometry.generation, job_.diagnostics);
  }
  if (lacks_tiles) {
    if (!request.recipe) return;
    job_.diagnostics.warning(
        selector.written.at,
        fmt::format("{} matches nothing: this array ({}) has no memory tiles; later generations have them",
                    quote(selector.written.text), name_of(geometry.generation)));
    return;
  }
  const std::optional<Found> found =
      locator.find(selector.place, selector.written, tile_kind_of(selector.module), job_.purpose);
  if (!found || (selector.set && !request.recipe)) return;
  for (Claim& claim : claims_of(requests_.emplace_back(std::move(request)), *found, job_)) add_claim(std::move(claim));
}

void Settlement::add_claim(Claim claim) {
  std::vector<Claim>& claims = held_[claim.unit];
  const auto is_rival = [&](const Claim& earlier) { return earlier.request != claim.request && clash(earlier, claim); };
  const bool at_interface = claim.unit.module == Module::interface;
  // XRT's one exception: in an interface profile, a tile_based `all` takes only what is still free.
  if (at_interface && job_.purpose == Purpose::profile && selector_of(claim).place.scope == Scope::all_tiles) {
    if (const auto first = std::ranges::find_if(claims, is_rival); first != claims.end())
      return record_loss(claim, *first);
  }
  for (const Claim& earlier : claims) {
    if (is_rival(earlier)) record_loss(earlier, claim);
  }
  std::erase_if(claims, is_rival);
  if (!at_interface || !is_off(claim)) claims.push_back(std::move(claim));
}

bool Settlement::clash(const Claim& earlier, const Claim& later) const {
  if (later.unit.module == Module::interface) {
    if (is_off(later)) return same_port(earlier, later);
    if (selector_of(earlier).bytes || selector_of(later).bytes) return true;
    const bool opposite =
        earlier.port != nullptr && later.port != nullptr && earlier.port->direction != later.port->direction;
    if (opposite && job_.purpose == Purpose::profile) return false;
  }
  // Counters can take turns, but a trace unit has one set of slots.
  const bool can_share = job_.purpose == Purpose::profile || same_set(earlier, later);
  return !(can_share && selector_of(earlier).place.scope == selector_of(later).place.scope &&
           lie_apart(earlier, later));
}

void Settlement::record_loss(const Claim& loser, const Claim& winner) {
  if (same_set(loser, winner) && same_port(loser, winner) && loser.channels == winner.channels) return;
  std::vector<Tile>& tiles = losses_[{&selector_of(loser), &selector_of(winner)}];
  if (tiles.empty() || tiles.back() != loser.unit.tile) tiles.push_back(loser.unit.tile);
}

void Settlement::report_losses() const {
  std::set<const Selector*> holders;
  for (const auto& [unit, claims] : held_) {
    for (const Claim& claim : claims) holders.insert(claim.request->selector);
  }
  for (const auto& [pair, tiles] : losses_) {
    const auto [loser, winner] = pair;
    std::string message =
        fmt::format("{} gives way to {} on {}", quote(loser->written.text), cite(winner->written), list_tiles(tiles));
    // A narrower selector that overrides a wider one is intended. Any other override is probably a mistake.
    const bool is_exception = loser->place.scope != winner->place.scope && holders.contains(loser);
    if (is_exception || !loser->set) {
      job_.diagnostics.note(loser->written.at, std::move(message));
    } else {
      job_.diagnostics.warning(loser->written.at, message + (holders.contains(loser) ? "" : ", so it has no effect"));
    }
  }
}

void Settlement::pair_dma_sets() {
  std::vector<Claim> paired;
  for (const auto& [unit, claims] : held_) {
    if (!claims.empty() && takes_both_modules(claims.front())) paired.push_back(claims.front());
  }
  for (const Claim& claim : paired) pair_with_other_module(claim);
}

void Settlement::pair_with_other_module(const Claim& claim) {
  const Selector& selector = selector_of(claim);
  const Unit other{claim.unit.tile, claim.unit.module == Module::core ? Module::memory : Module::core};
  const std::string& name = claim.request->recipe->name;
  std::vector<Claim>& claims = held_[other];
  if (claims.empty()) {
    const Generation generation = job_.design.geometry.generation;
    const Request& partner = requests_.emplace_back(
        Request{&selector, recipe_of(*find_metric_set(Purpose::profile, other.module, generation, name), generation)});
    claims.push_back(
        {.request = &partner, .unit = other, .channels = std::vector<std::uint8_t>(partner.recipe->positions())});
    job_.diagnostics.note(selector.written.at, fmt::format("as in XRT, {} also measures the {} module of its tiles",
                                                           name, name_of(other.module)));
  }
  Claim& held = claims.front();
  if (!same_set(held, claim) && !is_off(held)) {
    warn_about_xrt(selector_of(held).written,
                   fmt::format("{} is kept, but XRT would replace it with the set of {}",
                               quote(selector_of(held).written.text), cite(selector.written)),
                   job_.diagnostics);
  } else if (!held.channels.empty() && !selector.channels.empty() &&
             (&selector_of(held) == &selector || selector_of(held).channels.empty())) {
    held.channels.front() = selector.channels.front();
  }
}

void Settlement::note_ports_passed_over() const {
  std::map<const Selector*, std::vector<const DesignPort*>> unwatched;
  for (const auto& [unit, claims] : held_) {
    for (const Claim& claim : claims) {
      for (const DesignPort* port : claim.passed_over) {
        const auto watches = [&](const Claim& any) { return same_port(any, {.port = port}); };
        if (std::ranges::none_of(claims, watches)) unwatched[claim.request->selector].push_back(port);
      }
    }
  }
  for (const auto& [selector, ports] : unwatched) {
    job_.diagnostics.note(
        selector->written.at,
        fmt::format("{} watches the last port of each tile in the compiler's list, and not {}; give a "
                    "channel or name a port to choose",
                    quote(selector->written.text), list_ports(ports)));
  }
}

}  // namespace aieutil::plan
