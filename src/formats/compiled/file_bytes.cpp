#include "formats/compiled/file_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::compiled {

static_assert(std::endian::native == std::endian::little);

FileBytes::FileBytes(std::string name, std::string content, std::uint64_t first_offset)
    : file_(std::make_shared<const File>(
          File{.name = std::move(name), .content = std::move(content), .first_offset = first_offset})),
      view_(file_->content) {}

FileBytes::FileBytes(const Source& source, std::uint64_t limit, std::string_view kind)
    : FileBytes(source.name(), source.read_all(limit, kind)) {}

void FileBytes::fail(std::uint64_t at, std::string_view problem) const {
  const auto start = static_cast<std::uint64_t>(view_.data() - file_->content.data());
  throw Error("{}: at offset {:#x}: {}", file_->name, file_->first_offset + start + at, problem);
}

void FileBytes::require(std::uint64_t at, std::uint64_t count, std::string_view what) const {
  if (has(at, count)) return;
  fail(at, fmt::format("{} needs {}, and {} has {} left; it is cut short or damaged, so copy or build it again", what,
                       count_of(count, "byte"), what_, size() - std::min(at, size())));
}

std::uint64_t FileBytes::number(std::uint64_t at, unsigned bytes) const {
  require(at, bytes, "a number");
  std::uint64_t value = 0;
  std::memcpy(&value, view_.data() + at, bytes);
  return value;
}

std::vector<std::uint32_t> FileBytes::words(std::uint64_t at, std::uint64_t count) const {
  require(at, 4 * count, "a block of words");
  std::vector<std::uint32_t> values(count);
  if (count != 0) std::memcpy(values.data(), view_.data() + at, 4 * count);
  return values;
}

std::string_view FileBytes::text(std::uint64_t at, std::size_t most) const {
  require(at, 1, "a name");
  const std::string_view from = view_.substr(at, most);
  return from.substr(0, from.find('\0'));
}

FileBytes FileBytes::part(std::uint64_t at, std::uint64_t count, std::string_view what) const {
  require(at, count, what);
  FileBytes inner = *this;
  inner.view_ = view_.substr(at, count);
  inner.what_ = what;
  return inner;
}

FileBytes FileBytes::rest(std::uint64_t at, std::string_view what) const {
  return part(at, at < size() ? size() - at : 1, what);
}

}  // namespace aieutil::compiled
