// record_timer_ts.json: the markers that XRT's ML timeline puts in an NPU's instruction stream.
#include <algorithm>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "timestamps/formats.hpp"

namespace aieutil::timestamps {
namespace {

/// XRT's default buffer makes a file of 13 MiB.
constexpr std::uint64_t xrt_file_limit = std::uint64_t{128} << 20;

/// XRT has written its numbers both bare and as strings.
std::uint64_t number_in(const JsonField& field, std::uint64_t most = UINT64_MAX) {
  const auto* text = std::get_if<std::string>(&field.json().value());
  if (text == nullptr) return field.as_unsigned(0, most);
  const std::optional<std::uint64_t> number = parse_unsigned(trim(*text));
  if (!number || *number > most) field.fail_expecting(fmt::format("a whole number from 0 to {}", most));
  return *number;
}

/// PropertyTree writes an empty list as an empty string.
std::vector<JsonField> records_in(const JsonField& field) {
  const auto* text = std::get_if<std::string>(&field.json().value());
  return text != nullptr && text->empty() ? std::vector<JsonField>{} : field.elements();
}

}  // namespace

void read_xrt_timers(const SharedSource& source, LogBuilder& log) {
  const Json json = read_json(source, xrt_file_limit, "a record_timer_ts.json");
  const JsonField root(json, log.source());
  StampBuffer buffer{.vendor = Vendor::xrt};
  for (const JsonField& record : records_in(root["record_timer_ts"])) {
    buffer.stamps.push_back({.id = static_cast<std::uint32_t>(number_in(record["id"], UINT32_MAX)),
                             .cycle = Cycles{number_in(record["cycle"])}});
  }
  const std::optional<JsonField> header = root.find("header");
  const auto header_field = [&](std::string_view key) { return header ? header->find(key) : std::nullopt; };
  // Time goes back where a full buffer wrapped, but also where one segment ends and the next begins.
  const bool in_order = std::ranges::is_sorted(buffer.stamps, {}, &Stamp::cycle);
  const std::optional<JsonField> segments = header_field("num_buffer_segments");
  buffer.overflowed = !in_order && (!segments || number_in(*segments) <= 1);
  if (in_order) buffer.dropped = 0;
  std::ranges::stable_sort(buffer.stamps, {}, &Stamp::cycle);
  log.add_buffer(std::move(buffer));
  if (const std::optional<JsonField> clock = header_field("clock_freq_MHz")) {
    log.add_finding(FindingKind::note,
                    fmt::format("{} gives clock_freq_MHz {}, a constant in XRT and no measurement, so it is not used",
                                log.source(), dump_json(clock->json()).substr(0, 20)));
  }
}

}  // namespace aieutil::timestamps
