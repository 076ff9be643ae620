#include "formats/spans/trace_file.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/error.hpp"
#include "model/clock_sample.hpp"

namespace aieutil::host_spans {
namespace {

namespace file = host_trace::file;
using host_trace::Payload;

constexpr std::string_view file_magic(file::magic, sizeof file::magic);

/// Takes values from the front of a block. Past its end they are 0, and `failed` says so.
class BlockCursor {
 public:
  explicit BlockCursor(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view bytes(std::size_t count) {
    failed_ |= count > rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename Plain>
  Plain plain() {
    Plain value{};
    const std::string_view taken = bytes(sizeof value);
    if (!failed_) std::memcpy(&value, taken.data(), sizeof value);
    return value;
  }

  std::uint64_t varint() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = plain<std::uint8_t>();
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
    failed_ = true;
    return 0;
  }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

Payload take_payload(BlockCursor& cursor, Payload::Type type) {
  switch (type) {
    case Payload::Type::none: break;
    case Payload::Type::integer: {
      const std::uint64_t zigzag = cursor.varint();
      return static_cast<std::int64_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
    }
    case Payload::Type::real: return cursor.plain<double>();
    case Payload::Type::text: return cursor.bytes(cursor.plain<std::uint8_t>());
  }
  return {};
}

bool read_events(BlockCursor& cursor, BlockListener& listener) {
  const auto head = cursor.plain<file::EventsHead>();
  if (cursor.failed() || head.time_ns < 0 || head.time_ns > latest_tick) return false;
  listener.thread(head);
  host_trace::Event event{.time_ns = head.time_ns};
  for (std::uint32_t index = 0; index < head.events; ++index) {
    const auto first = cursor.plain<std::uint8_t>();
    const std::uint64_t name_and_type = cursor.varint();
    const std::uint64_t step = cursor.varint();
    if (name_and_type >> file::name_shift > UINT16_MAX || std::cmp_greater(step, latest_tick - event.time_ns))
      return false;
    event.kind = static_cast<host_trace::EventKind>(first >> file::kind_shift);
    event.channel = first % host_trace::channel_count;
    event.name_id = static_cast<std::uint16_t>(name_and_type >> file::name_shift);
    event.time_ns += static_cast<std::int64_t>(step);
    for (std::size_t value = 0; value < host_trace::value_count(event.kind); ++value)
      event.values[value] = cursor.varint();
    event.payload = take_payload(cursor, static_cast<Payload::Type>(name_and_type % (1U << file::name_shift)));
    if (cursor.failed() || !listener.event(event)) return false;
  }
  return cursor.rest().empty();
}

/// Of a block that is not `whole`, only the events are of use.
bool read_block(file::BlockType type, std::string_view body, bool whole, std::uint32_t version,
                BlockListener& listener) {
  BlockCursor cursor(body);
  if (type == file::BlockType::events) return read_events(cursor, listener);
  if (!whole) return false;
  if (type == file::BlockType::losses && body.size() == sizeof(file::Losses)) {
    listener.losses(cursor.plain<file::Losses>());
    return true;
  }
  if (type == file::BlockType::others && body.size() == sizeof(std::uint32_t) && version > 1) {
    listener.others(cursor.plain<std::uint32_t>());
    return true;
  }
  const auto id = cursor.plain<std::uint16_t>();
  if (type != file::BlockType::name || cursor.failed() || cursor.rest().size() > host_trace::longest_name) return false;
  listener.name(id, cursor.rest());
  return true;
}

/// Shows pieces of a file, and reads at least `least` bytes at a time.
class FileWindow {
 public:
  FileWindow(const Source& source, std::uint64_t end, std::size_t least) : source_(source), end_(end), least_(least) {}

  /// Fewer only at the end. Valid until the next call.
  BlockCursor at(std::uint64_t offset, std::size_t count) {
    const std::uint64_t left = end_ - std::min(offset, end_);
    count = std::min<std::uint64_t>(count, left);
    if (offset < start_ || offset + count > start_ + bytes_.size()) {
      start_ = offset;
      bytes_.resize(std::min<std::uint64_t>(std::max(count, least_), left));
      bytes_.resize(bytes_.empty() ? 0 : source_.read_at(offset, bytes_));
    }
    return BlockCursor(std::string_view(bytes_).substr(offset - start_, count));
  }

 private:
  const Source& source_;
  std::uint64_t end_;
  std::size_t least_;
  std::uint64_t start_ = 0;
  std::string bytes_;
};

/// Nothing if it is cut short.
std::optional<TracePart> read_opening(const Source& source, FileWindow& window, std::uint64_t offset) {
  BlockCursor cursor = window.at(offset, sizeof(file::Opening));
  TracePart part{.source = &source, .opening = {.header = cursor.plain<file::Header>()}, .end = source.size()};
  const std::uint32_t version = part.opening.header.version;
  if (!cursor.failed() && (version == 0 || version > file::version)) {
    throw Error(
        "{} is a host trace of version {}, but this aieutil reads versions 1 to {}; use the aieutil whose library "
        "wrote it",
        source.name(), version, file::version);
  }
  if (version > 1) part.opening.relations = cursor.plain<file::Relations>();
  part.begin = offset + (version > 1 ? sizeof(file::Opening) : sizeof(file::Header));
  return cursor.failed() ? std::nullopt : std::optional(std::move(part));
}

std::size_t stretch_of(const TracePart& part, std::uint64_t offset) {
  return (offset - part.begin) / TracePart::stretch_bytes;
}

/// Steps from block to block, to find the part's `end` and `earliest`.
void survey(TracePart& part, FileWindow& window) {
  for (std::uint64_t offset = part.begin; offset < part.end;) {
    BlockCursor cursor = window.at(offset, sizeof(file::BlockHead) + sizeof file::magic);
    const auto head = cursor.plain<file::BlockHead>();
    if (cursor.failed() || head.bytes > file::most_block_bytes) break;
    part.earliest.resize(stretch_of(part, offset) + 1, Nanoseconds{latest_tick});
    offset += sizeof head + head.bytes;
    if (head.type == file::BlockType::events)
      part.earliest.back() = std::min(part.earliest.back(), Nanoseconds{cursor.plain<std::int64_t>()});
    if (head.type == file::BlockType::finished && part.opening.header.version > 1 && cursor.rest() == file_magic)
      part.end = std::min(offset, part.end);
  }
  for (std::size_t later = part.earliest.size(); later > 1; --later)
    part.earliest[later - 2] = std::min(part.earliest[later - 2], part.earliest[later - 1]);
}

}  // namespace

bool looks_like_host_trace(const Source& source) { return source.head(file_magic.size()) == file_magic; }

std::vector<TracePart> find_trace_parts(const Source& source) {
  if (!file_magic.starts_with(source.head(file_magic.size())))
    throw Error("{} is not a host trace: it does not begin with '{}'", source.name(), file_magic);
  source.require_at_most(trace_file_limit, "a host trace", "lower AIEUTIL_TRACE_MAX_FILE_MB");
  FileWindow window(source, source.size(), 4096);
  std::vector<TracePart> parts;
  for (std::uint64_t offset = 0; offset < source.size(); offset = parts.back().end) {
    std::optional<TracePart> part = read_opening(source, window, offset);
    if (!part && parts.empty()) break;
    if (part) survey(parts.emplace_back(std::move(*part)), window);
    // An opening that is cut short stays with the trace before it, which then reads as not finished.
    if (!part) parts.back().end = source.size();
  }
  return parts;
}

FileEnding read_blocks(const TracePart& part, BlockListener& listener) {
  using Kind = FileEnding::Kind;
  const std::uint32_t version = part.opening.header.version;
  FileWindow window(*part.source, part.end, 4 * file::most_block_bytes);
  for (std::uint64_t offset = part.begin;;) {
    BlockCursor cursor = window.at(offset, sizeof(file::BlockHead) + file::most_block_bytes);
    const bool at_opening = version > 1 && cursor.rest().starts_with(file_magic);
    const auto head = cursor.plain<file::BlockHead>();
    if (cursor.failed() || (at_opening && part.end - offset < sizeof(file::Opening))) return {Kind::cut_short, offset};
    if (head.type == file::BlockType::finished || head.type == file::BlockType::continued) {
      const bool finished = head.type == file::BlockType::finished;
      if (offset + sizeof head == part.end) return {finished ? Kind::finished : Kind::continued, offset};
      if (!finished || version == 1 || head.bytes != 0) return {Kind::damaged, offset};
      offset += sizeof head;
      continue;
    }
    if (head.bytes > file::most_block_bytes) return {Kind::damaged, offset};
    if (stretch_of(part, offset) < part.earliest.size()) listener.passed(part.earliest[stretch_of(part, offset)]);
    const std::string_view body = cursor.bytes(head.bytes);
    const bool understood = read_block(head.type, body, !cursor.failed(), version, listener);
    if (cursor.failed() || !understood) return {cursor.failed() ? Kind::cut_short : Kind::damaged, offset};
    offset += sizeof head + head.bytes;
  }
}

}  // namespace aieutil::host_spans
