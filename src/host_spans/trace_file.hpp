#pragma once

#include <aieutil/host_trace/event.hpp>
#include <aieutil/host_trace/file_format.hpp>
#include <optional>
#include <string>

#include "base/source.hpp"

namespace aieutil::host_spans {

constexpr std::uint64_t trace_file_limit = std::uint64_t{64} << 30;

[[nodiscard]] bool looks_like_host_trace(const Source& source);

/// Nothing if the file was cut short before its header ended. Throws if it is no host trace, or of another version.
[[nodiscard]] std::optional<host_trace::file::Header> read_header(const Source& source);

/// The text of a field that ends with a zero byte or with the field.
template <std::size_t size>
[[nodiscard]] std::string field_text(const char (&field)[size]) {
  const std::string_view whole(field, size);
  return std::string(whole.substr(0, whole.find('\0')));
}

/// Hears a file's blocks, in order. An event's `name` is left empty.
class BlockListener {
 public:
  virtual ~BlockListener() = default;
  virtual void name(std::uint16_t id, std::string_view text) = 0;
  /// The events that follow are this thread's.
  virtual void thread(const host_trace::file::EventsHead& head) = 0;
  /// False if it cannot be right, which ends the reading as damage does.
  virtual bool event(const host_trace::Event& event) = 0;
  virtual void losses(const host_trace::file::Losses& losses) = 0;
};

struct FileEnding {
  enum class Kind : std::uint8_t { finished, continued, cut_short, damaged };

  Kind kind = Kind::finished;
  /// Of the block at which reading stopped.
  std::uint64_t offset = 0;
};

/// Streams all that follows the header, up to the end or the first damage.
[[nodiscard]] FileEnding read_blocks(const Source& source, BlockListener& listener);

}  // namespace aieutil::host_spans
