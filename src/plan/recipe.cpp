#include "plan/recipe.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "plan/ini/ini_file.hpp"
#include "plan/metric_sets.hpp"

namespace aieutil::plan {
namespace {

/// More than rotating counters could give a useful share of the time.
constexpr std::size_t most_profiled_events = 32;

template <typename Predicate>
bool any_event(const Recipe& recipe, Predicate predicate) {
  return std::ranges::any_of(recipe.events, predicate) || std::ranges::any_of(recipe.memory_events, predicate) ||
         std::ranges::any_of(recipe.dma_events, predicate);
}

std::vector<ListedEvent> table_events(std::string_view list, Generation generation, std::span<const Module> modules) {
  const auto parse = [&](std::string_view word) { return parse_event(word, generation, modules).value(); };
  std::vector<ListedEvent> events = transformed(split_event_list(list), parse);
  number_edges(events, generation);
  return events;
}

/// Turns the set field of one selector into a recipe, and explains what is wrong with it.
class RecipeFinder {
 public:
  RecipeFinder(const Selector& selector, Purpose purpose, Generation generation, Diagnostics& diagnostics)
      : written_(*selector.set),
        module_(selector.module),
        purpose_(purpose),
        generation_(generation),
        diagnostics_(diagnostics) {
    modules_.push_back(module_);
    if (purpose == Purpose::trace && module_ == Module::core) modules_.push_back(Module::memory);
  }

  std::optional<Recipe> find() {
    if (const MetricSet* set = find_metric_set(purpose_, module_, generation_, written_.text)) return from_set(*set);
    const std::vector<std::string_view> words = split_event_list(written_.text);
    if (std::ranges::none_of(words, [&](std::string_view word) { return looks_like_event(word); })) {
      return fail(written_, unknown_set_message(words));
    }
    return from_list(words);
  }

 private:
  std::nullopt_t fail(const Phrase& where, std::string message) {
    diagnostics_.error(where.at, std::move(message));
    return std::nullopt;
  }

  std::optional<Recipe> from_set(const MetricSet& set) {
    if (set.name == latency_set) {
      return fail(written_, fmt::format("a latency has a key of its own: {} = GRAPH:PORT:GRAPH:PORT", latency_set));
    }
    const std::string lower = to_lower(written_.text);
    if (const std::optional<std::string> advice = advice_on_releases(set, lower)) {
      diagnostics_.warning(written_.at, *advice);
    } else if (lower != written_.text) {
      warn_about_xrt(written_,
                     fmt::format("XRT would measure its default set for {}, as it minds case; write {}",
                                 quote(written_.text), lower),
                     diagnostics_);
    }
    if (module_ == Module::memory && !set.old_names.empty()) {
      diagnostics_.note(
          written_.at, fmt::format("XRT 2023.2 has '{}' for memory modules; later releases have '{}' instead", set.name,
                                   set.direction == Direction::input ? "s2mm_throughputs" : "mm2s_throughputs"));
    }
    return recipe_of(set, generation_);
  }

  /// A word in capitals is taken for an event even if it is misspelt, unless it is nearer to a set.
  [[nodiscard]] bool looks_like_event(std::string_view word) const {
    const std::string_view name = word.substr(0, word.find('@'));
    if (parse_event(name, generation_, all_modules)) return true;
    if (nearest(name, metric_set_names(purpose_, module_, std::nullopt))) return false;
    const auto has_name = [&](const MetricSet& set) { return is_called(set, name); };
    return name == to_upper(name) && name != to_lower(name) && std::ranges::none_of(metric_sets(), has_name);
  }

  [[nodiscard]] std::string other_homes_of(std::string_view name) const {
    std::vector<std::string> homes;
    for (const MetricSet& set : metric_sets()) {
      if (!is_called(set, name)) continue;
      std::string home = describe_use(set.purpose, set.module);
      if (find_metric_set(set.purpose, set.module, generation_, name) == nullptr) {
        std::vector<std::string> generations;
        for (const Generation other : all_generations) {
          if (set.exists_on(other)) generations.emplace_back(name_of(other));
        }
        home += " (" + join(generations, ", ") + ")";
      }
      add_once(homes, std::move(home));
    }
    if (homes.size() < 2) return join(homes, "");
    return join(std::span(homes).first(homes.size() - 1), ", ") + " and " + homes.back();
  }

  [[nodiscard]] std::string unknown_set_message(std::span<const std::string_view> words) const {
    const std::string& name = written_.text;
    const std::string use = describe_use(purpose_, module_);
    if (words.size() > 1) return fmt::format("{}: an entry takes one metric set, or a list of events", quote(name));
    if (to_lower(name).starts_with("stream_switch_")) {
      return fmt::format("{} left XRT after 2021.2; name the port in an event list, such as PORT_RUNNING_0@s2mm0",
                         quote(name));
    }
    const std::vector<std::string> valid = metric_set_names(purpose_, module_, generation_);
    // A list of all of them is short enough without their second names.
    std::vector<std::string> offered = valid;
    if (!nearest(name, valid)) {
      std::erase_if(offered, [&](const std::string& each) {
        return find_metric_set(purpose_, module_, generation_, each)->name != each;
      });
    }
    std::string advice = suggest(name, offered);
    if (const std::string homes = other_homes_of(name); !homes.empty()) {
      return fmt::format("{} is no {} set on {}: it is for {}; {}", quote(name), use, name_of(generation_), homes,
                         advice);
    }
    if (!nearest(name, valid) && nearest(name, event_names())) advice = suggest(name, event_names());
    return fmt::format("unknown {} metric set {}; {}", use, quote(name), advice);
  }

  [[nodiscard]] std::vector<std::string> event_names() const {
    std::vector<std::string> names;
    for (const Module module : modules_) {
      for (const EventInfo& event : events_of(generation_, module).all()) names.emplace_back(event.name);
    }
    return names;
  }

  [[nodiscard]] std::string unknown_event_message(std::string_view word) const {
    const std::string_view name = word.substr(0, word.find('@'));
    const std::optional<ListedEvent> elsewhere = parse_event(name, generation_, all_modules);
    if (elsewhere) {
      return fmt::format("{} is no {} event: the {} module has it", quote(name), name_of(module_),
                         name_of(elsewhere->event.source));
    }
    const std::optional<std::string> close = nearest(name, event_names());
    return fmt::format("unknown {} event {} on {}; {}", name_of(module_), quote(name), name_of(generation_),
                       close ? fmt::format("did you mean {}?", quote(*close)) : "'aieutil list events' shows them");
  }

  std::optional<ListedEvent> listed_event(std::string_view word) {
    const Phrase where = settings::part_of(written_, word);
    try {
      std::optional<ListedEvent> listed = parse_event(word, generation_, modules_);
      if (!listed) return fail(where, unknown_event_message(word));
      if (listed->needs == Needs::port && listed->position > 1 && module_ != Module::interface) {
        return fail(where, fmt::format("say which port {0} watches, as in {0}@s2mm0", where.text));
      }
      return listed;
    } catch (const Error& error) {
      return fail(where, fmt::format("in {}: {}", quote(word), error.what()));
    }
  }

  std::optional<Recipe> from_list(std::span<const std::string_view> words) {
    if (words.size() > most_profiled_events) {
      return fail(written_, fmt::format("a list may have {} events; this has {}", most_profiled_events, words.size()));
    }
    Recipe recipe{.name = written_.text};
    bool complete = true;
    for (const std::string_view word : words) {
      const std::optional<ListedEvent> listed = listed_event(word);
      complete = complete && listed;
      if (listed) (listed->event.source == module_ ? recipe.events : recipe.memory_events).push_back(*listed);
    }
    if (!complete || !fits_unit(recipe.events) || !fits_unit(recipe.memory_events)) return std::nullopt;
    number_edges(recipe.events, generation_);
    number_edges(recipe.memory_events, generation_);
    choose_direction(recipe);
    warn_about_xrt(written_, "XRT takes no event lists, and would measure its default set", diagnostics_);
    return recipe;
  }

  bool fits_unit(std::span<const ListedEvent> events) {
    // The first generation's core tiles give a slot to the keep-alive event.
    const bool keeps_alive = traits_of(generation_).needs_keep_alive && module_ == Module::core;
    const std::size_t slots = trace_slots - (keeps_alive ? 1 : 0);
    if (purpose_ == Purpose::profile || events.size() <= slots) return true;
    fail(written_, fmt::format("the {} module's trace unit has {} free slots, and the list has {} events for it",
                               name_of(events.front().event.source), slots, events.size()));
    return false;
  }

  /// A list watches the direction of its DMA events, if they agree.
  void choose_direction(Recipe& recipe) {
    const auto has = [&](Direction direction) {
      return any_event(recipe, [&](const ListedEvent& each) { return each.dma == dma_direction(module_, direction); });
    };
    if (has(Direction::input) != has(Direction::output)) {
      recipe.direction = has(Direction::input) ? Direction::input : Direction::output;
    } else if (module_ != Module::interface &&
               any_event(recipe, [](const ListedEvent& each) { return each.needs == Needs::port; })) {
      recipe.direction = Direction::input;
      diagnostics_.note(written_.at,
                        "the PORT events watch S2MM channels; choose another port as in PORT_RUNNING_0@mm2s0");
    }
  }

  const Phrase& written_;
  Module module_;
  Purpose purpose_;
  Generation generation_;
  Diagnostics& diagnostics_;
  std::vector<Module> modules_;
};

}  // namespace

unsigned Recipe::positions() const {
  unsigned count = 0;
  for (const auto* list : {&events, &memory_events, &dma_events}) {
    for (const ListedEvent& each : *list) {
      if (each.needs != Needs::nothing) count = std::max(count, each.position + 1U);
    }
  }
  return count;
}

bool Recipe::watches_dma() const {
  return any_event(*this, [](const ListedEvent& each) {
    return each.dma || each.needs == Needs::port || (each.event.port && each.event.port->kind == PortKind::dma);
  });
}

Recipe recipe_of(const MetricSet& set, Generation generation) {
  const std::array own{set.module};
  Recipe recipe{.name = std::string(set.name),
                .set = &set,
                .direction = set.direction,
                .events = table_events(set.events, generation, own),
                .memory_events = table_events(set.memory_events, generation, modules_of(TileKind::core)),
                .dma_events = table_events(set.dma_events, generation, own)};
  if (set.purpose == Purpose::trace && set.module == Module::core) {
    recipe.mode = set.name == "execution" ? TraceMode::execution : TraceMode::event_pc;
  }
  return recipe;
}

std::optional<Recipe> find_recipe(const Selector& selector, Purpose purpose, Generation generation,
                                  Diagnostics& diagnostics) {
  return RecipeFinder(selector, purpose, generation, diagnostics).find();
}

}  // namespace aieutil::plan
