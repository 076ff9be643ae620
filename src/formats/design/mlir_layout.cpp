#include <algorithm>
#include <map>

#include "array/dma_setup.hpp"
#include "array/switch_map.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/design/mlir_cores.hpp"
#include "formats/design/readers.hpp"
#include "formats/lowering/lowering.hpp"

namespace aieutil::design {
namespace {

/// Of "64x96xbf16". Nothing for other elements than integers and floats of whole bytes.
std::optional<std::uint32_t> memref_bytes(std::string_view shape) {
  const std::vector<std::string_view> parts = split(shape, 'x');
  const std::size_t digits = parts.back().find_first_of("0123456789");
  std::uint64_t bytes = parse_unsigned(parts.back().substr(std::min(digits, parts.back().size()))).value_or(0);
  if (bytes == 0 || bytes % 8 != 0 || bytes > 64) return std::nullopt;
  bytes /= 8;
  for (std::size_t index = 0; index + 1 < parts.size(); ++index) {
    const std::uint64_t extent = parse_unsigned(parts[index]).value_or(UINT64_MAX);
    if (extent > UINT32_MAX || bytes * extent > UINT32_MAX) return std::nullopt;
    bytes *= extent;
  }
  return static_cast<std::uint32_t>(bytes);
}

std::optional<std::uint32_t> number_in(std::optional<std::string_view> token, std::uint32_t most) {
  const std::optional<std::uint64_t> number = mlir_integer(token.value_or(""));
  return number && *number <= most ? std::optional(static_cast<std::uint32_t>(*number)) : std::nullopt;
}

std::string declared_name(const MlirOperation& operation) {
  const std::string_view result = operation.result;
  return std::string(operation.attribute("sym_name").value_or(result.substr(std::min<std::size_t>(1, result.size()))));
}

void take_buffer(const MlirOperation& operation, Tile tile, DeclaredLayout& layout) {
  const std::optional<std::uint32_t> address = number_in(operation.attribute("address"), UINT32_MAX);
  if (!address) return;
  const auto type = static_cast<std::size_t>(std::ranges::find(operation.tokens, "memref") - operation.tokens.begin());
  layout.buffers.push_back({.tile = tile,
                            .address = *address,
                            .bytes = memref_bytes(operation.token(type + 2)),
                            .name = declared_name(operation)});
}

/// It reads "(%buffer : memref<8x16xi16>, 0, 128) {bd_id = 3}": an offset and a length, in elements.
void take_descriptor(const MlirOperation& operation, DeclaredLayout& layout) {
  const std::optional<std::uint32_t> id = number_in(operation.attribute("bd_id"), UINT8_MAX);
  if (!id) return;
  const std::optional<std::uint32_t> element = memref_bytes(split(operation.token(5), 'x').back());
  const std::optional<std::uint32_t> length = number_in(operation.token(10), UINT32_MAX);
  const bool is_stated = element && length && operation.token(6) == ">" && operation.token(9) == ",";
  layout.descriptor_bytes[*id].insert(is_stated ? std::optional(std::uint64_t{*element} * *length) : std::nullopt);
}

/// It reads "(%tile, DMA : 0, %other, DMA : 1)".
void take_circuit(const MlirOperation& operation, Tile tile, const MlirValues& values, DeclaredLayout& layout) {
  const std::optional<Tile> destination = values.tile(operation.token(7));
  const std::optional<std::uint32_t> from = number_in(operation.token(5), UINT8_MAX);
  const std::optional<std::uint32_t> to = number_in(operation.token(11), UINT8_MAX);
  if (operation.token(3) != "DMA" || operation.token(9) != "DMA" || !destination || !from || !to) return;
  layout.flows.push_back({.source = tile,
                          .source_channel = static_cast<std::uint8_t>(*from),
                          .destination = *destination,
                          .destination_channel = static_cast<std::uint8_t>(*to)});
}

void take_fifo(const MlirOperation& operation, Tile tile, const MlirValues& values, DeclaredLayout& layout) {
  if (!operation.token(0).starts_with('@')) return;
  DeclaredFifo fifo{.name = std::string(operation.token(0).substr(1)), .producer = tile};
  const std::vector<std::string_view> operands = operation.marked('%');
  for (std::size_t index = 1; index < operands.size(); ++index) {
    if (const std::optional<Tile> consumer = values.tile(operands[index])) fifo.consumers.push_back(*consumer);
  }
  layout.fifos.push_back(std::move(fifo));
}

/// Compares what a device declares with what a configuration writes.
class LayoutCheck {
 public:
  LayoutCheck(const Geometry& geometry, const compiled::Configuration& configuration)
      : geometry_(geometry), image_(configuration), tiles_(image_.tiles()) {}

  /// What the MLIR has and the binary has not, as words that follow "it". Empty if they fit.
  [[nodiscard]] std::string misfit(const DeclaredLayout& layout) {
    for (const auto check :
         {&LayoutCheck::of_cores, &LayoutCheck::of_locks, &LayoutCheck::of_flows, &LayoutCheck::of_buffers}) {
      if (std::string reason = (this->*check)(layout); !reason.empty()) return reason;
    }
    return {};
  }

 private:
  std::string of_cores(const DeclaredLayout& layout) {
    for (const Tile tile : tiles_) {
      if (geometry_.kind_of(tile) != TileKind::core || !image_.is_written(tile, program_memory)) continue;
      if (std::ranges::count(layout.cores, tile) == 0) return fmt::format("has no core on {}", to_string(tile));
    }
    return {};
  }

  std::string of_locks(const DeclaredLayout& layout) {
    for (const DeclaredLock& lock : layout.locks) {
      const DmaRegisters& dma = dma_of(geometry_.generation, geometry_.kind_of(lock.tile));
      if (!lock.initial || !geometry_.traits().has_counting_locks || lock.lock >= dma.locks) continue;
      const RegisterField place = dma.lock_value(lock.lock);
      const std::optional<std::uint32_t> word = image_.known(lock.tile, place.offset);
      if (word && place.field.get(*word) != place.field.get(*lock.initial)) {
        return fmt::format("starts lock {} of {} at {}, not at {}", lock.lock, to_string(lock.tile), *lock.initial,
                           place.field.get(*word));
      }
    }
    return {};
  }

  std::string of_flows(const DeclaredLayout& layout) {
    SwitchMap switches(image_, geometry_);
    for (const DeclaredFlow& flow : layout.flows) {
      const DmaChannel sender{.direction = DmaDirection::mm2s, .number = flow.source_channel};
      const DmaChannel receiver{.direction = DmaDirection::s2mm, .number = flow.destination_channel};
      const TilePort end{flow.destination,
                         port_of(geometry_.generation, geometry_.kind_of(flow.destination), receiver)};
      const std::vector<RouteEnd> ends =
          switches.downstream({flow.source, port_of(geometry_.generation, geometry_.kind_of(flow.source), sender)});
      // A route that is broken is the design's fault, and is shown as that.
      const auto may_be_it = [&](const RouteEnd& each) {
        return each.at == end || each.kind != RouteEnd::Kind::endpoint;
      };
      if (std::ranges::none_of(ends, may_be_it)) {
        return fmt::format("has a flow from {} of {} to {} of {}", to_string(sender), to_string(flow.source),
                           to_string(receiver), to_string(flow.destination));
      }
    }
    return {};
  }

  std::string of_buffers(const DeclaredLayout& layout) {
    std::map<std::pair<Tile, std::uint32_t>, std::uint64_t> ends;
    for (const DeclaredBuffer& buffer : layout.buffers) {
      std::uint64_t& end = ends[{buffer.tile, buffer.address}];
      end = std::max(end, std::uint64_t{buffer.address} + buffer.bytes.value_or(UINT32_MAX));
    }
    if (ends.empty()) return {};
    for (const Tile tile : tiles_) {
      for (unsigned id = 0; id < dma_of(geometry_.generation, geometry_.kind_of(tile)).descriptors; ++id) {
        const auto stored = compiled::stored_descriptor(image_, geometry_, tile, id);
        if (!stored || !stored->address_is_known || !stored->value.valid || stored->value.words == 0) continue;
        const auto start = compiled::memory_named_by(geometry_, tile, stored->value.byte_address);
        if (!start) continue;
        const auto after = ends.upper_bound({start->tile, start->index});
        const bool is_declared = after != ends.begin() && std::prev(after)->first.first == start->tile &&
                                 start->index < std::prev(after)->second;
        if (!is_declared) {
          return fmt::format("has no buffer at {:#x} of {}, where descriptor {} begins", start->index,
                             to_string(start->tile), id);
        }
        const auto lengths = layout.descriptor_bytes.find(id);
        const std::uint64_t bytes = std::uint64_t{4} * stored->value.words;
        if (lengths != layout.descriptor_bytes.end() && !lengths->second.contains(std::nullopt) &&
            !lengths->second.contains(bytes)) {
          return fmt::format("has no descriptor {} of {}, as {} has", id, count_of(bytes, "byte"), to_string(tile));
        }
      }
    }
    return {};
  }

  Geometry geometry_;
  RegisterImage image_;
  std::vector<Tile> tiles_;
};

}  // namespace

void take_declaration(const MlirOperation& operation, const MlirValues& values, DeclaredLayout& layout) {
  const std::string& name = operation.name;
  if (name == "aie.dma_bd") return take_descriptor(operation, layout);
  if (name != "aie.core" && name != "aie.lock" && name != "aie.buffer" && name != "aie.flow" &&
      name != "aie.objectfifo") {
    return;
  }
  const std::optional<Tile> tile = values.tile_of(operation);
  if (!tile) return;
  if (name == "aie.core") return layout.cores.push_back(*tile);
  if (name == "aie.buffer") return take_buffer(operation, *tile, layout);
  if (name == "aie.flow") return take_circuit(operation, *tile, values, layout);
  if (name == "aie.objectfifo") return take_fifo(operation, *tile, values, layout);
  if (const std::optional<std::uint32_t> id = number_in(operation.token(3), UINT8_MAX);
      id && operation.token(2) == ",") {
    layout.locks.push_back({.tile = *tile,
                            .lock = static_cast<std::uint8_t>(*id),
                            .initial = number_in(operation.attribute("init"), UINT32_MAX),
                            .name = declared_name(operation)});
  }
}

void tie_layouts(Design& design, const std::string& mlir, const std::string& binary) {
  if (!design.compiled || design.layouts.empty()) return;
  const std::vector<compiled::Configuration>& configurations = design.compiled->configurations;
  std::string reason;
  bool any_fits = false;
  for (std::size_t index = 0; index < configurations.size(); ++index) {
    LayoutCheck check(design.compiled->geometry, configurations[index]);
    // The compiler numbers the PDIs of a full ELF in the order of its devices.
    const bool is_numbered = design.layouts.size() == configurations.size();
    std::vector<DeclaredLayout*> fitting;
    for (DeclaredLayout& layout :
         is_numbered ? std::span(design.layouts).subspan(index, 1) : std::span(design.layouts)) {
      const std::string misfit = check.misfit(layout);
      if (misfit.empty()) fitting.push_back(&layout);
      if (reason.empty()) reason = misfit;
    }
    any_fits = any_fits || !fitting.empty();
    // If several fit, nothing says whose names these are.
    if (fitting.size() == 1 && !fitting.front()->configuration) fitting.front()->configuration = index;
  }
  if (!any_fits && !configurations.empty())
    throw Error("{} is not what {} was built from: it {}. Give the files of one build", mlir, binary, reason);
  if (design.mlir) lowering::require_same_transfers(design.mlir, *design.compiled);
}

}  // namespace aieutil::design
