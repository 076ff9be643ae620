// The layout: six magic bytes, a version, the header's length (16 bits in version 1, then 32), and a header such as
// {'descr': '<u4', 'fortran_order': False, 'shape': (2048,), }. The elements follow.
#include "formats/trace/numpy_file.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/spool.hpp"
#include "base/text.hpp"

namespace aieutil::trace {
namespace {

constexpr std::string_view numpy_magic = "\x93NUMPY";
constexpr std::size_t longest_numpy_header = 1 << 16;

/// What follows `key` in the header, between the next `opening` and `closing`.
std::string_view numpy_field(std::string_view header, std::string_view key, char opening, char closing) {
  const std::size_t at = header.find(key);
  const std::size_t first = at == std::string_view::npos ? at : header.find(opening, at + key.size());
  if (first == std::string_view::npos) return {};
  return header.substr(first + 1, header.find(closing, first + 1) - first - 1);
}

/// For a list of Python's integers, which numpy stores in 64 bits each. Nothing if any is not a 32-bit word.
SharedSource narrowed(const Source& wide) {
  SpoolOutput spool(wide.name());
  std::vector<std::int64_t> numbers(1 << 13);
  for (std::uint64_t offset = 0; offset < wide.size(); offset += numbers.size() * sizeof(std::int64_t)) {
    const std::size_t bytes =
        wide.read_at(offset, {reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(std::int64_t)});
    for (const std::int64_t& number : std::span(numbers).first(bytes / sizeof(std::int64_t))) {
      if (number < INT32_MIN || number > UINT32_MAX) return nullptr;
      spool.write({reinterpret_cast<const char*>(&number), sizeof(std::uint32_t)});
    }
  }
  return spool.finish();
}

}  // namespace

SharedSource words_of_numpy_file(const SharedSource& file) {
  const std::string head = file->head(longest_numpy_header);
  if (!head.starts_with(numpy_magic)) return nullptr;
  const std::size_t length_bytes = head.size() > numpy_magic.size() && head[numpy_magic.size()] == 1 ? 2 : 4;
  const std::size_t header_start = numpy_magic.size() + 2 + length_bytes;
  std::uint32_t length = 0;
  if (head.size() >= header_start) std::memcpy(&length, &head[header_start - length_bytes], length_bytes);
  if (head.size() < header_start + length) throw Error("{}: the header of this numpy file is cut short", file->name());

  const std::string_view header = std::string_view(head).substr(header_start, length);
  const std::string_view type = numpy_field(header, "'descr'", '\'', '\'');
  const std::uint64_t element_bytes = type.size() > 2 ? parse_unsigned(type.substr(2)).value_or(0) : 0;
  std::uint64_t bytes = element_bytes;
  unsigned long_sides = 0;
  for (const std::string_view side : split(numpy_field(header, "'shape'", '(', ')'), ',')) {
    const std::uint64_t count = parse_unsigned(trim(side)).value_or(1);
    long_sides += count > 1 ? 1 : 0;
    if (__builtin_mul_overflow(bytes, count, &bytes)) bytes = UINT64_MAX;
  }
  const bool is_transposed = long_sides > 1 && header.find("True") != std::string_view::npos;
  if (element_bytes == 0 || type.front() == '>' || is_transposed || type.substr(1, 1).find_first_of("uiV") != 0) {
    throw Error("{}: a numpy array of type {}{} is no trace; save the buffer as one row of numpy.uint32", file->name(),
                quote(type), is_transposed ? " in Fortran order" : "");
  }
  const SharedSource elements = slice_source(file, header_start + length, bytes);
  if (elements->size() < bytes) {
    throw Error("{} is cut short: its header promises {} and {} follow; copy it again", file->name(),
                count_of(bytes, "byte"), count_of(elements->size(), "byte"));
  }
  const SharedSource words = element_bytes == sizeof(std::int64_t) ? narrowed(*elements) : nullptr;
  return words ? words : elements;
}

}  // namespace aieutil::trace
