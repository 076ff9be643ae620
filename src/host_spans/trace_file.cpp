#include "host_spans/trace_file.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/units.hpp"
#include "host_spans/clock_sample.hpp"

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
bool read_block(file::BlockType type, std::string_view body, bool whole, BlockListener& listener) {
  BlockCursor cursor(body);
  if (type == file::BlockType::events) return read_events(cursor, listener);
  if (!whole) return false;
  if (type == file::BlockType::losses && body.size() == sizeof(file::Losses)) {
    listener.losses(cursor.plain<file::Losses>());
    return true;
  }
  const auto id = cursor.plain<std::uint16_t>();
  if (type != file::BlockType::name || cursor.failed() || cursor.rest().size() > host_trace::longest_name) return false;
  listener.name(id, cursor.rest());
  return true;
}

}  // namespace

bool looks_like_host_trace(const Source& source) { return source.head(file_magic.size()) == file_magic; }

std::optional<file::Header> read_header(const Source& source) {
  const std::string bytes = source.head(sizeof(file::Header));
  if (!file_magic.starts_with(std::string_view(bytes).substr(0, file_magic.size()))) {
    throw Error("{} is not a host trace: it does not begin with '{}'", source.name(), file_magic);
  }
  if (source.size() > trace_file_limit) {
    throw Error("{}: {} is over the limit of {} for a host trace; lower AIEUTIL_TRACE_MAX_FILE_MB", source.name(),
                format_bytes(source.size()), format_bytes(trace_file_limit));
  }
  BlockCursor cursor(bytes);
  const auto header = cursor.plain<file::Header>();
  if (cursor.failed()) return std::nullopt;
  if (header.version != file::version) {
    throw Error(
        "{} is a host trace of version {}, but this aieutil reads version {}; use the aieutil whose library wrote it",
        source.name(), header.version, file::version);
  }
  return header;
}

FileEnding read_blocks(const Source& source, BlockListener& listener) {
  using Kind = FileEnding::Kind;
  constexpr std::size_t largest_block = sizeof(file::BlockHead) + file::most_block_bytes;
  std::string buffer(std::min<std::uint64_t>(4 * largest_block, source.size()), '\0');
  std::string_view window;
  for (std::uint64_t offset = sizeof(file::Header);;) {
    if (window.size() < largest_block && offset + window.size() < source.size()) {
      window = {buffer.data(), source.read_at(offset, buffer)};
    }
    BlockCursor cursor(window);
    const auto head = cursor.plain<file::BlockHead>();
    if (cursor.failed()) return {Kind::cut_short, offset};
    if (head.type == file::BlockType::finished || head.type == file::BlockType::continued) {
      if (offset + sizeof head != source.size()) return {Kind::damaged, offset};
      return {head.type == file::BlockType::finished ? Kind::finished : Kind::continued, offset};
    }
    if (head.bytes > file::most_block_bytes) return {Kind::damaged, offset};
    const std::string_view body = cursor.bytes(head.bytes);
    const bool understood = read_block(head.type, body, !cursor.failed(), listener);
    if (cursor.failed() || !understood) return {cursor.failed() ? Kind::cut_short : Kind::damaged, offset};
    offset += sizeof head + head.bytes;
    window = cursor.rest();
  }
}

}  // namespace aieutil::host_spans
