// A runtime sequence as an instruction stream.

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "formats/lowering/scope.hpp"

namespace aieutil::lowering {
namespace {

class SequenceLowering {
 public:
  SequenceLowering(Scope scope, compiled::Builder& run) : scope_(std::move(scope)), run_(run) {}

  void add(const MlirOperation& operation, Operations inside) {
    const std::string_view name = operation.name;
    run_.number_as(static_cast<std::uint32_t>(operation.line));
    scope_.note_constant(operation);
    if (name == "aiex.npu.dma_memcpy_nd") return add_copy(operation);
    if (name == "aiex.npu.dma_wait") return wait_for(host_channel(operation, operation.attribute("symbol")));
    if (name == "aiex.npu.sync") return add_sync(operation);
    if (name == "aiex.npu.write32" || name == "aiex.npu.maskwrite32") return add_write(operation);
    if (name == "aiex.npu.writebd") return add_descriptor(operation);
    if (name == "aiex.npu.address_patch") return add_patch(operation);
    if (name.starts_with("aiex.dma_configure_task")) return configure(operation, inside);
    if (name == "aiex.dma_start_task" || name == "aiex.dma_await_task" || name == "aiex.dma_free_task")
      return use_task(operation);
    // The cores that are lowered read no memory.
    const bool writes_memory = name.ends_with(".rtp_write") || operation.attribute("buffer");
    if (!inside.empty() || (name.starts_with("aie") && name != "aie.end" && !writes_memory))
      throw Omission(operation, printable(name) + ", which is not followed");
  }

 private:
  struct Task {
    TileChannel on;
    std::vector<unsigned> descriptors;
    unsigned repeat = 0;
    bool token = false;
  };

  [[nodiscard]] TileChannel host_channel(const MlirOperation& operation, std::optional<std::string_view> symbol) const {
    return look_up(scope_.host_channels, operation, symbol.value_or(""));
  }

  [[nodiscard]] Tile tile_of(const MlirOperation& operation) const {
    return scope_.tile(operation, scope_.attribute(operation, "column"), scope_.attribute(operation, "row"));
  }

  [[nodiscard]] unsigned descriptor_id(const MlirOperation& operation, std::string_view key, Tile tile) const {
    return scope_.attribute(operation, key, {}, scope_.dma(tile).descriptors - 1U);
  }

  /// Recent compilers give as operands what older ones give as attributes.
  [[nodiscard]] std::uint32_t argument(const MlirOperation& operation, std::string_view key, std::size_t place) const {
    const std::vector<std::string_view> operands = operation.marked('%');
    if (operation.attribute(key) || place >= operands.size()) return scope_.attribute(operation, key);
    return static_cast<std::uint32_t>(scope_.number(operation, operands[place]));
  }

  [[nodiscard]] std::pair<Tile, Offset> place_of(const MlirOperation& operation, std::string_view key) const {
    const auto [column, row, offset] = scope_.geometry.split_address(argument(operation, key, 0) & ~3U);
    return {operation.attribute("column") ? tile_of(operation) : scope_.tile(operation, column, row), offset};
  }

  void wait_for(TileChannel on) { run_.add(compiled::TokenWait{.tile = on.tile, .channel = on.channel}); }

  /// (%buffer[offsets][sizes][strides]). The first of the four sizes counts repeats.
  void add_copy(const MlirOperation& operation) {
    const TileChannel on = host_channel(operation, operation.attribute("metadata"));
    const auto first_list_end = std::ranges::find(operation.tokens, "]") - operation.tokens.begin();
    const auto size = [&](std::size_t n) {
      constexpr std::uint64_t most = 1U << 30;
      const std::uint64_t value =
          scope_.number(operation, operation.token(static_cast<std::size_t>(first_list_end) + 2 + 2 * n));
      if (value == 0 || value > (n == 0 ? 256 : n == 1 ? 1024 : most)) throw Omission(operation, "a size out of range");
      return value;
    };
    const std::uint64_t words =
        bytes_of(operation, size(1) * std::min<std::uint64_t>(size(2) * size(3), 1ULL << 41)) / 4;
    if (words > UINT32_MAX) throw Omission(operation, "a size out of range");
    const unsigned id = descriptor_id(operation, "id", on.tile);
    run_.set_descriptor(on.tile, id, {.words = static_cast<std::uint32_t>(words)});
    run_.patch(on.tile, id, 0);
    run_.start(on.tile, on.channel, id, static_cast<unsigned>(size(0) - 1),
               on.channel.direction == DmaDirection::s2mm || operation.attribute("issue_token") == "true");
  }

  void add_sync(const MlirOperation& operation) {
    const Tile tile = tile_of(operation);
    const auto count = [&](std::string_view key, unsigned most) {
      return static_cast<std::uint8_t>(scope_.attribute(operation, key, 1, most));
    };
    const std::string_view direction = scope_.attribute(operation, "direction") == 1 ? "mm2s" : "s2mm";
    run_.add(compiled::TokenWait{
        .tile = tile,
        .channel = scope_.channel(operation, tile, direction, operation.attribute("channel").value_or("")),
        .columns = count("column_num", scope_.geometry.columns - tile.column.value),
        .rows = count("row_num", scope_.geometry.rows - tile.row.value)});
  }

  void add_write(const MlirOperation& operation) {
    if (operation.attribute("buffer")) return;
    const auto [tile, offset] = place_of(operation, "address");
    run_.write(tile, offset, {argument(operation, "value", 1)},
               operation.name.ends_with("maskwrite32") ? argument(operation, "mask", 2) : UINT32_MAX);
  }

  void add_patch(const MlirOperation& operation) {
    const auto [tile, offset] = place_of(operation, "addr");
    run_.add(
        compiled::AddressPatch{.tile = tile, .offset = offset, .argument = scope_.attribute(operation, "arg_idx")});
  }

  void add_descriptor(const MlirOperation& operation) {
    const Tile tile = tile_of(operation);
    if (tile.row.value != 0 || scope_.attribute(operation, "lock_acq_enable", 0) != 0 ||
        scope_.attribute(operation, "lock_rel_val", 0) != 0)
      throw Omission(operation, "a descriptor that is written by hand and is no plain host transfer");
    Descriptor descriptor{.words = scope_.attribute(operation, "buffer_length")};
    if (scope_.attribute(operation, "use_next_bd", 0) != 0)
      descriptor.next = static_cast<std::uint8_t>(descriptor_id(operation, "next_bd", tile));
    run_.set_descriptor(tile, descriptor_id(operation, "bd_id", tile), descriptor);
  }

  /// As the compiler does: the lowest that no task holds.
  unsigned take_descriptor(const MlirOperation& operation, Tile tile) {
    std::set<unsigned>& held = held_[tile];
    unsigned id = 0;
    while (held.contains(id)) ++id;
    if (operation.attribute("bd_id")) id = descriptor_id(operation, "bd_id", tile);
    if (id >= scope_.dma(tile).descriptors) throw Omission(operation, "more descriptors in use than its tile has");
    held.insert(id);
    return id;
  }

  void configure(const MlirOperation& operation, Operations inside) {
    Task task;
    if (operation.name.ends_with("_for")) {
      task.on = host_channel(operation, operation.token(0));
    } else {
      task.on.tile = look_up(scope_.tiles, operation, operation.token(1));
      task.on.channel = scope_.channel(operation, task.on.tile, operation.token(3), operation.token(5));
    }
    const Tile tile = task.on.tile;
    std::vector<ListedDescriptor> chain = descriptors_in(inside, tile, scope_);
    if (tile.row.value != 0 || chain.empty() || inside.back().name != "aie.end")
      throw Omission(operation, "a task that is no plain host transfer");
    // The task's attributes follow its region.
    task.repeat = scope_.attribute(inside.back(), "repeat_count", 0, 255);
    task.token = inside.back().attribute("issue_token") == "true";
    for (const ListedDescriptor& one : chain) task.descriptors.push_back(take_descriptor(*one.operation, tile));
    for (std::size_t n = 0; n < chain.size(); ++n) {
      if (n + 1 < chain.size()) chain[n].descriptor.next = static_cast<std::uint8_t>(task.descriptors[n + 1]);
      run_.set_descriptor(tile, task.descriptors[n], chain[n].descriptor);
      run_.patch(tile, task.descriptors[n], 0);
    }
    tasks_[operation.result] = std::move(task);
  }

  void use_task(const MlirOperation& operation) {
    const Task& task = look_up(tasks_, operation, operation.token(1));
    if (operation.name == "aiex.dma_start_task")
      return run_.start(task.on.tile, task.on.channel, task.descriptors.front(), task.repeat, task.token);
    if (operation.name == "aiex.dma_await_task") wait_for(task.on);
    if (!freed_.insert(std::string(operation.token(1))).second) return;
    for (const unsigned id : task.descriptors) held_[task.on.tile].erase(id);
  }

  Scope scope_;
  compiled::Builder& run_;
  std::map<std::string, Task, std::less<>> tasks_;
  std::set<std::string> freed_;
  std::map<Tile, std::set<unsigned>> held_;
};

}  // namespace

void lower_sequence(Operations body, Scope scope, compiled::Builder& run) {
  SequenceLowering lowering(std::move(scope), run);
  while (!body.empty()) {
    const Operations inside = body_of(body);
    lowering.add(body.front(), inside);
    body = body.subspan(1 + inside.size());
  }
}

}  // namespace aieutil::lowering
