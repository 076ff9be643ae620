// The data from which timeline.js draws, and a picture of the whole run for a reader without scripts.

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "render/html/figures.hpp"

namespace aieutil::html {
namespace {

using host_spans::Picture;
using timeline::DigestRow;
using timeline::GroupId;
using timeline::TrackId;

constexpr std::size_t most_still_rows = 48;
constexpr unsigned still_columns = 300;
constexpr std::size_t most_notes = 24;

/// One group, and how its ticks become the page's unit: nanoseconds if there is a host, and otherwise cycles.
struct Shown {
  const Side* side = nullptr;
  GroupId id;
  std::vector<TrackId> tracks;
  timeline::Scale scale;

  [[nodiscard]] const Picture& picture() const { return *side->timeline; }
  [[nodiscard]] const timeline::Group& group() const { return picture().outline.groups()[id.value]; }
  [[nodiscard]] double end() const {
    return static_cast<double>(picture().digest.end(id)) * scale.units_per_tick + scale.offset;
  }
};

/// Those of one tile stand together: its two sides, its counters beside its trace.
std::vector<Shown> groups_of(std::span<const Side> sides) {
  std::vector<Shown> groups;
  for (const Side& side : sides) {
    if (!side.timeline) continue;
    const Picture& picture = *side.timeline;
    const std::size_t first = groups.size();
    for (const timeline::Group& group : picture.outline.groups()) {
      groups.push_back({.side = &side,
                        .id = GroupId{static_cast<std::uint32_t>(groups.size() - first)},
                        .scale = picture.axis.has_host() ? picture.axis.scale(group.domain, 1) : timeline::Scale{}});
    }
    for (std::uint32_t track = 0; track < picture.outline.tracks().size(); ++track)
      groups[first + picture.outline.tracks()[track].group.value].tracks.emplace_back(track);
  }
  std::erase_if(groups, [](const Shown& shown) { return shown.tracks.empty(); });
  std::ranges::stable_sort(groups, {}, [](const Shown& shown) { return shown.group().tile; });
  return groups;
}

/// 255 times the root of a share, so that small ones stay apart. Only nothing gives 0, and only all gives 255.
char level_of(double share) {
  return static_cast<char>(share <= 0   ? 0
                           : share >= 1 ? 255
                                        : std::clamp(std::lround(255 * std::sqrt(share)), 1L, 254L));
}

std::string_view class_of(const timeline::Track& track) {
  const bool is_mark = track.kind == timeline::TrackKind::instants && track.role == timeline::TrackRole::other;
  return is_mark ? "mark" : name_of(track.role);
}

void add_row_data(Markup& html, const DigestRow& row) {
  html.add(" data-items=\"").add_base64(row.items).add("\"");
  if (row.full != 1) html.add(" data-full={}", row.full);
  if (row.exact_until == DigestRow::whole) return;
  std::string levels;
  for (const double sum : row.load.sums()) levels += level_of(sum / static_cast<double>(row.load.step()) / row.full);
  html.add(" data-load=\"{} {} {} ", row.exact_until, row.load.begin(), row.load.step()).add_base64(levels).add("\"");
}

Markup data_of(const Shown& shown) {
  const timeline::Group& group = shown.group();
  const timeline::Digest& digest = shown.picture().digest;
  Markup html;
  html.add(R"(<div title="{}" data-side="{}" data-time="{} {} {}")", group.name, shown.side->label,
           shown.scale.units_per_tick, shown.scale.offset, digest.end(shown.id));
  if (group.tile) html.add(" data-at=\"{}\"", *group.tile);
  if (group.domain == timeline::Domain::host) html.add(" data-host");
  if (group.module) html.add(" data-traced");
  if (group.cycle_zero) html.add(" data-zero={}", digest.since_first(shown.id, *group.cycle_zero));
  add_row_data(html, digest.unseen(shown.id));
  html.add(">");
  for (const TrackId id : shown.tracks) {
    const timeline::Track& track = shown.picture().outline.tracks()[id.value];
    html.add("<p class={} title=\"{}\"", class_of(track), track.title());
    add_row_data(html, digest.row(id));
    html.add(">");
    for (const std::string& label : digest.row(id).labels) html.add("<i>{}</i>", label);
  }
  return html.add("</div>\n");
}

Markup still_row(const Shown& shown, TrackId id, double end) {
  const DigestRow& row = shown.picture().digest.row(id);
  const timeline::Track& track = shown.picture().outline.tracks()[id.value];
  const auto tick_at = [&](unsigned column) {
    return (end * column / still_columns - shown.scale.offset) / shown.scale.units_per_tick;
  };
  Markup html;
  html.add(R"(<p><span>{}</span><svg class={} viewBox="0 0 {} 16" preserveAspectRatio=none><path d="M0 16)",
           track.title(), class_of(track), still_columns);
  // An instant covers next to nothing, and is drawn at full height.
  const double full = track.kind == timeline::TrackKind::instants ? 1e-30 : row.full;
  double last_top = 16;
  for (unsigned column = 0; column < still_columns; ++column) {
    const double top = 16 - std::ceil(16 * std::min(row.load.mean(tick_at(column), tick_at(column + 1)) / full, 1.0));
    if (top != std::exchange(last_top, top)) html.add("H{}V{}", column, top);
  }
  return html.add("H{}V16z\"/></svg></p>\n", still_columns);
}

Markup still_picture(std::span<const Shown> groups, double end, bool counts_time) {
  Markup html;
  std::size_t rows = 0;
  std::size_t shown_groups = 0;
  for (; shown_groups < groups.size() && rows < most_still_rows; ++shown_groups) {
    const Shown& shown = groups[shown_groups];
    html.add("<h3>{} {}</h3>", shown.side->label, shown.group().name);
    for (const TrackId id : std::span(shown.tracks).first(std::min(shown.tracks.size(), most_still_rows)))
      html.add("{}", still_row(shown, id, end));
    rows += shown.tracks.size();
  }
  const auto length = static_cast<std::int64_t>(std::min(end, 9e18));
  html.add(
      "<div class=quiet>All {} from left to right. The higher the colour, the more of that time the row was high. With "
      "scripts the timeline zooms{}.</div>",
      counts_time ? format_time(Nanoseconds{length}) : count_of(static_cast<std::uint64_t>(length), "cycle"),
      rows > most_still_rows || shown_groups < groups.size() ? ", and shows the rows that are left out here" : "");
  return html;
}

Markup notes_of(std::span<const Side> sides) {
  Markup html;
  for (const Side& side : sides) {
    if (!side.timeline) continue;
    const Picture& picture = *side.timeline;
    const std::vector<std::string>& notes = picture.axis.has_host() ? picture.axis.notes() : picture.outline.notes();
    for (const std::string& note : std::span(notes).first(std::min(notes.size(), most_notes)))
      html.add("<p class=quiet>{}{}{}</p>\n", side.label, side.label.empty() ? "" : ": ", note);
  }
  return html;
}

}  // namespace

Markup draw_timeline(std::span<const Side> sides, std::size_t room) {
  const std::vector<Shown> groups = groups_of(sides);
  double end = 0;
  for (const Shown& shown : groups) end = std::max(end, shown.end());
  Markup html;
  if (groups.empty()) return html;
  html.reserve(room);
  end = std::max(end, 1.0);
  const timeline::Axis& axis = groups.front().picture().axis;
  const bool one_rate =
      std::ranges::all_of(groups, [&](const Shown& shown) { return shown.picture().axis.rate() == axis.rate(); });
  html.add("<div id=timeline data-unit={} data-end={}", axis.has_host() ? "ns" : "cycles", end);
  if (!axis.has_host() && axis.rate() && one_rate) html.add(" data-mhz={}", axis.rate()->value);
  html.add("><div class=still>{}</div></div>\n{}<template id=tracks>\n", still_picture(groups, end, axis.has_host()),
           notes_of(sides));
  std::size_t left_out = 0;
  for (const Shown& shown : groups) {
    const Markup data = data_of(shown);
    html.size() + data.size() < room ? void(html.add_whole(data)) : void(++left_out);
  }
  html.add("</template>");
  note_left_out(html, left_out, "group");
  return html;
}

}  // namespace aieutil::html
