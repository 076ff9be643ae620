#pragma once

#include <aieutil/host_trace/event.hpp>
#include <aieutil/host_trace/file_format.hpp>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "base/units.hpp"

namespace aieutil::host_spans {

constexpr std::uint64_t trace_file_limit = std::uint64_t{64} << 30;

[[nodiscard]] bool looks_like_host_trace(const Source& source);

/// Where one trace, or one part of it, lies in a file.
struct TracePart {
  /// The bytes of file that each entry of `earliest` stands for.
  static constexpr std::uint64_t stretch_bytes = host_trace::file::most_block_bytes;

  const Source* source = nullptr;
  /// Version 1 has no relations, so there they are all 0.
  host_trace::file::Opening opening{};
  /// From its first block up to the next trace or the end of the file.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// For each stretch from `begin` on, a time that no event in it or in any later one precedes. Threads are written
  /// by turns, so this is how a reader knows that it has seen all that happened up to some time.
  std::vector<Nanoseconds> earliest;
};

/// All that a file holds, in order; none if it was cut short before its opening ended. Throws if it is no host trace,
/// or of a later version.
[[nodiscard]] std::vector<TracePart> find_trace_parts(const Source& source);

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
  virtual void others(std::uint32_t count) = 0;
  /// No event that is still to come in this part is earlier.
  virtual void passed(Nanoseconds time) = 0;
};

struct FileEnding {
  enum class Kind : std::uint8_t { finished, continued, cut_short, damaged };

  Kind kind = Kind::finished;
  /// Of the block at which reading stopped.
  std::uint64_t offset = 0;
};

/// Streams its blocks, up to the end or the first damage.
[[nodiscard]] FileEnding read_blocks(const TracePart& part, BlockListener& listener);

}  // namespace aieutil::host_spans
