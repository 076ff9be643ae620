// record_timer_ts.json: the markers that XRT's ML timeline puts in an NPU's instruction stream.
#include <algorithm>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "formats/design/packed_json.hpp"
#include "formats/timestamps/formats.hpp"

namespace aieutil::timestamps {
namespace {

constexpr std::uint64_t xrt_record_bytes = 12;

std::size_t length_in_order(std::span<const Stamp> stamps) {
  return static_cast<std::size_t>(std::ranges::is_sorted_until(stamps, {}, &Stamp::cycle) - stamps.begin());
}

/// A ring that went round has its newest stamps first, and then the older ones that they have not yet overwritten.
bool has_wrapped(std::span<const Stamp> stamps) {
  const std::span<const Stamp> older = stamps.subspan(length_in_order(stamps));
  return !older.empty() && length_in_order(older) == older.size() && older.back().cycle <= stamps.front().cycle;
}

/// The file lists one segment after the other, with no mark between. Each is in order, unless it filled and wrapped.
std::vector<StampBuffer> split_segments(std::span<const Stamp> stamps, std::size_t capacity) {
  std::vector<StampBuffer> segments;
  do {
    const std::span<const Stamp> most = stamps.first(std::min(capacity, stamps.size()));
    const bool wrapped = most.size() == capacity && has_wrapped(most);
    const std::size_t in_order = length_in_order(most);
    StampBuffer& segment = segments.emplace_back(StampBuffer{.vendor = Vendor::xrt, .overflowed = wrapped});
    segment.stamps.reserve(wrapped ? most.size() : in_order);
    if (wrapped) segment.stamps.assign(most.begin() + static_cast<std::ptrdiff_t>(in_order), most.end());
    segment.stamps.insert(segment.stamps.end(), most.begin(), most.begin() + static_cast<std::ptrdiff_t>(in_order));
    stamps = stamps.subspan(segment.stamps.size());
  } while (!stamps.empty() && segments.size() <= most_buffers);
  return segments;
}

void add_segments(std::span<const Stamp> stamps, std::uint64_t declared, std::optional<std::uint64_t> buffer_bytes,
                  LogBuilder& log) {
  const std::uint64_t room = buffer_bytes.value_or(0) / declared / xrt_record_bytes;
  std::vector<StampBuffer> segments = split_segments(stamps, declared == 1 ? stamps.size()
                                                             : room != 0   ? room
                                                                           : SIZE_MAX);
  // Time went back more often than the segments account for, so some part was overwritten.
  const bool has_unplaced_wrap = segments.size() > declared;
  if (has_unplaced_wrap) segments.front().overflowed = true;
  if (declared > 1 && !stamps.empty()) {
    const std::string hidden = fmt::format(
        "; {} found. One that is empty, or begins after the one before it ends, cannot be told apart", segments.size());
    log.add_finding(FindingKind::note,
                    fmt::format("{} has {}, and no span goes from one to another{}", log.source(),
                                count_of(declared, "segment"), segments.size() < declared ? hidden : ""));
  }
  for (StampBuffer& segment : segments) {
    if (!segment.overflowed) segment.dropped = 0;
    log.add_buffer(std::move(segment));
  }
}

}  // namespace

void read_xrt_timers(const SharedSource& source, LogBuilder& log) {
  std::vector<Stamp> stamps;
  const auto take = [&](std::size_t /*list*/, const JsonField& record) {
    check_limits(log.source(), stamps.size() + 1, 0);
    stamps.push_back({.id = static_cast<std::uint32_t>(design::whole_number(record["id"], UINT32_MAX)),
                      .cycle = Cycles{design::whole_number(record["cycle"])}});
  };
  const JsonField root = read_json_by_element(source, {.key = "record_timer_ts", .take = take});
  // PropertyTree writes an empty list as an empty string.
  const JsonField list = root["record_timer_ts"];
  if ((!list.is_text() || !list.as_string().empty()) && !list.elements().empty())
    list.fail_expecting("a list with a plain key");

  const std::optional<JsonField> header = root.find("header");
  const auto header_field = [&](std::string_view key) { return header ? header->find(key) : std::nullopt; };
  const auto header_number = [&](std::string_view key) {
    const std::optional<JsonField> field = header_field(key);
    return field ? std::optional(design::whole_number(*field)) : std::nullopt;
  };
  const std::uint64_t declared = std::max<std::uint64_t>(header_number("num_buffer_segments").value_or(1), 1);
  add_segments(stamps, declared, declared > 1 ? header_number("buffer_size") : std::nullopt, log);

  if (const std::optional<JsonField> clock = header_field("clock_freq_MHz")) {
    log.add_finding(FindingKind::note,
                    fmt::format("{} gives clock_freq_MHz {}, a constant in XRT and no measurement, so it is not used",
                                log.source(), clock->dump().substr(0, 20)));
  }
}

}  // namespace aieutil::timestamps
