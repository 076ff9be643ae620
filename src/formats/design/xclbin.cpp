#include "formats/design/xclbin.hpp"

#include <algorithm>

#include "arch/geometry.hpp"
#include "base/error.hpp"
#include "formats/compiled/cdo.hpp"

namespace aieutil::design {
namespace {

// The layout is that of XRT's xclbin.h.
constexpr std::string_view xclbin_magic{"xclbin2\0", 8};
constexpr std::uint64_t section_count_at = 448;
constexpr std::uint64_t section_table_at = 456;
constexpr std::uint32_t most_sections = 0x10000;
constexpr std::uint64_t section_row_bytes = 40;
constexpr std::uint64_t section_offset_at = 24;
constexpr std::uint64_t section_size_at = 32;

// Within an AIE_PARTITION section. A list is a count and then an offset.
constexpr std::uint64_t partition_width_at = 32;
constexpr std::uint64_t start_list_at = 40;
constexpr std::uint64_t pdi_list_at = 120;
constexpr std::uint64_t pdi_entry_bytes = 96;
constexpr std::uint64_t pdi_image_at = 16;
constexpr std::uint32_t most_pdis = 256;

/// Whoever shares an xclbin for its metadata may have put zeros in place of its code.
bool is_blanked(const compiled::FileWindow& image) {
  const compiled::FileBytes start = image.read(0, std::min<std::uint64_t>(image.size, 512), "the PDI");
  return start.view().find_first_not_of('\0') == std::string_view::npos;
}

}  // namespace

bool is_xclbin(const Source& source) { return source.head(xclbin_magic.size()) == xclbin_magic; }

Xclbin::Xclbin(SharedSource source) : source_(std::move(source)) {
  const compiled::FileWindow file = compiled::whole_file(*source_);
  const compiled::FileBytes header = file.read(0, section_table_at, "the xclbin's header");
  const std::uint32_t count = header.u32(section_count_at);
  if (count > most_sections) {
    header.fail(section_count_at,
                fmt::format("it claims {} sections, and an xclbin may have {}; it is damaged", count, most_sections));
  }
  table_ = file.read(section_table_at, count * section_row_bytes, "the table of sections");
}

std::optional<compiled::FileWindow> Xclbin::window(SectionKind kind) const {
  for (std::uint64_t row = 0; row < table_.size(); row += section_row_bytes) {
    const std::uint64_t offset = table_.u64(row + section_offset_at);
    const std::uint64_t size = table_.u64(row + section_size_at);
    if (table_.u32(row) != static_cast<std::uint32_t>(kind) || size == 0) continue;
    if (offset > source_->size() || size > source_->size() - offset) {
      throw Error("{} is cut short or damaged: section {} has {} bytes at offset {}, and the file ends at {}",
                  source_->name(), static_cast<std::uint32_t>(kind), size, offset, source_->size());
    }
    return compiled::whole_file(*source_).part(offset, size, "the section");
  }
  return std::nullopt;
}

SharedSource Xclbin::section(SectionKind kind) const {
  const std::optional<compiled::FileWindow> found = window(kind);
  return found ? slice_source(source_, found->offset, found->size) : nullptr;
}

SharedSource Xclbin::metadata() const {
  SharedSource for_trace = section(SectionKind::aie_trace_metadata);
  return for_trace ? for_trace : section(SectionKind::aie_metadata);
}

std::optional<Partition> Xclbin::partition() const {
  const std::optional<compiled::FileWindow> found = window(SectionKind::aie_partition);
  if (!found) return std::nullopt;
  const compiled::FileBytes header = found->read(0, start_list_at + 8, "the partition's description");
  const unsigned width = header.u16(partition_width_at);
  const bool has_starts = header.u32(start_list_at) != 0;
  const unsigned first = has_starts ? found->read(header.u32(start_list_at + 4), 2, "a start column").u16(0) : 0U;
  if (first + width > Geometry::most_columns) {
    header.fail(partition_width_at,
                fmt::format("it claims a partition of {} columns from column {}; it is damaged", width, first));
  }
  return Partition{.first = ArrayColumn{static_cast<std::uint8_t>(first)}, .width = static_cast<std::uint8_t>(width)};
}

std::vector<compiled::FileWindow> Xclbin::pdis() const {
  std::vector<compiled::FileWindow> images;
  if (const auto found = window(SectionKind::aie_partition); found && found->size >= pdi_list_at + 8) {
    const compiled::FileBytes list = found->read(pdi_list_at, 8, "the list of PDIs");
    if (list.u32(0) > most_pdis) {
      list.fail(0, fmt::format("it claims {} PDIs, and an xclbin may have {}; it is damaged", list.u32(0), most_pdis));
    }
    const compiled::FileBytes entries = found->read(list.u32(4), list.u32(0) * pdi_entry_bytes, "the list of PDIs");
    for (std::uint64_t at = pdi_image_at; at < entries.size(); at += pdi_entry_bytes) {
      const compiled::FileWindow image = found->part(entries.u32(at + 4), entries.u32(at), "the PDI");
      if (!is_blanked(image)) images.push_back(image);
    }
  }
  // On other devices this section may hold an image of another kind.
  if (const auto found = window(SectionKind::pdi); images.empty() && found && compiled::is_pdi(*found)) {
    images.push_back(*found);
  }
  return images;
}

}  // namespace aieutil::design
