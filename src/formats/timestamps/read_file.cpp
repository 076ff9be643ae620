#include "base/error.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/timestamps/formats.hpp"
#include "formats/timestamps/read.hpp"

namespace aieutil::timestamps {
namespace {

enum class FileFormat : std::uint8_t { tile_buffers, ascend_dump, ascend_log, xrt_timers };

constexpr std::size_t search_chunk = 1 << 18;
/// Chunks overlap by more than any mark, and each starts where an Ascend block could.
constexpr std::size_t search_overlap = 1024;

bool holds(std::string_view bytes, std::string_view wanted) {
  return find_bytes(bytes, wanted) != std::string_view::npos;
}

std::optional<FileFormat> format_of_start(std::string_view text) {
  if (trim(text).starts_with('{') && holds(text, "\"record_timer_ts\"")) return FileFormat::xrt_timers;
  const std::string lower = to_lower(text);
  if (holds(lower, "dumphead:") || (holds(lower, "descid") && holds(lower, "pcptr"))) return FileFormat::ascend_log;
  return std::nullopt;
}

std::optional<FileFormat> search(const Source& source) {
  std::string chunk(std::min<std::uint64_t>(search_chunk + search_overlap, source.size()), '\0');
  // Whatever is found in a file over the limit, it will be refused.
  const std::uint64_t end = source.size() > log_limit ? 1 : source.size();
  for (std::uint64_t offset = 0; offset < end; offset += search_chunk) {
    const std::string_view bytes(chunk.data(), source.read_at(offset, chunk));
    if (has_ascend_block(bytes)) return FileFormat::ascend_dump;
    if (find_tile_buffer(bytes) != std::string_view::npos) return FileFormat::tile_buffers;
    if (const std::optional<FileFormat> format = offset == 0 ? format_of_start(bytes) : std::nullopt) return format;
    if (holds(bytes, "descId is ") || holds(bytes, "DumpHead: ")) return FileFormat::ascend_log;
  }
  return std::nullopt;
}

/// A dump's first bytes may look like a byte order mark, so the bytes as they are get their turn too.
std::optional<FileFormat> format_of(const SharedSource& source) {
  if (!marked_encoding(*source).empty() && source->size() <= log_limit) {
    const std::optional<FileFormat> format = search(*as_utf8(source));
    if (format == FileFormat::ascend_log || format == FileFormat::xrt_timers) return format;
  }
  return search(*source);
}

}  // namespace

bool looks_like_stamps(const Source& source) { return format_of(SharedSource(SharedSource{}, &source)).has_value(); }

StampLog read_stamps(const SharedSource& source) {
  source->require_at_most(log_limit, "timestamps", "keep only the DumpHead and descId lines");
  const std::optional<FileFormat> format = format_of(source);
  if (!format) {
    throw Error(
        "{} holds no kernel timestamps: expected a stamp buffer, PrintTimeStamp's output or a "
        "record_timer_ts.json",
        source->name());
  }
  LogBuilder log(source->name());
  const auto dump = [&] { return source->read_all(dump_limit, "a timestamp dump"); };
  switch (*format) {
    case FileFormat::tile_buffers: read_tile_buffers(dump(), std::nullopt, log); break;
    case FileFormat::ascend_dump: read_ascend_dump(dump(), log); break;
    case FileFormat::ascend_log: read_ascend_log(source, log); break;
    case FileFormat::xrt_timers: read_xrt_timers(source, log); break;
  }
  return log.finish();
}

}  // namespace aieutil::timestamps
