#include "formats/trace/word_cache.hpp"

#include <algorithm>
#include <cstring>

#include "formats/trace/frame_layout.hpp"

namespace aieutil::trace {
namespace {

constexpr unsigned index_bits = 14;
constexpr std::size_t table_size = std::size_t{1} << index_bits;
constexpr std::size_t most_learnt = table_size / 4;
/// Learning a word takes several times as long as decoding it without the cache, so most must recur.
constexpr std::uint64_t least_read_per_learnt = 10;
constexpr std::size_t batches_per_rest = 8192;

/// False if it is not plain.
bool decode_word(std::uint32_t word, PackedEvent before, KnownWord& known) {
  known.last_event = before;
  for (unsigned used = 0; used < 4;) {
    const std::uint32_t frame = word << 8 * used;
    const FrameLayout& layout = layout_of(frame);
    used += frame >> 24 == filler_byte ? 1 : layout.bytes;
    if (frame >> 24 == filler_byte) continue;
    if (layout.bytes == 0 || used > 4) return false;
    const PackedEvent event =
        layout.is_repeat() ? known.last_event : pack_event(layout.number(frame), layout.mask(frame));
    const std::uint32_t count = layout.is_repeat() ? layout.number(frame) : 1;
    const Burst burst = burst_of(known.last_event, event, count, known.cycles);
    for_each_slot(burst.mask, [&](unsigned slot) {
      if ((known.slots >> slot & 1) == 0) known.first_high[slot] = static_cast<std::uint32_t>(burst.first_high());
      known.has[slot] = -1;
      known.last_high[slot] = static_cast<std::uint32_t>(burst.last_high());
      known.sums[slot] += count | (burst.continued >> slot & 1) * count << 16;
    });
    const PartSlots slots = part_slots(burst.mask, burst.continued, known.last_event & 0xFF);
    known.slots |= slots;
    known.frames[known.frame_count++] = {.after = known.cycles,
                                         .idle = static_cast<std::uint32_t>(burst.idle),
                                         .slots = slots,
                                         .count = static_cast<std::uint16_t>(count),
                                         .next_shown = KnownWord::no_frame};
    known.cycles = static_cast<std::uint32_t>(burst.last_high());
    known.last_event = event;
  }
  known.first_shown = KnownWord::no_frame;
  return true;
}

}  // namespace

void WordCache::apply(Watch watch, KnownWord& known) {
  known.counted = 0;
  for (KnownWord::Frame& frame : std::span(known.frames).first(known.frame_count)) {
    for (std::size_t index = 0; index < watch.counted.size(); ++index)
      known.counted += watch.cycles_counted(index, frame.burst(0)) << 16 * index;
    frame.counted = known.counted;
  }
  std::uint8_t shown = KnownWord::no_frame;
  for (auto index = static_cast<std::uint8_t>(known.frame_count); index-- > 0;) {
    known.frames[index].next_shown = shown;
    if (watch.shows(known.frames[index].burst(0))) shown = index;
  }
  known.first_shown = shown;
  known.watch = std::bit_cast<std::uint64_t>(watch) ^ (shown == KnownWord::no_frame ? 0 : UINT64_MAX);
}

void WordCache::begin_anew() {
  if (words_read_ < least_read_per_learnt * known_.size()) rest_ = batches_per_rest;
  words_read_ = 0;
  known_.reserve(most_learnt + words_per_batch);
  known_.resize(1);
  table_.assign(table_size, known_.data());
}

[[gnu::noinline]] KnownWord* WordCache::find_or_learn(std::size_t place, std::uint64_t key) {
  for (; table_[place] != known_.data(); place = (place + 1) % table_size) {
    if (table_[place]->key == key) return table_[place];
  }
  const auto word = static_cast<std::uint32_t>(key);
  // This turns a Start or a Stop away quickly.
  if (layout_of(word).bytes == 0 && word >> 24 != filler_byte) return nullptr;
  KnownWord known{.key = key};
  if (!decode_word(word, static_cast<PackedEvent>(key >> 32), known)) return nullptr;
  return table_[place] = &known_.emplace_back(known);
}

std::size_t WordCache::read(std::span<const std::uint32_t> words, FrameState& state, Parts& parts) {
  if (known_.empty() || known_.size() >= most_learnt) begin_anew();
  KnownWord* const* const table = table_.data();
  std::uint64_t cycle = state.cycle;
  std::uint64_t last_event = state.last_event;
  std::uint32_t last_hash = 0;
  PartSlots all_slots = 0;
  std::size_t at = 0;
#pragma GCC unroll 4
  for (; at < words.size(); ++at) {
    // The place goes by the word before, not by its last event, so that one search need not wait for another.
    const std::uint32_t hash = words[at] * 0x9E3779B1;
    const std::size_t place = (hash + 2 * last_hash) >> (32 - index_bits);
    const std::uint64_t key = last_event << 32 | words[at];
    KnownWord* known = table[place];
    if (known->key != key) [[unlikely]] {
      known = find_or_learn(place, key);
      if (known == nullptr) break;
    }
    last_hash = hash;
    last_event = known->last_event;
    parts_[at] = known;
    all_slots |= parts.slots[at] = known->slots;
    parts.after[at + 1] = cycle += known->cycles;
  }
  words_read_ += at;
  parts.size = at;
  parts.all_slots = all_slots;
  state.cycle = cycle;
  state.last_event = static_cast<PackedEvent>(last_event);
  return at;
}

SlotBounds WordCache::bounds_of(PartRange range) const {
  BySlot seen{};
  BySlot first = BySlot{} + static_cast<std::int16_t>(range.end);
  BySlot since_last{};
#pragma GCC unroll 4
  for (std::size_t at = range.first; at < range.end; ++at) {
    const BySlot has = parts_[at]->has;
    seen |= has;
    first += seen;
    since_last = (since_last + 1) & ~has;
  }
  return {.first = first, .last = static_cast<std::int16_t>(range.end - 1) - since_last};
}

BatchSums WordCache::sums_of(PartRange range) const {
  using FourSums = BatchSums::Four;
  BatchSums sums;
  auto& [high, continued] = sums;
  for (std::size_t at = range.first; at < range.end;) {
    FourSums first{};
    FourSums second{};
#pragma GCC unroll 4
    for (const std::size_t end = std::min(at + most_words_summed, range.end); at < end; ++at) {
      FourSums four;
      std::memcpy(&four, &parts_[at]->sums[0], sizeof four);
      first += four;
      std::memcpy(&four, &parts_[at]->sums[4], sizeof four);
      second += four;
    }
    high = {high[0] + (first & 0xFFFF), high[1] + (second & 0xFFFF)};
    continued = {continued[0] + (first >> 16), continued[1] + (second >> 16)};
  }
  return sums;
}

}  // namespace aieutil::trace
