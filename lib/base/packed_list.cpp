#include "base/packed_list.hpp"

namespace aieutil {

const char* PackedStore::bytes_of(std::size_t index) const {
  const Place& place = places_.at(index);
  return blocks_[place.block].data() + place.offset;
}

PackedStore::Place PackedStore::put(std::string_view bytes) {
  constexpr std::size_t block_bytes = 1 << 15;
  if (blocks_.empty() || blocks_.back().size() + bytes.size() > block_bytes)
    blocks_.emplace_back().reserve(block_bytes);
  const Place place{.block = static_cast<std::uint32_t>(blocks_.size() - 1),
                    .offset = static_cast<std::uint32_t>(blocks_.back().size()),
                    .room = static_cast<std::uint32_t>(bytes.size())};
  blocks_.back() += bytes;
  return place;
}

void PackedStore::replace(std::size_t index, std::string_view bytes) {
  Place& place = places_.at(index);
  if (bytes.size() > place.room) {
    place = put(bytes);
  } else {
    blocks_[place.block].replace(place.offset, bytes.size(), bytes);
  }
}

void PackedStore::arrange(const std::vector<std::size_t>& order) {
  std::deque<Place> arranged;
  for (const std::size_t index : order) arranged.push_back(places_.at(index));
  places_ = std::move(arranged);
}

std::uint32_t TextPool::number_of(std::string_view text) {
  if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
  const auto number = static_cast<std::uint32_t>(texts_.size());
  numbers_.emplace(texts_.emplace_back(text), number);
  return number;
}

}  // namespace aieutil
