#include <fmt/core.h>

#include <algorithm>

#include "base/units.hpp"
#include "formats/compiled/cdo.hpp"

namespace aieutil::compiled {
namespace {

constexpr std::string_view pdi_start{"\xDD\0\0\0\x44\x33\x22\x11\x88\x77\x66\x55\xCC\xBB\xAA\x99", 16};
constexpr std::uint32_t boot_header_mark = 0xAA995566;
constexpr std::uint64_t pdi_table_bytes = 128;
constexpr std::uint64_t image_header_bytes = 64;
constexpr std::uint64_t partition_header_bytes = 128;
/// Of images, and of the partitions of each. AMD's loader takes 32.
constexpr std::uint32_t most_pdi_parts = 256;

std::uint64_t word_offset_at(const FileBytes& header, std::uint64_t at) { return std::uint64_t{4} * header.u32(at); }

std::uint32_t part_count_at(const FileBytes& header, std::uint64_t at) {
  if (header.u32(at) > most_pdi_parts) {
    header.fail(at, fmt::format("a PDI cannot have {} parts; the file is damaged", header.u32(at)));
  }
  return header.u32(at);
}

void read_pdi_partition(const FileWindow& pdi, const FileBytes& header, WordAllowance& allowance,
                        std::vector<AddressedWrite>& writes) {
  constexpr Field partition_type = bits(24, 3);
  constexpr std::uint32_t cdo_partition = 2;
  // Regrouping leaves the length and the checksum as they were.
  const bool is_regrouped = header.u32(112) == 1;
  if (!is_regrouped) verify_checksum(header, "the partition header");
  if (partition_type.get(header.u32(36)) != cdo_partition) return;
  const std::uint64_t data = word_offset_at(header, 32);
  const std::uint64_t bytes = is_regrouped ? pdi.size - std::min(data, pdi.size) : word_offset_at(header, 4);
  if (bytes > cdo_limit) {
    header.fail(4,
                fmt::format("the partition has {}; a CDO may have {}", format_bytes(bytes), format_bytes(cdo_limit)));
  }
  const FileBytes cdo = pdi.read(data, bytes, "the partition");
  allowance.spend(bytes / 4, cdo, 0);
  if (is_regrouped) {
    read_regrouped_cdo(cdo, header.u32(116), allowance, writes);
  } else {
    read_cdo(cdo, writes);
  }
}

}  // namespace

bool is_pdi(const FileWindow& file) {
  return file.size >= pdi_start.size() && file.read(0, pdi_start.size(), "a PDI").view() == pdi_start;
}

std::vector<AddressedWrite> read_pdi(const FileWindow& pdi, WordAllowance& allowance) {
  const FileBytes start = pdi.read(0, pdi_start.size() + 4, "the PDI's header");
  if (!start.view().starts_with(pdi_start)) start.fail(0, "a PDI should begin here; the file is damaged");
  const bool can_boot = start.u32(pdi_start.size()) == boot_header_mark;
  const std::uint64_t table_at = can_boot ? pdi.read(0xC4, 4, "the boot header").u32(0) : pdi_start.size();
  const FileBytes table = pdi.read(table_at, pdi_table_bytes, "the PDI's table");
  verify_checksum(table, "the PDI's table");

  std::vector<AddressedWrite> writes;
  const std::uint32_t images = part_count_at(table, 4);
  for (std::uint32_t index = 0; index < images; ++index) {
    const FileBytes image =
        pdi.read(word_offset_at(table, 8) + index * image_header_bytes, image_header_bytes, "an image header");
    verify_checksum(image, "the image header");
    if (images > 1 && !image.text(16, 16).starts_with("aie")) continue;
    std::uint64_t next = word_offset_at(image, 0);
    for (std::uint32_t left = part_count_at(image, 4); left > 0; --left) {
      const FileBytes header = pdi.read(next, partition_header_bytes, "a partition header");
      allowance.spend(partition_header_bytes, header, 0);
      read_pdi_partition(pdi, header, allowance, writes);
      next = word_offset_at(header, 12);
    }
  }
  return writes;
}

}  // namespace aieutil::compiled
