#include "formats/lowering/lowering.hpp"

#include <algorithm>
#include <set>

#include "array/core/assembler.hpp"
#include "array/core/interpreter.hpp"
#include "array/dma_setup.hpp"
#include "array/register_image.hpp"
#include "array/router.hpp"
#include "base/text.hpp"
#include "formats/lowering/scope.hpp"

namespace aieutil::lowering {
namespace {

constexpr std::size_t most_operations = 400'000;
constexpr std::size_t most_omissions = 8;

/// Those that have no bearing on whether a design ends.
bool is_inert(std::string_view name) {
  constexpr std::array<std::string_view, 5> inert{"aie.end", "aie.external_buffer", "aie.wire", "aie.trace",
                                                  "aie.trace.config"};
  return !name.starts_with("aie") || std::ranges::count(inert, name) > 0;
}

class DeviceLowering {
 public:
  DeviceLowering(const Geometry& geometry, std::vector<std::string>& omissions)
      : scope_{.geometry = geometry}, configuration_(geometry), run_(geometry), omissions_(omissions) {}

  compiled::CompiledDesign lower(Operations body, bool only_sequence) {
    // A value may be used above its definition, and trace takes the ports that data leaves.
    for (const auto pass : {&DeviceLowering::declare, &DeviceLowering::add, &DeviceLowering::add_trace}) {
      for (Operations rest = body; !rest.empty() && omissions_.size() < most_omissions;) {
        const Operations inside = body_of(rest);
        try {
          if (!only_sequence || pass == &DeviceLowering::declare || rest.front().name.ends_with(".runtime_sequence"))
            (this->*pass)(rest.front(), inside);
        } catch (const Omission& omission) {
          omissions_.emplace_back(omission.what());
        }
        rest = rest.subspan(1 + inside.size());
      }
    }
    const Geometry& geometry = scope_.geometry;
    const auto first =
        static_cast<std::uint8_t>(geometry.has_interface_dma(ArrayColumn{0}) || width_ == geometry.columns ? 0 : 1);
    compiled::CompiledDesign design{.geometry = geometry, .partition = geometry.whole_array()};
    if (geometry.platform == Platform::ryzen_ai) {
      design.partition = {.first = ArrayColumn{first}, .width = width_};
      for (unsigned column = 0; column < width_; ++column) {
        configuration_.connect_packets(tile_at(column, 0), slave_port(PortKind::control, 0),
                                       master_port(PortKind::south, 0), 0, 0);
      }
    }
    design.configurations = {configuration_.configuration()};
    if (sequences_ > 0) design.sequences = {run_.sequence()};
    return design;
  }

 private:
  [[nodiscard]] Tile tile_at_token(const MlirOperation& operation, std::size_t token) const {
    return look_up(scope_.tiles, operation, operation.token(token));
  }

  void declare(const MlirOperation& operation, Operations /*inside*/) {
    const std::string_view name = operation.name;
    scope_.note_constant(operation);
    if (name == "aie.tile") {
      const Tile tile = scope_.tile(operation, scope_.number(operation, operation.token(1)),
                                    scope_.number(operation, operation.token(3)));
      scope_.tiles[operation.result] = tile;
      width_ = std::max(width_, static_cast<std::uint8_t>(tile.column.value + 1));
    } else if (name == "aie.lock") {
      const Tile tile = tile_at_token(operation, 1);
      const std::uint64_t id = operation.token(2) == "," ? scope_.number(operation, operation.token(3)) : UINT64_MAX;
      if (id >= scope_.dma(tile).locks) throw Omission(operation, "a lock without a number that its tile has");
      scope_.locks[operation.result] = {tile, static_cast<std::uint32_t>(id)};
      configuration_.set_lock(tile, static_cast<unsigned>(id), scope_.attribute(operation, "init", 0, 63));
    } else if (name == "aie.buffer") {
      scope_.buffers[operation.result] = {tile_at_token(operation, 1), scope_.attribute(operation, "address")};
    } else if (name == "aie.shim_dma_allocation") {
      declare_host_channel(operation);
    }
  }

  /// @name(%tile, MM2S, 0), or in older files @name(MM2S, 0, column).
  void declare_host_channel(const MlirOperation& operation) {
    const bool names_tile = operation.token(2).starts_with('%');
    const Tile tile = names_tile ? tile_at_token(operation, 2)
                                 : scope_.tile(operation, scope_.number(operation, operation.token(6)), 0);
    const std::size_t at = names_tile ? 4 : 2;
    scope_.host_channels[std::string(operation.token(0))] = {
        tile, scope_.channel(operation, tile, operation.token(at), operation.token(at + 2))};
  }

  void add(const MlirOperation& operation, Operations inside) {
    const std::string_view name = operation.name;
    if (name == "aie.flow") return add_flow(operation);
    if (name == "aie.core") return add_core(operation, inside);
    if (name == "aie.mem" || name == "aie.memtile_dma") return add_dma(tile_at_token(operation, 1), inside);
    if (name.ends_with(".runtime_sequence")) {
      if (++sequences_ > 1) throw Omission(operation, "a second runtime sequence");
      return lower_sequence(inside, scope_, run_);
    }
    const auto is_data = [](const MlirOperation& end) {
      return end.name == "aie.packet_source" && (end.token(3) == "DMA" || end.token(3) == "Core");
    };
    if (name == "aie.packet_flow" && std::ranges::any_of(inside, is_data)) throw Omission(operation, "data in packets");
    if (std::ranges::count(inside, "aie.use_lock", &MlirOperation::name) > 0)
      throw Omission(operation, "locks that neither a core nor a DMA of the array uses itself");
    constexpr std::array<std::string_view, 5> done{"aie.tile", "aie.lock", "aie.buffer", "aie.shim_dma_allocation",
                                                   "aie.packet_flow"};
    if (!is_inert(name) && std::ranges::count(done, name) == 0)
      throw Omission(operation, printable(name) + ", which is not followed");
  }

  void add_core(const MlirOperation& operation, Operations inside) {
    const Tile tile = tile_at_token(operation, 1);
    if (operation.attribute("elf_file") || (inside.size() == 1 && inside.back().attribute("elf_file")))
      throw Omission(operation, "a core whose program is in another file");
    for (const MlirOperation& one : inside) {
      if (!is_inert(one.name) && one.name != "aie.use_lock" && one.name != "aie.event")
        throw Omission(one, printable(one.name) + ", which is not followed");
    }
    if (scope_.geometry.kind_of(tile) != TileKind::core) throw Omission(operation, "a core outside the rows of cores");
    scalar::CoreCode code = scalar::assemble(scope_.geometry.generation, lower_core(inside, tile, scope_));
    if (code.words.size() > program_memory_bytes / 4) throw Omission(operation, "a core with too many lock operations");
    configuration_.set_program(tile, std::move(code.words));
  }

  void add_dma(Tile tile, Operations inside) {
    Scope scope = scope_;
    for (const MlirOperation& operation : inside) scope.note_constant(operation);
    const unsigned last = scope.dma(tile).descriptors - 1U;
    const std::vector<ListedDescriptor> listed = descriptors_in(inside, tile, scope);
    for (ListedDescriptor one : listed) {
      if (one.operation->attribute("next_bd_id"))
        one.descriptor.next = static_cast<std::uint8_t>(scope.attribute(*one.operation, "next_bd_id", {}, last));
      configuration_.set_descriptor(tile, scope.attribute(*one.operation, "bd_id", {}, last), one.descriptor);
    }
    for (const MlirOperation& start : inside) {
      if (start.name != "aie.dma_start" && start.name != "aie.dma") continue;
      const std::vector<std::string_view> labels = labels_in(start);
      const auto first = std::ranges::find_if(listed, [&](const ListedDescriptor& one) {
        return start.name == "aie.dma" || labels.empty() ? one.operation > &start : one.label == labels[0];
      });
      if (first == listed.end()) throw Omission(start, "a channel without a descriptor");
      configuration_.start(tile, scope.channel(start, tile, start.token(1), start.token(3)),
                           scope.attribute(*first->operation, "bd_id"), scope.attribute(start, "repeat_count", 0, 255));
    }
  }

  /// "%tile, DMA : 0", from token `at` on.
  TilePort dma_end(const MlirOperation& operation, std::size_t at, std::string_view direction) {
    if (operation.token(at + 2) != "DMA") throw Omission(operation, "a stream that does not join two DMAs");
    const Tile tile = tile_at_token(operation, at);
    return {tile, configuration_.port_for(tile, scope_.channel(operation, tile, direction, operation.token(at + 4)))};
  }

  void add_flow(const MlirOperation& operation) {
    const TilePort from = dma_end(operation, 1, "mm2s");
    if (!lay_route(from, dma_end(operation, 7, "s2mm")))
      throw Omission(operation, "a flow for which no route was found");
  }

  /// One trace unit is enough to show that a channel receives trace.
  void add_trace(const MlirOperation& operation, Operations inside) {
    if (operation.name != "aie.packet_flow" || inside.size() < 2 || inside[0].token(3) != "Trace" ||
        inside[1].token(3) != "DMA")
      return;
    lay_route({tile_at_token(inside[0], 1), slave_port(PortKind::trace, 0)}, dma_end(inside[1], 1, "s2mm"));
  }

  /// A further receiver branches off the ways that the sender has already.
  bool lay_route(TilePort from, TilePort to) {
    if (taken_.contains(to)) return false;
    std::vector<TilePort>& tree = trees_.try_emplace(from, std::vector{from}).first->second;
    const RouteRules rules{
        .is_goal = [&](const Hop& hop) { return hop.exit() == to; },
        .cost = [&](const Hop& hop, TilePort next) -> std::optional<unsigned> {
          if (taken_.contains(hop.exit()) || next.tile.column.value >= width_ || next.tile == hop.slave.tile) return {};
          return 1;
        },
        .least_cost_from =
            [&](Tile tile) {
              return static_cast<unsigned>(std::abs(tile.column.value - to.tile.column.value) +
                                           std::abs(tile.row.value - to.tile.row.value));
            }};
    const std::vector<Hop> hops = find_route(scope_.geometry, tree, rules);
    for (const Hop& hop : hops) {
      configuration_.connect(hop.slave.tile, hop.slave.port, hop.master);
      taken_.insert(hop.exit());
      tree.push_back(hop.slave);
    }
    return !hops.empty();
  }

  Scope scope_;
  compiled::Builder configuration_;
  compiled::Builder run_;
  std::vector<std::string>& omissions_;
  std::uint8_t width_ = 1;
  unsigned sequences_ = 0;
  std::map<TilePort, std::vector<TilePort>> trees_;
  std::set<TilePort> taken_;
};

Lowered lower_file(const SharedSource& text, const Geometry& geometry, bool only_sequence) {
  Lowered lowered{.design = {.geometry = geometry, .partition = geometry.whole_array()}};
  std::vector<MlirOperation> operations;
  design::for_each_mlir_operation(text, [&](const MlirOperation& operation) {
    if (operations.size() < most_operations) operations.push_back(operation);
  });
  const auto has = [&](std::string_view start) {
    return std::ranges::count_if(operations, [&](const MlirOperation& one) { return one.name.starts_with(start); });
  };
  const char* obstacle = operations.size() == most_operations          ? "it is too long"
                         : !scalar::can_interpret(geometry.generation) ? "the first generation's locks are not followed"
                         : has("aie.objectfifo") + has("aie.logical_tile") > 0
                             ? "it is not lowered yet, as input_with_addresses.mlir is"
                         : has("aie.device") != 1 ? "it does not describe exactly one device"
                                                  : nullptr;
  if (obstacle != nullptr) {
    lowered.omissions.emplace_back(obstacle);
    return lowered;
  }
  const auto device =
      std::ranges::find_if(operations, [](const auto& one) { return one.name.starts_with("aie.device"); });
  lowered.design =
      DeviceLowering(geometry, lowered.omissions).lower(body_of({device, operations.end()}), only_sequence);
  return lowered;
}

struct HostUse {
  std::uint64_t bytes = 0;
  bool is_awaited = false;
};

/// What the first sequence does with each of the host's channels. Nothing if a length is not known.
std::optional<std::map<TileChannel, HostUse>> host_uses(const compiled::CompiledDesign& design) {
  std::map<TileChannel, HostUse> uses;
  RegisterImage image;
  for (const compiled::Instruction& instruction : design.sequences.front().instructions) {
    if (std::holds_alternative<compiled::ConfigurationLoad>(instruction.operation)) return std::nullopt;
    if (const auto* wait = std::get_if<compiled::TokenWait>(&instruction.operation))
      uses[{wait->tile, wait->channel}].is_awaited = true;
    const auto* write = std::get_if<compiled::RegisterWrite>(&instruction.operation);
    if (write == nullptr || write->tile.row.value != 0) continue;
    image.apply(*write);
    for (const compiled::QueuedTask& task : compiled::tasks_queued_by(design.geometry, *write)) {
      const auto pass = compiled::chain_from(image, design.geometry, task.tile, task.descriptor).bytes;
      if (!pass) return std::nullopt;
      uses[{task.tile, task.channel}].bytes += *pass * task.runs;
    }
  }
  return uses;
}

}  // namespace

Lowered lower_mlir(const SharedSource& text, const Geometry& geometry) { return lower_file(text, geometry, false); }

void require_same_transfers(const SharedSource& text, const compiled::CompiledDesign& design) {
  auto given = design.sequences.size() == 1 ? host_uses(design) : std::nullopt;
  if (!given) return;
  const Lowered lowered = lower_file(text, design.geometry, true);
  const bool is_whole = lowered.omissions.empty() && !lowered.design.sequences.empty();
  const auto declared = is_whole ? host_uses(lowered.design) : std::nullopt;
  if (!declared) return;
  for (const auto& [on, use] : *declared) {
    // An output that nothing waits for is a trace's, whose buffer `configure trace` may have changed.
    const std::uint64_t bytes = (*given)[on].bytes;
    if (bytes == use.bytes || (on.channel.direction == DmaDirection::s2mm && !use.is_awaited)) continue;
    throw Error(
        "{} was not built from {}: it moves {} on {} of {}, and the MLIR {}. Give the files of one build; if the "
        "xclbin serves several instruction streams, name only it and this one",
        design.sequences.front().name, text->name(), count_of(bytes, "byte"), to_string(on.channel), to_string(on.tile),
        format_count(use.bytes));
  }
}

}  // namespace aieutil::lowering
