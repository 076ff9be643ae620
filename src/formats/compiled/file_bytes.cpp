#include "formats/compiled/file_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"

namespace aieutil::compiled {

namespace {

static_assert(std::endian::native == std::endian::little);

std::string shortfall(std::string_view part, std::uint64_t count, std::string_view whole, std::uint64_t left) {
  return fmt::format("{} needs {}, and {} has {} left; it is cut short or damaged, so copy or build it again", part,
                     count_of(count, "byte"), whole, left);
}

}  // namespace

void fail_at(std::string_view file, std::uint64_t offset, std::string_view problem) {
  throw Error("{}: at offset {:#x}: {}", file, offset, problem);
}

FileWindow FileWindow::part(std::uint64_t at, std::uint64_t count, std::string_view name) const {
  if (at > size || count > size - at) {
    fail_at(source.name(), offset + at, shortfall(name, count, what, size - std::min(at, size)));
  }
  return {.source = source, .offset = offset + at, .size = count, .what = name};
}

FileBytes FileWindow::read(std::uint64_t at, std::uint64_t count, std::string_view name) const {
  std::string content(part(at, count, name).size, '\0');
  content.resize(source.read_at(offset + at, content));
  return FileBytes(source.name(), std::move(content), offset + at).part(0, count, name);
}

FileBytes::FileBytes(std::string name, std::string content, std::uint64_t first_offset)
    : file_(std::make_shared<const File>(
          File{.name = std::move(name), .content = std::move(content), .first_offset = first_offset})),
      view_(file_->content) {}

FileBytes::FileBytes(const Source& source, std::uint64_t limit, std::string_view kind)
    : FileBytes(source.name(), source.read_all(limit, kind)) {}

std::uint64_t FileBytes::file_offset() const {
  return file_->first_offset + static_cast<std::uint64_t>(view_.data() - file_->content.data());
}

void FileBytes::fail(std::uint64_t at, std::string_view problem) const {
  fail_at(file_->name, file_offset() + at, problem);
}

void FileBytes::require(std::uint64_t at, std::uint64_t count, std::string_view what) const {
  if (!has(at, count)) fail(at, shortfall(what, count, what_, size() - std::min(at, size())));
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
