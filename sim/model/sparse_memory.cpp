#include "sim/model/sparse_memory.hpp"

#include <algorithm>

namespace aieutil::sim {
namespace {

constexpr std::size_t page_bytes = 4096;

}  // namespace

void SparseMemory::read(std::uint64_t address, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const std::size_t start = address % page_bytes;
    const std::size_t count = std::min(bytes.size(), page_bytes - start);
    const auto page = pages_.find(address / page_bytes);
    const bool written = page != pages_.end() && start < page->second.size();
    const std::size_t copied = written ? page->second.copy(bytes.data(), count, start) : 0;
    std::fill(bytes.data() + copied, bytes.data() + count, '\0');
    address += count;
    bytes = bytes.subspan(count);
  }
}

void SparseMemory::write(std::uint64_t address, std::span<const char> bytes) {
  while (!bytes.empty()) {
    const std::size_t start = address % page_bytes;
    const std::size_t count = std::min(bytes.size(), page_bytes - start);
    std::string& page = pages_[address / page_bytes];
    if (page.size() < start + count) page.resize(start + count);
    std::copy_n(bytes.data(), count, page.data() + start);
    address += count;
    bytes = bytes.subspan(count);
  }
}

}  // namespace aieutil::sim
