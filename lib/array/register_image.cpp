#include "array/register_image.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "base/lists.hpp"

namespace aieutil {

RegisterImage::RegisterImage(const compiled::Configuration& configuration) {
  for (const compiled::RegisterWrite& write : configuration.writes) apply(write);
}

std::uint64_t RegisterImage::key_of(Tile tile, Offset offset) {
  return std::uint64_t{tile.column.value} << 40 | std::uint64_t{tile.row.value} << 32 | offset.value / 4 / page_words;
}

const RegisterImage::Page* RegisterImage::find(Tile tile, Offset offset) const {
  const auto found = pages_.find(key_of(tile, offset));
  return found == pages_.end() ? nullptr : &found->second;
}

void RegisterImage::store(Page& page, unsigned index, std::uint32_t mask, std::uint32_t value) {
  const std::uint32_t flag = 1U << index;
  page.written |= flag;
  if (mask == UINT32_MAX) page.unknown &= ~flag;
  if ((page.unknown & flag) == 0) page.words[index] = (page.words[index] & ~mask) | (value & mask);
}

void RegisterImage::mask_write(Tile tile, Offset offset, std::uint32_t mask, std::uint32_t value) {
  store(pages_[key_of(tile, offset)], index_of(offset), mask, value);
}

void RegisterImage::apply(const compiled::RegisterWrite& write) {
  for (std::size_t word = 0; word < write.words.size();) {
    const Offset offset = write.offset_of(word);
    Page& page = pages_[key_of(write.tile, offset)];
    const unsigned first = index_of(offset);
    const auto count = static_cast<unsigned>(std::min<std::size_t>(write.words.size() - word, page_words - first));
    if (write.mask == UINT32_MAX) {
      std::memcpy(&page.words[first], &write.words[word], sizeof(std::uint32_t) * count);
      page.written |= bits(first, count).mask();
      page.unknown &= ~bits(first, count).mask();
    } else {
      for (unsigned index = 0; index < count; ++index)
        store(page, first + index, write.mask, write.words[word + index]);
    }
    word += count;
  }
  for (std::size_t word = 0; word < write.unknown_words; ++word) {
    mark_unknown(write.tile, write.offset_of(write.words.size() + word));
  }
}

void RegisterImage::mark_unknown(Tile tile, Offset offset) {
  Page& page = pages_[key_of(tile, offset)];
  store(page, index_of(offset), UINT32_MAX, 0);
  page.unknown |= 1U << index_of(offset);
}

std::uint32_t RegisterImage::value(Tile tile, Offset offset) const {
  const Page* page = find(tile, offset);
  return page == nullptr ? 0 : page->words[index_of(offset)];
}

std::optional<std::uint32_t> RegisterImage::known(Tile tile, Offset offset) const {
  const Page* page = find(tile, offset);
  if (page == nullptr || ((page->written & ~page->unknown) >> index_of(offset) & 1U) == 0) return std::nullopt;
  return page->words[index_of(offset)];
}

bool RegisterImage::is_written(Tile tile, Offset offset) const {
  const Page* page = find(tile, offset);
  return page != nullptr && (page->written >> index_of(offset) & 1U) != 0;
}

bool RegisterImage::is_unknown(Tile tile, Offset offset) const {
  const Page* page = find(tile, offset);
  return page != nullptr && (page->unknown >> index_of(offset) & 1U) != 0;
}

std::vector<Tile> RegisterImage::tiles() const {
  std::set<unsigned> places;
  for (const auto& [key, page] : pages_) places.insert(static_cast<unsigned>(key >> 32));
  return transformed(places, [](unsigned place) { return tile_at(place >> 8, place & 0xFF); });
}

std::uint32_t RegisterImage::program_bytes(Tile tile) const {
  for (std::uint32_t start = program_memory_bytes; start != 0;) {
    start -= 4 * page_words;
    const Page* page = find(tile, Offset{program_memory.value + start});
    if (page != nullptr) return start + 4 * static_cast<std::uint32_t>(std::bit_width(page->written));
  }
  return 0;
}

std::vector<Offset> RegisterImage::written(Tile tile, Offset first, std::uint32_t bytes) const {
  std::vector<Offset> offsets;
  const Page* page = nullptr;
  for (std::uint32_t word = 0; word < bytes / 4; ++word) {
    const Offset offset{first.value + 4 * word};
    if (word == 0 || index_of(offset) == 0) page = find(tile, offset);
    if (page == nullptr) {
      word += page_words - 1 - index_of(offset);
    } else if ((page->written >> index_of(offset) & 1U) != 0) {
      offsets.push_back(offset);
    }
  }
  return offsets;
}

std::vector<std::uint32_t> RegisterImage::program(Tile tile) const {
  std::vector<std::uint32_t> words;
  for (const Offset offset : written(tile, program_memory, program_memory_bytes)) {
    const std::optional<std::uint32_t> word = known(tile, offset);
    if (!word) continue;
    words.resize((offset.value - program_memory.value) / 4);
    words.push_back(*word);
  }
  return words;
}

}  // namespace aieutil
