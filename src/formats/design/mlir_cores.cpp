#include "formats/design/mlir_cores.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.hpp"

namespace aieutil::design {
namespace {

/// A core has 16 KiB of program, so no real one comes near these.
constexpr std::size_t most_calls_in_a_core = 2048;
constexpr std::size_t most_loops_in_a_core = 2048;

std::string_view first_operand(const MlirOperation& operation) {
  const auto found = std::ranges::find_if(operation.tokens, [](const std::string& t) { return t.starts_with('%'); });
  return found == operation.tokens.end() ? std::string_view() : std::string_view(*found);
}

bool uses_lock(const MlirOperation& operation) {
  return operation.name == "aie.use_lock" || operation.name == "aie.uselock";
}
bool releases_lock(const MlirOperation& operation) { return uses_lock(operation) && operation.token(3) == "Release"; }

std::optional<std::uint8_t> channel_number(std::string_view token) {
  const std::optional<std::uint64_t> number = mlir_integer(token);
  return number && *number <= UINT8_MAX ? std::optional(static_cast<std::uint8_t>(*number)) : std::nullopt;
}

}  // namespace

std::optional<Tile> MlirValues::tile(std::string_view token) const {
  const auto found = tiles.find(std::string(token));
  return found == tiles.end() ? std::nullopt : found->second;
}

std::optional<Tile> MlirValues::tile_of(const MlirOperation& operation) const {
  const std::string_view operand = first_operand(operation);
  return operand.empty() ? std::nullopt : tile(operand);
}

std::optional<std::uint32_t> MlirValues::constant(std::string_view token) const {
  const auto found = constants.find(std::string(token));
  return found == constants.end() || found->second.size() != 1 ? std::nullopt : std::optional(found->second.front());
}

std::optional<std::uint64_t> CallReader::Loop::rounds() const {
  if (!from || !to || step.value_or(0) == 0 || *to < *from) return std::nullopt;
  return (std::uint64_t{*to} - *from + *step - 1) / *step;
}

void CallReader::open(Loop loop) {
  loop.first_call = calls_.size();
  loop.locks_before = locks_;
  open_.push_back(std::move(loop));
}

void CallReader::close() {
  Loop loop = std::move(open_.back());
  open_.pop_back();
  loop.end_call = calls_.size();
  if (loop.first_call != loop.end_call) {
    if (closed_.size() < most_loops_in_a_core) closed_.push_back(std::move(loop));
  } else if (loop.locks_before == locks_) {
    own_loop_rounds_ = std::max(own_loop_rounds_, loop.rounds().value_or(0));
  }
}

/// The label of the next block is among the tokens of the branch before it.
void CallReader::take_branch(const MlirOperation& operation, const MlirValues& values) {
  const std::string_view target = operation.token(1);
  if (!open_.empty() && open_.back().header == target) return close();
  if (std::ranges::count(operation.tokens, target) != 2) return;
  entered_ = Loop{.header = std::string(target), .from = values.constant(first_operand(operation))};
}

void CallReader::take(const MlirOperation& operation, const MlirValues& values) {
  while (!open_.empty() && open_.back().header.empty() && operation.depth <= open_.back().depth) close();
  std::optional<Loop> entered = std::exchange(entered_, std::nullopt);
  const std::string& name = operation.name;
  if (name == "func.call" && operation.token(0).starts_with('@')) {
    if (calls_.size() < most_calls_in_a_core) calls_.emplace_back(operation.token(0).substr(1));
  } else if (uses_lock(operation) || name.starts_with("aie.objectfifo.")) {
    ++locks_;
  } else if (name == "scf.for") {
    open({.depth = operation.depth,
          .from = values.constant(operation.token(2)),
          .to = values.constant(operation.token(4)),
          .step = values.constant(operation.token(6))});
  } else if (name == "cf.br") {
    take_branch(operation, values);
  } else if (name == "arith.cmpi" && entered && operation.token(0) == "slt") {
    entered->counter = operation.token(2);
    entered->to = values.constant(operation.token(4));
    open(std::move(*entered));
  } else if (name == "arith.addi" && !open_.empty() && open_.back().counter == operation.token(0)) {
    open_.back().step = values.constant(operation.token(2));
  }
}

void CallReader::finish(CoreDesign& core) const {
  for (const std::string& name : calls_) core.calls.push_back({.name = name, .weight = 1});
  for (const Loop& loop : closed_) {
    if (loop.end_call - loop.first_call == calls_.size()) continue;
    const std::optional<std::uint64_t> rounds = loop.rounds();
    for (std::size_t call = loop.first_call; call < loop.end_call; ++call) {
      std::optional<double>& weight = core.calls[call].weight;
      weight = weight && rounds ? std::optional(*weight * static_cast<double>(*rounds)) : std::nullopt;
    }
  }
  core.own_loop_rounds = own_loop_rounds_;
}

void CoreReader::take(const MlirOperation& operation, const MlirValues& values) {
  const std::string& name = operation.name;
  if (tile_ && operation.depth <= depth_) tile_.reset();
  if (tile_) return in_core_ ? take_in_core(operation, values) : take_in_dma(operation);
  if (name == "aie.core" || name == "aie.mem" || name == "aie.memtile_dma") {
    tile_ = values.tile_of(operation);
    in_core_ = name == "aie.core";
    depth_ = operation.depth;
    channel_.reset();
    if (tile_ && in_core_) cores_.try_emplace(*tile_);
  } else if (name == "aie.buffer" || name == "aie.lock") {
    if (const auto symbol = operation.attribute("sym_name")) symbols_[operation.result] = *symbol;
  } else if (name == "aie.objectfifo") {
    const std::vector<std::string_view> tiles = operation.marked('%');
    if (tiles.size() >= 2) fifos_[std::string(operation.token(0))] = {values.tile(tiles[0]), values.tile(tiles[1])};
  } else if (name == "aie.flow" || name.starts_with("aie.packet_")) {
    take_flow(operation, values);
  } else if (name == "aie.shim_dma_allocation") {
    take_host_channel(operation, values);
  }
}

/// It reads "@in(MM2S, 0, 2)", where the last is the column, or in newer files "@in_shim_alloc(%tile, MM2S, 0)".
void CoreReader::take_host_channel(const MlirOperation& operation, const MlirValues& values) {
  const bool names_tile = operation.token(2).starts_with('%');
  const std::optional<Tile> tile =
      names_tile ? values.tile_of(operation) : design_tile(mlir_integer(operation.token(6)).value_or(UINT8_MAX), 0);
  const std::optional<std::uint8_t> number = channel_number(operation.token(names_tile ? 6 : 4));
  const Direction direction = operation.token(names_tile ? 4 : 2) == "S2MM" ? Direction::input : Direction::output;
  if (!tile || !number) return;
  buffers_[{*tile, direction, *number}].insert(fifo_name(std::string(operation.token(0)), "_shim_alloc"));
}

void CoreReader::take_in_core(const MlirOperation& operation, const MlirValues& values) {
  Core& core = cores_.at(*tile_);
  core.calls.take(operation, values);
  if (releases_lock(operation)) {
    releasing_cores_[std::string(operation.token(1))].insert(*tile_);
  } else if (uses_lock(operation)) {
    core.acquired.emplace(operation.token(1));
  } else if (operation.name == "aie.objectfifo.acquire") {
    core.acquired.emplace(operation.token(0));
  }
}

void CoreReader::take_in_dma(const MlirOperation& operation) {
  if (operation.name == "aie.dma_start" || operation.name == "aie.dma") {
    const Direction direction = operation.token(1) == "S2MM" ? Direction::input : Direction::output;
    const std::optional<std::uint8_t> number = channel_number(operation.token(3));
    channel_ = number ? std::optional(Channel{*tile_, direction, *number}) : std::nullopt;
  } else if (channel_ && releases_lock(operation)) {
    releasing_channels_.try_emplace(std::string(operation.token(1)), *channel_);
  } else if (channel_ && operation.name == "aie.dma_bd") {
    buffers_[*channel_].emplace(first_operand(operation));
  }
}

/// An end reads "%tile, DMA : 0".
void CoreReader::take_flow(const MlirOperation& operation, const MlirValues& values) {
  const auto end_at = [&](std::size_t at, Direction direction) -> std::optional<Channel> {
    const std::optional<Tile> tile = values.tile(operation.token(at));
    const std::optional<std::uint8_t> number = channel_number(operation.token(at + 4));
    if (!tile || !number) return std::nullopt;
    return Channel{*tile, direction, operation.token(at + 2) == "DMA" ? *number : std::uint8_t{UINT8_MAX}};
  };
  const bool is_circuit = operation.name == "aie.flow";
  if (!is_circuit && operation.name != "aie.packet_dest") {
    packet_source_ = end_at(1, Direction::output);
    return;
  }
  const std::optional<Channel> from = is_circuit ? end_at(1, Direction::output) : packet_source_;
  const std::optional<Channel> to = end_at(is_circuit ? 7 : 1, Direction::input);
  if (!from || !to) return;
  peers_[*from].insert(to->tile);
  peers_[*to].insert(from->tile);
}

std::string CoreReader::name_of_value(const std::string& value) const {
  const auto found = symbols_.find(value);
  return found != symbols_.end() ? found->second : value.substr(std::min<std::size_t>(1, value.size()));
}

CoreLink CoreReader::link_of_lock(const std::string& lock, Tile tile) const {
  const std::string symbol = name_of_value(lock);
  const bool is_producers = symbol.find("_prod_lock") != std::string::npos;
  CoreLink link{.name = fifo_name(symbol, is_producers ? "_prod_lock" : "_cons_lock")};
  if (const auto released = releasing_channels_.find(lock); released != releasing_channels_.end()) {
    const Channel& channel = released->second;
    link.direction = channel.direction;
    if (channel.tile == tile) link.channel = channel.number;
    if (const auto buffers = buffers_.find(channel); buffers != buffers_.end()) {
      link.name = fifo_name(name_of_value(*buffers->second.begin()), "_buff_");
      link.buffers = static_cast<unsigned>(buffers->second.size());
    }
    const auto peers = peers_.find(channel);
    if (peers != peers_.end() && peers->second.size() == 1) link.peer = *peers->second.begin();
    return link;
  }
  if (link.name != symbol) link.direction = is_producers ? Direction::output : Direction::input;
  if (const auto cores = releasing_cores_.find(lock); cores != releasing_cores_.end()) {
    const auto other = std::ranges::find_if(cores->second, [&](Tile core) { return core != tile; });
    if (other != cores->second.end()) link.peer = *other;
  }
  return link;
}

CoreLink CoreReader::link_of_fifo(const std::string& symbol, Tile tile) const {
  CoreLink link{.name = symbol.substr(1)};
  const auto fifo = fifos_.find(symbol);
  if (fifo == fifos_.end()) return link;
  const bool produces = fifo->second.producer == tile;
  link.direction = produces ? Direction::output : Direction::input;
  if (const auto peer = produces ? fifo->second.first_consumer : fifo->second.producer) link.peer = *peer;
  return link;
}

std::vector<ChannelName> CoreReader::channel_names() const {
  std::vector<ChannelName> names;
  names.reserve(buffers_.size());
  for (const auto& [channel, buffers] : buffers_) {
    const DmaDirection direction = channel.direction == Direction::input ? DmaDirection::s2mm : DmaDirection::mm2s;
    names.push_back({.tile = channel.tile,
                     .channel = {direction, channel.number},
                     .name = fifo_name(name_of_value(*buffers.begin()), "_buff_")});
  }
  return names;
}

std::vector<CoreDesign> CoreReader::cores(const Geometry& geometry) const {
  return transformed(cores_, [&](const auto& core) { return core_at(core.first, geometry); });
}

CoreDesign CoreReader::core_at(Tile tile, const Geometry& geometry) const {
  const auto found = cores_.find(tile);
  CoreDesign core{.tile = tile, .function = fmt::format("core_{}_{}", tile.column.value, tile.row.value)};
  found->second.calls.finish(core);
  std::set<std::pair<std::string, std::optional<Direction>>> listed;
  std::map<std::optional<Direction>, std::size_t> links_by_direction;
  for (const std::string& acquired : found->second.acquired) {
    CoreLink link = acquired.starts_with('@') ? link_of_fifo(acquired, tile) : link_of_lock(acquired, tile);
    if (!listed.emplace(link.name, link.direction).second) continue;
    ++links_by_direction[link.direction];
    core.links.push_back(std::move(link));
  }
  // Object FIFOs get their channels when they are lowered, from 0 up. Those between cores may need none.
  for (CoreLink& link : core.links) {
    const bool needs_channel =
        fifos_.contains("@" + link.name) && link.peer && geometry.kind_of(*link.peer) != TileKind::core;
    if (needs_channel && !link.channel && links_by_direction[link.direction] == 1) link.channel = 0;
  }
  return core;
}

}  // namespace aieutil::design
