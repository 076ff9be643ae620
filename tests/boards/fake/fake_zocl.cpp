#include "boards/fake/fake_zocl.hpp"

#include <algorithm>

namespace aieutil::testing {

FakeVersal::Zocl::Zocl(FakeVersal& board) : board_(board) {
  ++board_.node_opens;
  board_.kernel.log("zocl-drm axi:zyxclmm_drm: zocl_create_client: created KDS client for pid(700), ret: 0");
}

FakeVersal::Zocl::~Zocl() {
  for (Slot* slot : locked_) --slot->our_contexts;
  board_.kernel.log("zocl-drm axi:zyxclmm_drm: zocl_destroy_client: client exits pid(700)");
}

SystemResult FakeVersal::Zocl::ioctl(std::uint32_t request, UserMemory argument) {
  const VersalRelease& release = board_.release_;
  const bool renumbered = release.zocl_minor >= 18;
  // DRM looks at the low byte alone, so a number of the other era is another call, not an error.
  const unsigned number = request & 0xFFU;
  if (number == 0x00 && !release.tells_version) return tell_drm_version(argument, "zocl", 0, 0);
  if (number == 0x00) return tell_drm_version(argument, "zocl", 2, release.zocl_minor);
  if (!renumbered && request == 0xC00C6451) return hand_out(argument.get(0), argument, 8);
  if (renumbered && request == 0xC0106459) return hand_out(argument.get(4), argument, 12);
  if (request == (renumbered ? 0xC0206456 : 0xC020644F)) return change_context(argument);
  if (renumbered && request == 0xC018645D) return tell_frequency(argument);
  if (request == 0xC0106440) return create_buffer(argument);
  if (request == (renumbered ? 0xC0186455 : 0xC018644E)) return find_aperture(argument);
  if (request == 0xC0186445) {
    argument.put<std::uint64_t>(16, addresses_.at(argument.get(0)));
    return {};
  }
  if (request == 0xC00C642D) {
    argument.put<int>(8, board_.kernel.install(handles_.at(argument.get(0))));
    return {};
  }
  if (request == 0x40086409) return handles_.erase(argument.get(0)) != 0 ? SystemResult{} : failure(EINVAL);
  const bool resets = number == (renumbered ? 0x5A : 0x52);
  board_.kernel.violations.push_back(fmt::format("{} {:#x} on zocl", resets ? "AIE_RESET" : "wrong ioctl", request));
  return failure(EINVAL);
}

// Only the first slot that has a partition is within reach. zocl's lock keeps a caller out of a teardown.
FakeVersal::Slot* FakeVersal::Zocl::slot_with(std::uint32_t partition_id) {
  Slot* const slot = board_.array_slot();
  if (slot != nullptr && !slot->is_dying) {
    const Partition columns = slot->columns;
    const bool is_whole = columns.width == board_.geometry_.columns;
    if (partition_id == (is_whole ? 1U : columns.width * 256U + columns.first.value)) return slot;
  }
  board_.kernel.log(
      fmt::format("[drm:zocl_aie_request_part_fd [zocl]] AIE partition {} does not exist.", partition_id));
  return nullptr;
}

SystemResult FakeVersal::Zocl::hand_out(std::uint32_t partition_id, UserMemory argument, std::size_t result_offset) {
  Slot* const slot = slot_with(partition_id);
  if (slot == nullptr) return failure(ENODEV);
  ++board_.zocl_handouts;
  ++slot->handouts;
  argument.put<int>(result_offset, board_.hand_out(*slot));
  return {};
}

SystemResult FakeVersal::Zocl::tell_frequency(UserMemory argument) {
  if (argument.get<std::uint8_t>(16) != 0) board_.kernel.violations.emplace_back("the array was re-clocked");
  if (slot_with(argument.get(4)) == nullptr) return failure(ENODEV);
  argument.put<std::uint64_t>(8, 1'250'000'000);
  return {};
}

SystemResult FakeVersal::Zocl::change_context(UserMemory argument) {
  if (argument.get<std::uint64_t>(8) != 16 || argument.get(16) != 0xFFFFFFFF || argument.get(20) != 1 ||
      argument.get(28) > 1) {
    board_.kernel.violations.emplace_back("a context other than a shared one on no compute unit");
  }
  std::string uuid;
  for (std::size_t at = 0; at < 16; ++at) {
    uuid += fmt::format("{}{:02x}", at >= 4 && at <= 10 && at % 2 == 0 ? "-" : "",
                        argument.pointer(0).get<std::uint8_t>(at));
  }
  const auto named = std::ranges::find(board_.slots_, uuid, [](const auto& slot) { return slot.second.uuid; });
  const bool opens = argument.get(28) == 0;
  // zocl reports success when it finds no such xclbin to lock.
  if (named == board_.slots_.end()) return opens ? SystemResult{} : failure(EINVAL);
  Slot& slot = named->second;
  if (opens ? !locked_.insert(&slot).second : locked_.erase(&slot) == 0) return failure(EINVAL);
  slot.our_contexts = opens ? slot.our_contexts + 1 : slot.our_contexts - 1;
  board_.kernel.log(fmt::format("[drm] bitstream {} {}locked, ref={}", uuid, opens ? "" : "un", slot.our_contexts));
  board_.kernel.log(fmt::format("zocl-drm axi:zyxclmm_drm: Client pid(700) {} context", opens ? "add" : "del"));
  return {};
}

SystemResult FakeVersal::Zocl::create_buffer(UserMemory argument) {
  constexpr std::uint64_t contiguous_memory = 256 << 20;
  const auto bytes = argument.get<std::uint64_t>(0);
  if (bytes == 0 || bytes > contiguous_memory) return failure(bytes == 0 ? EINVAL : ENOMEM);
  const auto buffer = std::make_shared<FakeBuffer>(bytes);
  buffer->bank = argument.get(12) & 0xFFFFU;
  handles_[++last_handle_] = buffer;
  addresses_[last_handle_] = 0x8'0000'0000 + contiguous_memory * board_.memory_.size();
  board_.memory_[addresses_[last_handle_]] = buffer;
  argument.put(8, last_handle_);
  return {};
}

SystemResult FakeVersal::ArrayDriver::ioctl(std::uint32_t request, UserMemory argument) {
  if (request == 0xC0104101 && argument.pointer(0).address == 0) {
    argument.put(8, static_cast<std::uint32_t>(board_.slots_.size() + 1));
    return {};
  }
  if (request == 0xC0104103 && board_.release_.has_partition_list) return list_partitions(argument);
  // REQUEST_PART fails on a held array, but on a free one it would take the array from the application.
  board_.kernel.violations.push_back(fmt::format("ioctl {:#x} was tried on /dev/aie0", request));
  return failure(EINVAL);
}

// The count is left as the caller gave it.
SystemResult FakeVersal::ArrayDriver::list_partitions(UserMemory argument) {
  ++board_.list_handouts;
  std::size_t filled = 0;
  for (auto& [number, slot] : board_.slots_) {
    if (!slot.partition) continue;
    const int descriptor = board_.hand_out(slot);
    if (argument.get(8) <= filled) return failure(EINVAL);
    const UserMemory entry{argument.pointer(0).address + 24 * filled++};
    entry.put(0, slot.columns.first.value);
    entry.put(4, slot.columns.width);
    entry.put<int>(20, descriptor);
  }
  return {};
}

}  // namespace aieutil::testing
