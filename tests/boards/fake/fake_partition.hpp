#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "boards/fake/fake_kernel.hpp"
#include "sim/simulator/simulator.hpp"

namespace aieutil::testing {

/// A dma-buf from zocl.
class FakeBuffer final : public FakeFile {
 public:
  explicit FakeBuffer(std::uint64_t bytes) : memory_((bytes + 4095) / 4096 * 4096, '\x5A') {}
  std::span<char> memory() override { return memory_; }

  /// The low half of the flags that it was made with.
  std::uint32_t bank = 0;

 private:
  std::string memory_;
};

/// The one open file of a Versal partition that covers the array, with the simulator as its silicon. It remembers no
/// owner for anything, and closing a descriptor changes nothing.
class FakePartition final : public FakeFile {
 public:
  FakePartition(FakeKernel& kernel, std::unique_ptr<sim::Simulator> silicon);

  [[nodiscard]] sim::Simulator& silicon() { return *silicon_; }
  /// The compiler's reservations, and those made at run time by anyone.
  std::set<Resource> static_reservations;
  std::set<Resource> reservations;
  [[nodiscard]] std::size_t attachments() const { return attached_.size(); }
  /// Describes each register that was written through the kernel and does not hold what it first held.
  [[nodiscard]] std::vector<std::string> changed_registers();
  /// Where the silicon has a buffer that is to be filled from its start. Nothing unless it is attached.
  [[nodiscard]] std::optional<std::uint64_t> address_on_silicon(const SharedFile& buffer);
  /// Lets what the DMA has written show in the buffers.
  void publish_buffers();

  SystemResult read_at(std::uint64_t offset, std::span<char> bytes) override;
  SystemResult ioctl(std::uint32_t request, UserMemory argument) override;

 private:
  struct Attachment {
    BufferId on_silicon;
    std::uint64_t address = 0;
    unsigned references = 0;
    /// Where descriptors have pointed.
    std::set<std::uint64_t> starts;
  };

  /// Nothing if the kernel would refuse the access.
  [[nodiscard]] std::optional<std::pair<Tile, Offset>> locate(std::uint64_t address, std::size_t bytes);
  [[nodiscard]] std::optional<Unit> unit_at(unsigned column, unsigned row, unsigned module) const;
  [[nodiscard]] std::vector<Resource> free_resources(UserMemory request) const;
  [[nodiscard]] std::optional<Resource> resource_at(UserMemory record) const;
  SystemResult dispatch(std::uint32_t request, UserMemory argument);
  SystemResult write_register(UserMemory argument);
  SystemResult run_transaction(UserMemory argument);
  SystemResult attach(int descriptor);
  SystemResult detach(int descriptor);
  SystemResult set_descriptor(UserMemory argument);
  SystemResult reserve(UserMemory argument);
  SystemResult reserve_broadcast(UserMemory argument);

  FakeKernel& kernel_;
  std::unique_ptr<sim::Simulator> silicon_;
  Geometry geometry_;
  std::map<SharedFile, Attachment> attached_;
  std::map<std::pair<Tile, Offset>, std::uint32_t> first_values_;
};

}  // namespace aieutil::testing
