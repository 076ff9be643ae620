// Budgets, changes and histograms.

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "render/html/figures.hpp"
#include "render/reports/diff.hpp"

namespace aieutil::html {
namespace {

constexpr std::size_t most_change_bars = 12;
constexpr std::size_t most_functions = 4;
constexpr std::size_t most_large_bars = 6;

double percent_of_scale(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

double real(Cycles cycles) { return static_cast<double>(cycles.value); }

void add_side_label(Markup& html, const Side& side) {
  if (!side.label.empty()) html.add("<b class=side>{}</b> ", side.label);
}

void add_budget(Markup& html, const Side& side, const diagnosis::TimeSplit& split, Cycles scale) {
  html.add(R"(<div class=budget data-tile="{}"><p>)", split.tile);
  add_side_label(html, side);
  html.add(R"(<span class=name>{}</span> <span class=quiet>{}</span></p><div class=stack style="width:{:.4g}%">)",
           split.title, count_of(split.cycles.value, "cycle"), percent_of_scale(real(split.cycles), real(scale)));
  for (const auto& part : split.parts)
    html.add(R"(<i class={} style="flex:{:.3f}"></i>)", name_of(part.use), part.percent);
  html.add("</div><ul>");
  for (const auto& part : split.parts) {
    html.add(R"(<li class={} title="{}"><b>{}</b> {})", name_of(part.use), count_of(part.cycles.value, "cycle"),
             format_percent(part.percent), part.title);
  }
  html.add("</ul>");
  if (!split.caveat.empty()) html.add("<p class=warning>{}.</p>", split.caveat);
  html.add("</div>\n");
}

struct Lengths {
  const Side* side = nullptr;
  const trace::StreamReport* stream = nullptr;
  std::string name;
  std::string_view noun;
  const trace::Durations* durations = nullptr;
};

/// Those that share an axis: one tile's regions of one kernel, on each side.
std::vector<std::vector<Lengths>> lengths_to_draw(std::span<const Side> sides) {
  std::map<std::tuple<Unit, std::string, std::size_t>, std::vector<Lengths>> alike;
  for (const Side& side : sides) {
    for (std::size_t index = 0; side.trace != nullptr && index < side.trace->streams.size(); ++index) {
      const trace::StreamReport& stream = side.trace->streams[index];
      std::size_t rank = 0;
      const auto add = [&](std::string name, std::string_view noun, const trace::Durations& durations) {
        if (durations.count == 0) return;
        alike[{stream.unit, stream.design, rank++}].push_back({&side, &stream, std::move(name), noun, &durations});
      };
      for (const trace::RegionGroup& group : stream.region_groups)
        add(group.name.empty() ? fmt::format("group {}", rank + 1) : group.name, "region", group.durations);
      if (stream.region_groups.empty() && stream.regions) add(stream.name, "region", stream.regions->durations);
      for (const trace::FunctionTimes& function :
           std::span(stream.functions).first(std::min(stream.functions.size(), most_functions)))
        add(stream.name + (function.site ? fmt::format(" at {:#06x}", function.site->call.value) : ""), "call",
            function.durations);
    }
  }
  std::vector<std::vector<Lengths>> list;
  list.reserve(alike.size());
  for (auto& [key, lengths] : alike) list.push_back(std::move(lengths));
  return list;
}

struct HistogramScale {
  Cycles shortest{UINT64_MAX};
  Cycles longest;
  /// The largest share of its regions that one bar holds.
  double tallest = 0;

  /// From 0 to 100.
  [[nodiscard]] double place(double length) const {
    return percent_of_scale(length - real(shortest), real(longest - shortest) + 1);
  }
};

double share_of(const trace::LengthBin& bin, const trace::Durations& all) {
  return static_cast<double>(bin.count) / static_cast<double>(all.count);
}

void add_histogram(Markup& html, const Lengths& lengths, const HistogramScale& scale) {
  constexpr double least_width = 1.2;
  constexpr double most_width = 12;
  constexpr double least_height = 4;
  const trace::Durations& all = *lengths.durations;
  const std::string_view about = all.error_percent != 0 ? "about " : "";
  html.add("<figcaption>");
  add_side_label(html, *lengths.side);
  html.add("<span class=name>{} {}</span> <span class=quiet>{}", to_string(lengths.stream->unit.tile), lengths.name,
           count_of(all.count, lengths.noun));
  if (all.min == all.max) html.add(" of exactly {}", count_of(all.min.value, "cycle"));
  if (all.min != all.max)
    html.add(", median {0}{1}, p99 {0}{2}", about, format_count(all.median.value), format_count(all.p99.value));
  html.add("</span></figcaption>");
  if (scale.shortest == scale.longest) return;
  html.add("<div class=bins>");
  for (const trace::LengthBin& bin : all.bins) {
    const double left = scale.place(real(bin.first));
    const double right = scale.place(real(bin.last) + 1);
    const double width = std::clamp(right - left, least_width, most_width);
    html.add(R"(<i style="left:{:.1f}%;width:{:.1f}%;height:{:.0f}%" title="{} of {}{}"></i>)",
             std::clamp((left + right - width) / 2, 0.0, 100 - width), width,
             std::max(percent_of_scale(share_of(bin, all), scale.tallest), least_height), format_count(bin.count),
             bin.first == bin.last ? "" : format_count(bin.first.value) + " to ", count_of(bin.last.value, "cycle"));
  }
  html.add("</div>");
}

}  // namespace

Markup draw_budgets(std::span<const Side> sides, std::size_t room) {
  std::vector<std::pair<const Side*, const diagnosis::TimeSplit*>> bars;
  std::map<Tile, std::size_t> ranks;
  Cycles scale;
  for (const Side& side : sides) {
    for (const diagnosis::TimeSplit& split : side.budgets) {
      bars.emplace_back(&side, &split);
      ranks.try_emplace(split.tile, ranks.size());
      scale = std::max(scale, split.cycles);
    }
  }
  Markup html;
  if (bars.empty()) return html;
  std::ranges::stable_sort(bars, {}, [&](const auto& bar) { return ranks.at(bar.second->tile); });
  if (bars.size() > 1) html.add("<p class=quiet>All bars are on one scale. The busiest core comes first.</p>");
  html.add("<div class=\"box budgets{}\">", bars.size() > most_large_bars ? " many" : "");
  std::size_t shown = 0;
  for (; shown < bars.size() && html.size() < room; ++shown)
    add_budget(html, *bars[shown].first, *bars[shown].second, scale);
  html.add("</div>");
  note_left_out(html, bars.size() - shown, "bar");
  return html;
}

Markup draw_changes(const diff::DiffReport& report) {
  std::vector<const diff::Change*> judged;
  std::map<std::string, double> scales;
  for (const diff::Change& change : report.changes) {
    if (change.effect == diff::Effect::not_judged || judged.size() == most_change_bars) continue;
    judged.push_back(&change);
    scales[change.metric] = std::max({scales[change.metric], change.old_value, change.new_value});
  }
  Markup html;
  if (judged.empty()) return html;
  html.add(
      "<p class=quiet>The largest changes of a time or a throughput. Bars of the same metric are on one scale.</p><div "
      "class=changes>");
  for (const diff::Change* change : judged) {
    const bool stands_out = change->effect != diff::Effect::within_threshold;
    const std::string_view tone = !stands_out ? "quiet" : change->effect == diff::Effect::worse ? "bad" : "good";
    html.add("<div><p><span class=name>{}</span> {} <b class={}>{} {}</b></p>", change->name, change->metric, tone,
             diff::percent_text(change->percent), stands_out ? name_of(change->effect) : "");
    for (const auto& [label, value] : {std::pair("Old", change->old_value), std::pair("New", change->new_value)}) {
      html.add(R"(<p class=pair><b class=side>{0}</b><span><i class={0} style="width:{1:.3g}%"></i></span>{2}</p>)",
               label, percent_of_scale(value, scales[change->metric]), diff::value_text(value));
    }
    html.add("</div>\n");
  }
  return html.add("</div>");
}

Markup draw_histograms(std::span<const Side> sides, std::size_t room) {
  const std::vector<std::vector<Lengths>> figures = lengths_to_draw(sides);
  Markup html;
  if (figures.empty()) return html;
  html.add(
      "<p class=quiet>A region lasts from an event0 to its event1, a call until it returns. The higher a bar, the more "
      "have that length.</p>"
      "<div class=\"box histograms\">");
  std::size_t shown = 0;
  for (; shown < figures.size() && html.size() < room; ++shown) {
    HistogramScale scale;
    for (const Lengths& lengths : figures[shown]) {
      scale.shortest = std::min(scale.shortest, lengths.durations->min);
      scale.longest = std::max(scale.longest, lengths.durations->max);
      for (const trace::LengthBin& bin : lengths.durations->bins)
        scale.tallest = std::max(scale.tallest, share_of(bin, *lengths.durations));
    }
    html.add(R"(<figure data-tile="{}">)", figures[shown].front().stream->unit.tile);
    for (const Lengths& lengths : figures[shown]) add_histogram(html, lengths, scale);
    if (scale.shortest != scale.longest)
      html.add("<p class=ends><span>{}</span><span>{}</span></p>", format_count(scale.shortest.value),
               count_of(scale.longest.value, "cycle"));
    html.add("</figure>\n");
  }
  html.add("</div>");
  note_left_out(html, figures.size() - shown, "histogram");
  return html;
}

}  // namespace aieutil::html
