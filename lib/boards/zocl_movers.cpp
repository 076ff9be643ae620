#include "boards/zocl_movers.hpp"

#include <cstring>

#include "boards/versal_abi.hpp"

namespace aieutil::boards {

std::vector<TraceMover> movers_in(std::string_view debug_layout, std::uint64_t slot) {
  constexpr std::size_t first_entry = 8;
  constexpr Field serves_array = bit(0);
  constexpr Field width = bits(1, 2);
  constexpr Field bank = bits(3, 5);
  std::uint16_t count = 0;
  if (debug_layout.size() >= sizeof count) std::memcpy(&count, debug_layout.data(), sizeof count);
  std::vector<TraceMover> movers;
  for (std::size_t index = 0; index < count; ++index) {
    abi::DebugEntry entry{};
    const std::size_t offset = first_entry + index * sizeof entry;
    if (debug_layout.size() < offset + sizeof entry) {
      throw Error("the xclbin's debug_ip_layout lists {} entries, but ends at byte {}", count, debug_layout.size());
    }
    std::memcpy(&entry, &debug_layout[offset], sizeof entry);
    if (entry.type != abi::debug_type_mover || !serves_array.is_set(entry.properties)) continue;
    movers.push_back({.base = entry.base,
                      .word_bytes = static_cast<std::uint8_t>(width.get(entry.properties) == 2 ? 16 : 8),
                      .major_version = entry.major,
                      .may_circle = entry.major > 1 || (entry.major == 1 && entry.minor > 0),
                      .bank = static_cast<std::uint16_t>(slot << 11U | bank.get(entry.properties))});
  }
  return movers;
}

std::vector<TraceMover> loaded_movers(Kernel& kernel, const VersalSysfs& sysfs, const std::optional<SeenLogic>& seen) {
  const std::vector<XclbinSlot> slots = sysfs.slots();
  for (const XclbinSlot& slot : slots) {
    if (seen && seen->uuid == slot.uuid) return movers_in(seen->debug_layout, slot.number);
  }
  if (slots.empty()) return {};
  // With several, zocl would write past the end of a buffer in the kernel.
  if (slots.size() > 1) {
    throw Error(
        "zocl has several xclbins, and cannot safely be asked for their trace movers; let 'aieutil record -- COMMAND' "
        "start the application, and so see what it loads");
  }
  return movers_in(node_text(kernel, sysfs.zocl_path("debug_ip_layout")).value_or(""), slots.front().number);
}

std::span<char> Apertures::find(std::uint64_t base) {
  if (const auto known = mapped_.find(base); known != mapped_.end()) return known->second;
  const DrmNode& node = zocl_.node();
  abi::ZoclAperture aperture{.address = base};
  const SystemResult found = node.version < abi::renumbered_zocl ? node.file.call(abi::old_zocl_aperture, aperture)
                                                                 : node.file.call(abi::zocl_aperture, aperture);
  // An earlier zocl succeeds, and puts the error in the index.
  if (found.error == EINVAL || (found && aperture.index < 0)) return {};
  std::span<char> mapping;
  const SystemResult result =
      found ? kernel_.map_registers(node.file.get(), static_cast<std::uint32_t>(aperture.index), mapping) : found;
  if (!result) throw system_error(fmt::format("cannot reach the trace mover at {:#x}", base), result.error);
  return mapped_[base] = mapping;
}

std::span<char> Apertures::at(std::uint64_t base) {
  const std::span<char> mapping = find(base);
  if (mapping.empty()) throw Error("zocl offers no registers for the trace mover at {:#x}", base);
  return mapping;
}

void Apertures::close() noexcept {
  for (const auto& [base, mapping] : mapped_) kernel_.unmap(mapping);
  mapped_.clear();
}

}  // namespace aieutil::boards
