#include <algorithm>

#include "base/json.hpp"
#include "plan/recipe.hpp"
#include "render/plan/metric_list.hpp"

namespace aieutil::plan {
namespace {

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

Json report_json(const MetricList& list) {
  Json sets = Json::array();
  for (const MetricSet& set : metric_sets()) {
    if (list.has(set)) sets.push_back(set_json(set, list));
  }
  return sets;
}

}  // namespace aieutil::plan
