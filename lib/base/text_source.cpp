#include "base/text_source.hpp"

#include <iconv.h>

#include <array>

#include "base/error.hpp"
#include "base/spool.hpp"

namespace aieutil {
namespace {

constexpr std::size_t text_chunk = 1 << 16;

struct Mark {
  std::string_view bytes;
  const char* encoding;
  /// The C library has this one built in, for an image that lacks iconv's modules. It stops at U+FFFF.
  const char* built_in = nullptr;
};
constexpr std::array marks{Mark{"\xEF\xBB\xBF", "UTF-8"}, Mark{"\xFF\xFE", "UTF-16LE", "UCS-2LE"},
                           Mark{"\xFE\xFF", "UTF-16BE", "UCS-2BE"}};

const Mark* mark_of(const Source& source) {
  for (const Mark& mark : marks) {
    if (source.head(mark.bytes.size()) == mark.bytes) return &mark;
  }
  return nullptr;
}

SharedSource decode_utf16(const Source& source, const Mark& mark) {
  const auto failed = [](iconv_t opened) { return reinterpret_cast<std::intptr_t>(opened) == -1; };
  iconv_t opened = ::iconv_open("UTF-8", mark.encoding);
  if (failed(opened)) opened = ::iconv_open("UTF-8", mark.built_in);
  if (failed(opened)) throw Error("{}: this system cannot decode {}; save it as UTF-8", source.name(), mark.encoding);
  const std::unique_ptr<void, int (*)(iconv_t)> decoder(opened, ::iconv_close);
  SpoolOutput converted(source.name());
  std::string chunk(4096, '\0');
  std::string text(2 * chunk.size(), '\0');
  for (std::uint64_t offset = mark.bytes.size(); offset < source.size();) {
    char* from = chunk.data();
    char* to = text.data();
    std::size_t left = source.read_at(offset, chunk);
    std::size_t room = text.size();
    ::iconv(decoder.get(), &from, &left, &to, &room);
    converted.write(from == chunk.data() ? "\xEF\xBF\xBD" : std::string_view(text.data(), to));
    offset += from == chunk.data() ? 2 : static_cast<std::uint64_t>(from - chunk.data());
  }
  return converted.finish();
}

}  // namespace

std::string_view marked_encoding(const Source& source) {
  const Mark* mark = mark_of(source);
  return mark == nullptr ? "" : mark->encoding;
}

SharedSource as_utf8(SharedSource source) {
  const Mark* mark = mark_of(*source);
  if (mark == nullptr) return source;
  return mark->built_in == nullptr ? slice_source(source, mark->bytes.size(), source->size())
                                   : decode_utf16(*source, *mark);
}

std::string text_head(const Source& source, std::size_t count) {
  const SharedSource text = as_utf8(memory_source(source.name(), source.head(count)));
  return text->head(text->size());
}

void refuse_unmarked_utf16(const Source& source) {
  const std::string head = source.head(16);
  if (head.size() < 4) return;
  const std::size_t zero = head[0] == '\0' ? 0 : 1;
  for (std::size_t at = 0; at < head.size(); ++at) {
    if (at % 2 == zero ? head[at] != '\0' : head[at] < '\t' || head[at] > '~') return;
  }
  throw Error(
      "{} looks like UTF-16 without a byte order mark; save it as UTF-8, or convert it with 'iconv -f {} -t UTF-8'",
      source.name(), zero == 0 ? "UTF-16BE" : "UTF-16LE");
}

LineReader::LineReader(SharedSource source) : source_(as_utf8(std::move(source))) {
  refill();
  if (buffer_.find('\n') == std::string::npos && buffer_.find('\r') != std::string::npos) line_end_ = '\r';
}

bool LineReader::refill() {
  buffer_.erase(0, std::exchange(position_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + text_chunk);
  const std::size_t count = source_->read_at(source_offset_, std::span(buffer_).subspan(kept));
  source_offset_ += count;
  buffer_.resize(kept + count);
  return count != 0;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find(line_end_, position_);
  while (end == std::string::npos && buffer_.size() - position_ < longest_line) {
    const std::size_t searched = buffer_.size() - position_;
    if (!refill()) break;
    end = buffer_.find(line_end_, searched);
  }
  if (end == std::string::npos && position_ == buffer_.size()) return std::nullopt;
  if (line_ended_) ++line_number_;
  line_ended_ = end != std::string::npos;
  std::string_view line = std::string_view(buffer_).substr(position_, line_ended_ ? end - position_ : longest_line);
  position_ += line.size() + (line_ended_ ? 1 : 0);
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace aieutil
