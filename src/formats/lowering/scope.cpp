#include "formats/lowering/scope.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace aieutil::lowering {
namespace {

constexpr std::uint64_t most_elements = std::uint64_t{1} << 40;

/// A memory tile counts locks and addresses from its west neighbour's.
unsigned side_of(const MlirOperation& operation, const Scope& scope, Tile user, Tile owner) {
  const bool has_sides = scope.geometry.kind_of(user) == TileKind::memory;
  const int offset = owner.column.value - user.column.value;
  if (owner.row != user.row || std::abs(offset) > (has_sides ? 1 : 0))
    throw Omission(operation, "a lock or buffer that its DMA cannot reach");
  return has_sides ? static_cast<unsigned>(offset + 1) : 0;
}

Descriptor descriptor_of(const MlirOperation& operation, Tile tile, const Scope& scope) {
  // (%buffer : memref<...>, offset, length, [dimensions]), where each part but the first may be missing.
  const auto at = [&](std::string_view token, std::size_t from) {
    while (from < operation.tokens.size() && operation.tokens[from] != token) ++from;
    return from;
  };
  const std::size_t type_end = at(">", 0);
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> length;
  if (operation.token(type_end + 1) == "," && operation.token(type_end + 3) == ",") {
    offset = scope.number(operation, operation.token(type_end + 2));
    length = scope.number(operation, operation.token(type_end + 4));
  } else if (const auto given = operation.attribute("len")) {
    offset = scope.number(operation, operation.attribute("offset").value_or("0"));
    length = scope.number(operation, *given);
  } else if (operation.token(type_end + 1) != ")") {
    throw Omission(operation, "a descriptor whose length cannot be read");
  }
  const std::uint64_t words = bytes_of(operation, length) / 4;
  if (words > most_descriptor_words(scope.geometry.generation, scope.geometry.kind_of(tile)))
    throw Omission(operation, "a descriptor that is longer than its tile allows");
  Descriptor descriptor{.words = static_cast<std::uint32_t>(words)};
  if (scope.geometry.kind_of(tile) == TileKind::interface) return descriptor;
  const Place& buffer = look_up(scope.buffers, operation, operation.token(1));
  descriptor.byte_address = side_of(operation, scope, tile, buffer.tile) * std::uint64_t{memory_tile_own_address} +
                            buffer.number + bytes_of(operation, offset);
  return descriptor;
}

}  // namespace

void Scope::note_constant(const MlirOperation& operation) {
  if (operation.name != "arith.constant") return;
  if (const auto value = design::mlir_integer(operation.token(0))) constants[operation.result] = *value;
}

std::uint64_t Scope::number(const MlirOperation& operation, std::string_view token) const {
  if (const auto constant = constants.find(token); constant != constants.end()) return constant->second;
  if (const auto value = design::mlir_integer(token)) return *value;
  throw Omission(operation, "a number that is not a constant");
}

std::uint32_t Scope::attribute(const MlirOperation& operation, std::string_view key,
                               std::optional<std::uint32_t> otherwise, std::uint32_t most) const {
  const std::optional<std::string_view> token = operation.attribute(key);
  if (!token && !otherwise) throw Omission(operation, fmt::format("no {}, as input_with_addresses.mlir would", key));
  const auto value = token ? static_cast<std::uint32_t>(number(operation, *token)) : *otherwise;
  if (value > most) throw Omission(operation, fmt::format("a {} above {}", key, most));
  return value;
}

Tile Scope::tile(const MlirOperation& operation, std::uint64_t column, std::uint64_t row) const {
  if (column >= geometry.columns || row >= geometry.rows) throw Omission(operation, "a tile outside the array");
  return tile_at(static_cast<unsigned>(column), static_cast<unsigned>(row));
}

DmaChannel Scope::channel(const MlirOperation& operation, Tile tile, std::string_view direction,
                          std::string_view number) const {
  const std::optional<DmaDirection> way = enum_from_name<DmaDirection>(to_lower(direction));
  const std::uint64_t index = this->number(operation, number);
  if (!way || index >= dma(tile).channels) throw Omission(operation, "a channel that its tile lacks");
  return {.direction = *way, .number = static_cast<std::uint8_t>(index)};
}

Operations body_of(Operations from) {
  std::size_t end = 1;
  while (end < from.size() && from[end].depth > from[0].depth) ++end;
  return from.subspan(1, end - 1);
}

std::string_view label_after(const MlirOperation& operation) {
  const std::vector<std::string>& tokens = operation.tokens;
  if (tokens.empty() || tokens.back() != ":") return {};
  const auto mark = std::find(tokens.rbegin(), tokens.rend(), "^");
  return mark == tokens.rend() ? std::string_view{} : std::string_view(*mark.base());
}

std::vector<std::string_view> labels_in(const MlirOperation& operation) {
  std::vector<std::string_view> labels;
  for (std::size_t at = 0; at < operation.tokens.size(); ++at) {
    if (operation.tokens[at] == "^") labels.push_back(operation.token(at + 1));
  }
  if (!label_after(operation).empty()) labels.pop_back();
  return labels;
}

LockUse lock_use(const MlirOperation& operation, const Scope& scope) {
  // (%lock, AcquireGreaterEqual, 1)
  const std::string_view action = operation.token(3);
  const std::uint64_t value = operation.token(4) == "," ? scope.number(operation, operation.token(5)) : 1;
  if (value > 63 || operation.attribute("acq_en") == "false") throw Omission(operation, "an unusual lock operation");
  const auto count = static_cast<int>(value);
  return {.lock = look_up(scope.locks, operation, operation.token(1)),
          .acquires = action != "Release",
          .value = static_cast<std::int8_t>(action == "AcquireGreaterEqual" ? -count : count)};
}

std::uint64_t bytes_of(const MlirOperation& operation, std::optional<std::uint64_t> elements) {
  const auto memref = std::ranges::find(operation.tokens, "memref");
  std::vector<std::string_view> parts =
      split(operation.token(static_cast<std::size_t>(memref - operation.tokens.begin()) + 2), 'x');
  const std::size_t digits = parts.back().find_first_of("0123456789");
  const std::uint64_t bits = parse_unsigned(parts.back().substr(std::min(digits, parts.back().size()))).value_or(0);
  if (bits == 0 || bits > 64) throw Omission(operation, "elements whose size is not known");
  parts.pop_back();
  std::uint64_t count = elements.value_or(1);
  for (const std::string_view size : elements ? std::vector<std::string_view>{} : parts) {
    if (__builtin_mul_overflow(count, parse_unsigned(size).value_or(UINT64_MAX), &count)) count = UINT64_MAX;
  }
  if (count > most_elements) throw Omission(operation, "a length that is not known");
  return count * bits / 8;
}

std::vector<ListedDescriptor> descriptors_in(Operations body, Tile tile, const Scope& scope) {
  std::vector<ListedDescriptor> listed;
  std::optional<LockStep> acquire;
  std::string_view label;
  for (const MlirOperation& operation : body) {
    if (operation.name == "aie.dma_bd") {
      listed.push_back({.operation = &operation, .label = label, .descriptor = descriptor_of(operation, tile, scope)});
      listed.back().descriptor.acquire = std::exchange(acquire, std::nullopt);
    } else if (operation.name == "aie.use_lock") {
      const LockUse use = lock_use(operation, scope);
      const unsigned first = side_of(operation, scope, tile, use.lock.tile) * memory_tile_own_lock;
      if (!use.acquires && listed.empty()) throw Omission(operation, "a release before any descriptor");
      (use.acquires ? acquire : listed.back().descriptor.release) =
          LockStep{.lock = static_cast<std::uint8_t>(first + use.lock.number), .value = use.value};
    }
    if (!label_after(operation).empty()) label = label_after(operation);
  }
  return listed;
}

}  // namespace aieutil::lowering
