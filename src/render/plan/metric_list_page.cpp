#include "render/plan/metric_list.hpp"

#include <fmt/core.h>

#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "plan/ini/keys.hpp"
#include "plan/recipe.hpp"

namespace aieutil::plan {
namespace {

/// By `Generations`.
constexpr std::array only_labels{"", "AIE", "ML", "2PS"};

void print_in_full(const MetricSet& set, std::string_view note, Page& page) {
  page.paragraph(fmt::format("{}: {}{}", set.name, set.explanation, note), Tone::strong);
  if (!set.alias.empty()) page.field("  Also called", set.alias);
  if (!set.old_names.empty()) page.field("  Once called", join(old_names(set), ", "));
  if (!set.events.empty()) page.field("  Events", join_each(split_event_list(set.events), ", "));
  if (!set.memory_events.empty()) page.field("  Memory module", join_each(split_event_list(set.memory_events), ", "));
  if (!set.dma_events.empty()) page.field("  With a DMA", join_each(split_event_list(set.dma_events), ", "));
}

void print_sets_of(const settings::Key& key, const MetricList& list, Page& page) {
  const Purpose purpose = purpose_of(key.section);
  if (metric_set_names(purpose, key.module, list.generation).empty()) return;
  page.heading(fmt::format("Sets for the {} ({})", describe_use(purpose, key.module), key.name));
  TextTable table{.columns = {{"Set"}, {"Only"}, {"Measures"}}, .wraps_last_column = true};
  for (const MetricSet& set : metric_sets()) {
    if (set.purpose != purpose || set.module != key.module || !list.has(set)) continue;
    const bool says_generation =
        !list.generation && set.generations != Generations::all && key.module != Module::memory_tile;
    const std::string only = says_generation ? only_labels.at(static_cast<std::size_t>(set.generations)) : "";
    if (page.style().verbose) {
      print_in_full(set, only.empty() ? "" : fmt::format(" ({} only)", only), page);
    } else if (!table.rows.empty() && table.rows.back().front().text == set.name &&
               table.rows.back().back().text == set.explanation) {
      // The generations differ only in their events.
      table.rows.back()[1] = {};
    } else {
      table.rows.push_back({std::string(set.name), only, std::string(set.explanation)});
    }
  }
  page.table(table);
  page.blank();
}

}  // namespace

void print(const MetricList& list, Page& page) {
  for (const settings::Key& key : settings::keys()) {
    if (key.kind == settings::ValueKind::tile_selectors) print_sets_of(key, list, page);
  }
  if (!list.generation)
    page.paragraph("AIE is the first generation, which has no memory tiles. ML is AIE-ML and AIE2P.");
  page.paragraph("Each key has a graph_based_ twin, and takes a list of events in place of a set.");
  if (!page.style().verbose) page.paragraph("--verbose shows each set's events and other names.");
}

}  // namespace aieutil::plan
