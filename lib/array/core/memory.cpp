#include "array/core/memory.hpp"

#include <algorithm>

namespace aieutil::scalar {
namespace {

constexpr std::uint32_t own_start = 0x70000;
constexpr std::uint32_t own_end = 0x80000;
constexpr std::uint32_t last_address = 0xFFFFF;
constexpr std::uint8_t whole_word = 0xF;

std::uint8_t byte_flags(std::uint32_t offset, std::uint8_t bytes) {
  return static_cast<std::uint8_t>(((1U << bytes) - 1) << (offset % 4));
}

std::uint32_t low_bytes(std::uint8_t bytes) { return ~0U >> (32 - 8 * bytes); }

}  // namespace

Memory::Area Memory::area_of(std::uint32_t address) const {
  if (address < own_start) return {0, own_start - 1};
  if (address >= own_end) return {own_end, last_address};
  Area area{own_start, own_end - 1, true};
  for (const DataMemory::Range& buffer : configured_.buffers) {
    const std::uint32_t start = own_start + buffer.offset;
    if (address < start) return {area.low, std::min(area.high, start - 1), true};
    if (address < start + buffer.bytes) return {start, start + buffer.bytes - 1};
    area.low = start + buffer.bytes;
  }
  return area;
}

/// The part of a trusted area around `address` that holds no word; it ends before `address` if one is there.
Memory::Area Memory::gap_at(std::uint32_t address, Area area) const {
  const std::uint32_t offset = (address - own_start) & ~3U;
  const auto changed = std::ranges::lower_bound(changed_, offset, {}, &Word::offset);
  if (changed != changed_.end()) area.high = std::min(area.high, own_start + changed->offset - 1);
  if (changed != changed_.begin()) area.low = std::max(area.low, own_start + std::prev(changed)->offset + 4);
  const auto configured = configured_.words.lower_bound(offset);
  if (configured != configured_.words.end()) area.high = std::min(area.high, own_start + configured->first - 1);
  if (configured != configured_.words.begin())
    area.low = std::max(area.low, own_start + std::prev(configured)->first + 4);
  return area;
}

Word Memory::word_at(std::uint32_t offset) const {
  const auto changed = std::ranges::lower_bound(changed_, offset, {}, &Word::offset);
  if (changed != changed_.end() && changed->offset == offset) return *changed;
  const auto configured = configured_.words.find(offset);
  if (configured == configured_.words.end()) return {.offset = offset};
  return {.offset = offset, .known_bytes = whole_word, .bits = configured->second};
}

void Memory::put(const Word& word) {
  const auto at = std::ranges::lower_bound(changed_, word.offset, {}, &Word::offset);
  const bool present = at != changed_.end() && at->offset == word.offset;
  if (word.known_bytes == 0 && !configured_.words.contains(word.offset)) {
    if (present) changed_.erase(at);
  } else if (present) {
    *at = word;
  } else {
    changed_.insert(at, word);
  }
}

Value Memory::load(Value address, std::uint8_t bytes) const {
  if (!address.known || address.slope != 0 || address.bits % bytes != 0 || !area_of(address.bits).trusted) return {};
  const std::uint32_t offset = address.bits - own_start;
  const Word word = word_at(offset & ~3U);
  const std::uint8_t wanted = byte_flags(offset, bytes);
  if ((word.known_bytes & wanted) != wanted || (bytes < 4 && word.slope != 0)) return {};
  return known((word.bits >> (offset % 4 * 8)) & low_bytes(bytes), word.slope);
}

void Memory::store(Value address, std::uint8_t bytes, Value value) {
  if (!address.known) return;
  const Area area = area_of(address.bits);
  if (bytes > 4 || address.bits % bytes != 0 || (bytes < 4 && value.slope != 0)) value = {};
  // A store that changes nothing may move from period to period, as long as that stays so.
  const Area harmless = area.trusted ? gap_at(address.bits, area) : area;
  if ((!area.trusted || !value.known) && address.bits >= harmless.low && address.bits + bytes - 1 <= harmless.high) {
    arithmetic_.keep_within(address, harmless.low, harmless.high + 1 - bytes);
    return;
  }
  const std::uint32_t start = arithmetic_.fixed(address) & ~(bytes - 1U);
  if (start < own_start || start >= own_end) return;
  const std::uint8_t part = std::min<std::uint8_t>(bytes, 4);
  for (std::uint32_t offset = start - own_start; offset < start - own_start + bytes; offset += 4) {
    Word word = word_at(offset & ~3U);
    if (word.slope != 0) word = {.offset = word.offset};
    const std::uint32_t shift = offset % 4 * 8;
    word.bits = (word.bits & ~(low_bytes(part) << shift)) | (value.bits & low_bytes(part)) << shift;
    word.slope = value.slope;
    word.from_outside = false;
    const std::uint8_t flags = byte_flags(offset, part);
    word.known_bytes = static_cast<std::uint8_t>(value.known ? word.known_bytes | flags : word.known_bytes & ~flags);
    put(word);
  }
}

void Memory::lend(Value address, Value stack_pointer) {
  constexpr std::uint32_t largest_frame = 1024;
  if (!address.known) return;
  const Area area = area_of(address.bits);
  const Area harmless = area.trusted ? gap_at(address.bits, area) : area;
  if (address.bits <= harmless.high) return arithmetic_.keep_within(address, harmless.low, harmless.high);
  // How far the object reaches is not known. In a frame its neighbours are saved registers; elsewhere it is taken to
  // be all that the core has stored in one stretch. Run-time parameters are for kernels to read.
  const bool in_frame = stack_pointer.bits - arithmetic_.fixed(address) <= largest_frame;
  for (std::uint32_t offset = (address.bits - own_start) & ~3U; !word_at(offset).from_outside; offset += 4) {
    put({.offset = offset});
    const auto next = std::ranges::lower_bound(changed_, offset + 4, {}, &Word::offset);
    if (in_frame || next == changed_.end() || next->offset != offset + 4 || next->known_bytes == 0) break;
  }
}

}  // namespace aieutil::scalar
