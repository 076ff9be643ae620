// The buffers that <aieutil/kernel_stamps.hpp> writes, wherever they lie in a memory or a file.
#include <aieutil/stamp_buffer.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/timestamps/formats.hpp"

namespace aieutil::timestamps {
namespace {

constexpr std::string_view buffer_magic = "AIEstamp";
/// Text that happens to hold the magic has no such small number after it.
constexpr std::uint32_t highest_possible_version = 255;

std::optional<Tile> writer_of(const stamps::Header& header, std::optional<Tile> holder) {
  if (header.position == stamps::unknown_position) return holder;
  return tile_at(stamps::column_of(header.position), stamps::row_of(header.position));
}

/// Returns the offset that follows its last record.
std::size_t read_tile_buffer(std::string_view memory, std::size_t offset, std::optional<Tile> holder, LogBuilder& log) {
  const auto damage = [&](std::string_view problem) {
    log.add_damage(fmt::format("{} at byte {}", holder ? ", tile " + to_string(*holder) : "", offset), problem);
  };
  if (memory.size() - offset < stamps::header_bytes) {
    damage("a timestamp buffer ends inside its header");
    return memory.size();
  }
  const auto header = load_at<stamps::Header>(memory, offset);
  const std::size_t first = offset + stamps::header_bytes;
  if (header.version != stamps::format_version) {
    throw Error(
        "{} at byte {}: a timestamp buffer of version {}, but this aieutil reads version {}; build the kernel "
        "with this aieutil's kernel_stamps.hpp",
        log.source(), offset, header.version, stamps::format_version);
  }
  if (header.capacity > stamps::capacity_of(stamps::most_buffer_bytes) || header.count > header.capacity) {
    damage(fmt::format("a timestamp buffer claims {} stamps in room for {}; something wrote over it, so it is left out",
                       header.count, header.capacity));
    return first;
  }
  const std::size_t present = std::min<std::size_t>(header.count, (memory.size() - first) / stamps::record_bytes);
  if (present < header.count) {
    damage(fmt::format("a timestamp buffer is cut short after {} of its {}", present, count_of(header.count, "stamp")));
  }
  StampBuffer buffer{.tile = writer_of(header, holder), .overflowed = header.dropped != 0};
  if (buffer.tile) buffer.core = to_string(*buffer.tile);
  // The kernel's count stops at its highest value.
  if (header.dropped != UINT32_MAX) buffer.dropped = header.dropped;
  buffer.stamps.reserve(present);
  for (std::size_t index = 0; index < present; ++index) {
    const auto record = load_at<stamps::Record>(memory, first + index * stamps::record_bytes);
    buffer.stamps.push_back(
        {.id = record.id, .cycle = Cycles{std::uint64_t{record.cycle_high} << 32 | record.cycle_low}, .pc = record.pc});
  }
  log.add_buffer(std::move(buffer));
  return first + present * stamps::record_bytes;
}

}  // namespace

std::size_t find_tile_buffer(std::string_view memory, std::size_t start) {
  for (std::size_t at = start; (at = find_bytes(memory, buffer_magic, at)) != std::string_view::npos; ++at) {
    const std::size_t version = at + buffer_magic.size();
    if (version + sizeof(std::uint32_t) > memory.size()) break;
    if (load_at<std::uint32_t>(memory, version) <= highest_possible_version) return at;
  }
  return std::string_view::npos;
}

void read_tile_buffers(std::string_view memory, std::optional<Tile> holder, LogBuilder& log) {
  for (std::size_t at = 0; (at = find_tile_buffer(memory, at)) != std::string_view::npos;) {
    at = read_tile_buffer(memory, at, holder, log);
  }
}

}  // namespace aieutil::timestamps
