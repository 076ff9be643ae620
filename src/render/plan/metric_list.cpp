#include "render/plan/metric_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "plan/ini/keys.hpp"
#include "plan/recipe.hpp"

namespace aieutil::plan {
namespace {

/// By `Generations`.
constexpr std::array only_labels{"", "AIE", "ML", "2PS"};

bool is_listed(const MetricSet& set, const MetricList& list) {
  return !list.generation || set.exists_on(*list.generation);
}

std::string events_text(std::string_view list) {
  const std::vector<std::string_view> words = split_event_list(list);
  return join(std::vector<std::string>(words.begin(), words.end()), ", ");
}

void print_in_full(const MetricSet& set, std::string_view note, Page& page) {
  page.paragraph(fmt::format("{}: {}{}", set.name, set.explanation, note), Tone::strong);
  if (!set.alias.empty()) page.field("  Also called", set.alias);
  if (!set.old_names.empty()) page.field("  Once called", join(old_names(set), ", "));
  if (!set.events.empty()) page.field("  Events", events_text(set.events));
  if (!set.memory_events.empty()) page.field("  Memory module", events_text(set.memory_events));
  if (!set.dma_events.empty()) page.field("  With a DMA", events_text(set.dma_events));
}

void print_sets_of(const settings::Key& key, const MetricList& list, Page& page) {
  const Purpose purpose = purpose_of(key.section);
  if (metric_set_names(purpose, key.module, list.generation).empty()) return;
  page.heading(fmt::format("Sets for the {} ({})", describe_use(purpose, key.module), key.name));
  TextTable table{.columns = {{"Set"}, {"Only"}, {"Measures"}}, .wraps_last_column = true};
  for (const MetricSet& set : metric_sets()) {
    if (set.purpose != purpose || set.module != key.module || !is_listed(set, list)) continue;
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

Json set_json(const MetricSet& set, const MetricList& list) {
  Json generations = Json::array();
  for (const Generation generation : all_generations) {
    if (set.exists_on(generation)) generations.push_back(name_of(generation));
  }
  // Without a board, events are named as on the first generation with memory tiles that has the set, if one has.
  const auto* later = std::ranges::find_if(
      all_generations, [&](Generation each) { return set.exists_on(each) && traits_of(each).has_memory_tiles; });
  const Generation sample = list.generation.value_or(later != all_generations.end() ? *later : all_generations.front());
  const Recipe recipe = recipe_of(set, sample);
  Json events = Json::array();
  for (const auto* part : {&recipe.events, &recipe.memory_events, &recipe.dma_events}) {
    for (const ListedEvent& listed : *part) {
      events.push_back(Json::object({{"name", events_of(sample, listed.event.source).name_of(listed.event.id)},
                                     {"id", list.generation ? Json(listed.event.id.value) : Json()},
                                     {"module", name_of(listed.event.source)},
                                     {"unit", name_of(part == &recipe.memory_events ? Module::memory : set.module)}}));
    }
  }
  return Json::object({{"name", set.name},
                       {"purpose", name_of(set.purpose)},
                       {"module", name_of(set.module)},
                       {"generations", std::move(generations)},
                       {"aliases", set.alias.empty() ? Json::array() : Json::array({set.alias})},
                       {"old_names", to_json(old_names(set))},
                       {"description", set.explanation},
                       {"events", std::move(events)}});
}

}  // namespace
}  // namespace aieutil::plan

namespace aieutil {

void print(const MetricList& list, Page& page) {
  for (const settings::Key& key : settings::keys()) {
    if (key.kind == settings::ValueKind::tile_selectors) plan::print_sets_of(key, list, page);
  }
  if (!list.generation)
    page.paragraph("AIE is the first generation, which has no memory tiles. ML is AIE-ML and AIE2P.");
  page.paragraph("Each key has a graph_based_ twin, and takes a list of events in place of a set.");
  if (!page.style().verbose) page.paragraph("--verbose shows each set's events and other names.");
}

Json report_json(const MetricList& list) {
  Json sets = Json::array();
  for (const MetricSet& set : metric_sets()) {
    if (plan::is_listed(set, list)) sets.push_back(plan::set_json(set, list));
  }
  return sets;
}

}  // namespace aieutil
