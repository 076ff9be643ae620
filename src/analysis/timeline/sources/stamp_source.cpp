#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/timeline/sources/lanes.hpp"
#include "analysis/timeline/sources/sources.hpp"
#include "analysis/timestamps/report.hpp"

namespace aieutil::host_spans {
namespace {

using timestamps::StampBuffer;

class StampSource final : public timeline::TimelineSource {
 public:
  StampSource(const timestamps::StampLog& log, const Context& context, const ReportOptions& options)
      : log_(log), options_(options), report_(timestamps::summarise(log, context, options)) {}

  void declare(timeline::Outline& outline) override {
    std::map<std::pair<timestamps::Vendor, std::optional<std::string>>, std::vector<const StampBuffer*>> buffers;
    for (const StampBuffer& buffer : log_.buffers) buffers[{buffer.vendor, buffer.core}].push_back(&buffer);
    for (const timestamps::CoreSummary& core : report_.cores)
      declare_core(core, buffers[{core.vendor, core.name}], outline);
    for (const Finding& finding : report_.findings) {
      outline.add_note(fmt::format("Kernel timestamps: {}.", finding.message));
    }
  }

  void emit(timeline::Sink& sink) override {
    for (const Item& item : items_) {
      const std::string name = label_of(item.vendor, item.ids);
      const auto arguments =
          std::to_array<timeline::Argument>({{"id", std::int64_t{item.ids.begin}},
                                             {"cycle", tick_of(item.cycle).value},
                                             {"cycles", (item.stretch.end - item.stretch.begin).value}});
      switch (item.kind) {
        case Item::Kind::span: sink.span(item.track, item.stretch, name, arguments); break;
        case Item::Kind::unpaired:
          sink.instant(item.track, item.stretch.begin, name, std::span(arguments).first(2));
          break;
        case Item::Kind::overflow:
          sink.instant(item.track, item.stretch.begin, "lost: the buffer overflowed", {});
          break;
      }
    }
  }

 private:
  struct Item {
    enum class Kind : std::uint8_t { span, unpaired, overflow };

    Kind kind = Kind::span;
    timestamps::Vendor vendor = timestamps::Vendor::aieutil;
    timestamps::SpanIds ids;
    timeline::TrackId track;
    Cycles cycle;
    timeline::Stretch stretch;
  };

  [[nodiscard]] std::string label_of(timestamps::Vendor vendor, timestamps::SpanIds ids) const {
    return span_name(report_.names, vendor, ids).value_or("stamp " + describe(ids));
  }

  void add_items(const StampBuffer& buffer) {
    const CycleRange range = options_.cycles.value_or(CycleRange{});
    const std::int64_t offset = buffer.timer_offset.value_or(0);
    const auto add = [&](Item::Kind kind, timestamps::SpanIds ids, Cycles begin, Cycles end) {
      if (begin < range.begin || end >= range.end) return;
      items_.push_back({.kind = kind,
                        .vendor = buffer.vendor,
                        .ids = ids,
                        .cycle = begin,
                        .stretch = {tick_of(begin, offset), tick_of(end, offset)}});
    };
    const timestamps::Pairing pairing = timestamps::pair_stamps(buffer, report_.between);
    for (const timestamps::StampSpan& span : pairing.spans) add(Item::Kind::span, span.ids, span.begin, span.end);
    for (const timestamps::LoneStamp& stamp : pairing.unpaired)
      add(Item::Kind::unpaired, {stamp.id, stamp.id}, stamp.cycle, stamp.cycle);
    if (!buffer.overflowed || buffer.stamps.empty()) return;
    // XRT loses its oldest stamps, and the others their newest.
    const Cycles edge = (buffer.vendor == timestamps::Vendor::xrt ? buffer.stamps.front() : buffer.stamps.back()).cycle;
    add(Item::Kind::overflow, {}, edge, edge);
  }

  void declare_core(const timestamps::CoreSummary& core, std::span<const StampBuffer* const> buffers,
                    timeline::Outline& outline) {
    const std::size_t earlier = items_.size();
    for (const StampBuffer* buffer : buffers) add_items(*buffer);
    const std::span<Item> items = std::span(items_).subspan(earlier);
    if (items.empty()) return;
    std::ranges::stable_sort(items, {}, [](const Item& item) { return item.stretch.begin; });
    const std::string owner =
        core.name.value_or(std::string(name_of(core.vendor))) + (core.kernel.empty() ? "" : " " + core.kernel);
    const timeline::GroupId group = outline.add_group(
        {.name = owner + " timestamps", .tile = core.tile, .kernel = core.kernel}, items.front().stretch.begin);
    std::map<timestamps::SpanIds, Lanes> lanes;
    std::map<std::tuple<Item::Kind, timestamps::SpanIds, std::uint32_t>, timeline::TrackId> tracks;
    for (Item& item : items) {
      const bool is_span = item.kind == Item::Kind::span;
      const std::uint32_t lane = is_span ? lanes[item.ids].place(item.stretch) : 0;
      const auto [track, is_new] = tracks.try_emplace({item.kind, is_span ? item.ids : timestamps::SpanIds{}, lane});
      if (is_new) {
        const char* const other_name = item.kind == Item::Kind::unpaired ? "unpaired" : "lost";
        track->second =
            outline.add_track({.group = group,
                               .name = is_span ? lane_name(label_of(item.vendor, item.ids), lane) : other_name,
                               .kind = is_span ? timeline::TrackKind::spans : timeline::TrackKind::instants,
                               .role = is_span                             ? timeline::TrackRole::region
                                       : item.kind == Item::Kind::overflow ? timeline::TrackRole::lost
                                                                           : timeline::TrackRole::other});
      }
      item.track = track->second;
    }
  }

  const timestamps::StampLog& log_;
  const ReportOptions& options_;
  timestamps::TimestampReport report_;
  std::vector<Item> items_;
};

}  // namespace

OwnedSource stamp_source(const timestamps::StampLog& log, const Context& context, const ReportOptions& options) {
  return std::make_unique<StampSource>(log, context, options);
}

}  // namespace aieutil::host_spans
