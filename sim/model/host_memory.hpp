#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "driver/device.hpp"
#include "sim/model/sparse_memory.hpp"

namespace aieutil::sim {

/// The trace buffers, as an interface DMA reaches them. Each has 4 GiB of addresses to itself; the lowest 4 GiB are
/// the workload's, whose data is not kept.
class HostMemory {
 public:
  static constexpr std::uint64_t largest_buffer = std::uint64_t{1} << 32;

  [[nodiscard]] BufferId create(std::uint64_t bytes);
  void release(BufferId id);

  /// These three throw for a buffer that does not exist.
  [[nodiscard]] std::uint64_t size_of(BufferId id) const { return find(id).bytes; }
  [[nodiscard]] std::uint64_t address_of(BufferId id) const;
  std::size_t read(BufferId id, std::uint64_t offset, std::span<char> bytes) const;

  /// What falls in no buffer is dropped.
  void write(std::uint64_t address, std::span<const std::uint32_t> words);

  /// What a compiled design's own trace has sent to the host, by the channel that took it.
  std::map<TilePort, std::vector<std::uint32_t>> design_trace;

  static void saved(auto& self, auto& archive) { archive(self.design_trace, self.buffers_, self.last_id_); }

 private:
  struct Allocation {
    BufferId id;
    std::uint64_t bytes = 0;
    SparseMemory contents;

    static void saved(auto& self, auto& archive) { archive(self.id, self.bytes, self.contents); }
  };
  [[nodiscard]] const Allocation& find(BufferId id) const;

  /// By the upper part of their address.
  std::map<std::uint64_t, Allocation> buffers_;
  BufferId last_id_;
};

}  // namespace aieutil::sim
