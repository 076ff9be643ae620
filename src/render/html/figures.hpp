// The pictures of a page. Each is empty if there is nothing to draw, and takes little more than `room` bytes.

#pragma once

#include "render/html/markup.hpp"
#include "render/html/overview.hpp"

namespace aieutil::html {

[[nodiscard]] Markup draw_changes(const diff::DiffReport& report);
[[nodiscard]] Markup draw_budgets(std::span<const Side> sides, std::size_t room);
[[nodiscard]] Markup draw_histograms(std::span<const Side> sides, std::size_t room);
[[nodiscard]] Markup draw_arrays(std::span<const Side> sides, std::size_t room);
[[nodiscard]] Markup draw_timeline(std::span<const Side> sides, std::size_t room);

/// Says that `count` of `what` had no room, unless that is none.
void note_left_out(Markup& html, std::size_t count, std::string_view what);

}  // namespace aieutil::html
