#pragma once

#include "analysis/status/array_reports.hpp"
#include "render/writers/section.hpp"

namespace aieutil::status {

void print(const CoreTilesReport& report, Page& page);
[[nodiscard]] Json report_json(const CoreTilesReport& report);
[[nodiscard]] Json xbutil_json(const CoreTilesReport& report);
void print(const TileRowsReport& report, Page& page);
[[nodiscard]] Json report_json(const TileRowsReport& report);
[[nodiscard]] Json xbutil_json(const TileRowsReport& report);

// The words that the text and the JSON share.

/// xbutil's order.
inline constexpr std::array listed_directions{DmaDirection::mm2s, DmaDirection::s2mm};

[[nodiscard]] inline std::string_view queue_status_text(const ChannelView& view) {
  return view.queue_overflow ? "overflow" : "okay";
}

inline constexpr std::string_view no_active_columns = "No AIE columns are active on the device";

struct RowWords {
  std::string_view heading;
  std::string_view subheading;
  std::string_view description;
  std::string_view none;
};

[[nodiscard]] RowWords words_for(TileKind kind);

struct GmioField {
  std::string_view label;
  std::string_view key;
  std::string value;
};

[[nodiscard]] std::vector<GmioField> gmio_fields(const DesignPort& port, std::size_t index);

}  // namespace aieutil::status
