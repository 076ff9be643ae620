#pragma once

// The two nodes of a Versal board, as aieutil opens them.

#include <set>

#include "boards/fake/fake_versal.hpp"

namespace aieutil::testing {

class FakeVersal::Zocl final : public FakeFile {
 public:
  explicit Zocl(FakeVersal& board);
  Zocl(const Zocl&) = delete;
  Zocl& operator=(const Zocl&) = delete;
  /// Ends its contexts.
  ~Zocl() override;

  SystemResult ioctl(std::uint32_t request, UserMemory argument) override;
  SharedFile registers(std::uint32_t page) override;

 private:
  SystemResult find_aperture(UserMemory argument);
  [[nodiscard]] Slot* slot_with(std::uint32_t partition_id);
  SystemResult hand_out(std::uint32_t partition_id, UserMemory argument, std::size_t result_offset);
  SystemResult change_context(UserMemory argument);
  SystemResult tell_frequency(UserMemory argument);
  SystemResult create_buffer(UserMemory argument);

  FakeVersal& board_;
  std::set<Slot*> locked_;
  std::map<std::uint32_t, SharedFile> handles_;
  std::map<std::uint32_t, std::uint64_t> addresses_;
  std::uint32_t last_handle_ = 0;
};

class FakeVersal::ArrayDriver final : public FakeFile {
 public:
  explicit ArrayDriver(FakeVersal& board) : board_(board) {}

  SystemResult ioctl(std::uint32_t request, UserMemory argument) override;

 private:
  SystemResult list_partitions(UserMemory argument);

  FakeVersal& board_;
};

}  // namespace aieutil::testing
