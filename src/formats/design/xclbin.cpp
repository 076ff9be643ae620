#include "formats/design/xclbin.hpp"

#include "arch/geometry.hpp"
#include "base/error.hpp"

namespace aieutil::design {
namespace {

// The layout is that of XRT's xclbin.h.
constexpr std::string_view xclbin_magic{"xclbin2\0", 8};
constexpr std::uint64_t section_count_at = 448;
constexpr std::uint64_t section_table_at = 456;
constexpr std::uint32_t most_sections = 0x10000;
constexpr std::size_t section_row_bytes = 40;
constexpr std::size_t section_offset_at = 24;
constexpr std::size_t section_size_at = 32;
// Within an AIE_PARTITION section.
constexpr std::uint64_t partition_width_at = 32;
constexpr std::uint64_t start_count_at = 40;
constexpr std::uint64_t start_list_at = 44;

template <typename Number>
Number from_little_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t at = sizeof(Number); at-- > 0;) number = number << 8 | static_cast<unsigned char>(bytes[at]);
  return static_cast<Number>(number);
}

std::string bytes_at(const Source& source, std::uint64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  if (offset > source.size() || source.read_at(offset, bytes) != count) {
    throw Error("{} is cut short or damaged: it ends within the xclbin's headers", source.name());
  }
  return bytes;
}

template <typename Number>
Number number_at(const Source& source, std::uint64_t offset) {
  return from_little_endian<Number>(bytes_at(source, offset, sizeof(Number)));
}

}  // namespace

bool is_xclbin(const Source& source) { return source.head(xclbin_magic.size()) == xclbin_magic; }

Xclbin::Xclbin(SharedSource source) : source_(std::move(source)) {
  const auto count = number_at<std::uint32_t>(*source_, section_count_at);
  if (count > most_sections) {
    throw Error("{} is damaged: it claims {} sections, and an xclbin may have {}", source_->name(), count,
                most_sections);
  }
  table_ = bytes_at(*source_, section_table_at, count * section_row_bytes);
}

SharedSource Xclbin::section(SectionKind kind) const {
  for (std::string_view row = table_; !row.empty(); row.remove_prefix(section_row_bytes)) {
    const auto offset = from_little_endian<std::uint64_t>(row.substr(section_offset_at));
    const auto size = from_little_endian<std::uint64_t>(row.substr(section_size_at));
    if (from_little_endian<std::uint32_t>(row) != static_cast<std::uint32_t>(kind) || size == 0) continue;
    if (offset > source_->size() || size > source_->size() - offset) {
      throw Error("{} is cut short or damaged: section {} has {} bytes at offset {}, and the file ends at {}",
                  source_->name(), static_cast<std::uint32_t>(kind), size, offset, source_->size());
    }
    return slice_source(source_, offset, size);
  }
  return nullptr;
}

std::optional<Partition> Xclbin::partition() const {
  const SharedSource bytes = section(SectionKind::aie_partition);
  if (!bytes) return std::nullopt;
  const unsigned width = number_at<std::uint16_t>(*bytes, partition_width_at);
  const bool has_starts = number_at<std::uint32_t>(*bytes, start_count_at) != 0;
  const unsigned first =
      has_starts ? number_at<std::uint16_t>(*bytes, number_at<std::uint32_t>(*bytes, start_list_at)) : 0U;
  if (first + width > Geometry::most_columns) {
    throw Error("{} is damaged: it claims a partition of {} columns from column {}", source_->name(), width, first);
  }
  return Partition{.first = ArrayColumn{static_cast<std::uint8_t>(first)}, .width = static_cast<std::uint8_t>(width)};
}

}  // namespace aieutil::design
