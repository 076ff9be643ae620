#include "sim/model/host_memory.hpp"

#include <algorithm>

namespace aieutil::sim {
namespace {

/// Descriptors have 48 address bits. Ids never repeat; addresses do, after this many buffers.
constexpr std::uint64_t address_windows = 0xFFFF;

std::uint64_t window_of(BufferId id) { return 1 + id.value % address_windows; }

}  // namespace

BufferId HostMemory::create(std::uint64_t bytes) {
  if (bytes == 0 || bytes > largest_buffer) {
    throw Error("the simulator has no trace buffer of {}; the largest is {}", format_bytes(bytes),
                format_bytes(largest_buffer));
  }
  if (buffers_.size() >= address_windows) throw Error("the simulator has run out of trace buffers; load it again");
  do {
    ++last_id_.value;
  } while (!buffers_.try_emplace(window_of(last_id_), Allocation{.id = last_id_, .bytes = bytes}).second);
  return last_id_;
}

void HostMemory::release(BufferId id) {
  const auto found = buffers_.find(window_of(id));
  if (found != buffers_.end() && found->second.id == id) buffers_.erase(found);
}

const HostMemory::Allocation& HostMemory::find(BufferId id) const {
  const auto found = buffers_.find(window_of(id));
  if (found == buffers_.end() || found->second.id != id) throw Error("the simulator has no trace buffer {}", id.value);
  return found->second;
}

std::uint64_t HostMemory::address_of(BufferId id) const { return window_of(find(id).id) * largest_buffer; }

std::size_t HostMemory::read(BufferId id, std::uint64_t offset, std::span<char> bytes) const {
  const Allocation& buffer = find(id);
  const std::size_t count = offset < buffer.bytes ? std::min<std::uint64_t>(bytes.size(), buffer.bytes - offset) : 0;
  buffer.contents.read(offset, bytes.first(count));
  return count;
}

void HostMemory::write(std::uint64_t address, std::span<const std::uint32_t> words) {
  const auto found = buffers_.find(address / largest_buffer);
  if (found == buffers_.end()) return;
  found->second.contents.write(address % largest_buffer,
                               {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace aieutil::sim
