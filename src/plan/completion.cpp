#include "plan/completion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "plan/ini/keys.hpp"
#include "plan/metric_sets.hpp"

namespace aieutil::plan {
namespace {

using settings::Key;
using settings::Section;
using settings::ValueKind;
using Words = std::vector<std::string>;

Words key_words(std::string_view typed, std::optional<Purpose> purpose) {
  Words words;
  for (const Key& key : settings::keys()) {
    if (!key.unsupported.empty()) continue;
    const bool is_switch = key.section == Section::debug;
    if (purpose && (is_switch || purpose != purpose_of(key.section))) continue;
    const bool needs_prefix = !purpose && settings::sections_with(key.name).size() > 1;
    const bool prefixed = !is_switch && (needs_prefix || typed.find('.') != std::string_view::npos);
    words.push_back(
        fmt::format("{}{}{}=", prefixed ? name_of(purpose_of(key.section)) : "", prefixed ? "." : "", key.name));
  }
  return words;
}

Words graph_words(const Design* design) {
  Words words;
  if (design == nullptr) return words;
  for (const DesignGraph& graph : design->graphs) words.push_back(graph.name);
  for (const DesignKernel& kernel : design->kernels) words.push_back(kernel.graph);
  return words;
}

Words item_words(Module module, std::string_view graph, const Design* design) {
  Words words;
  const auto add = [&](const auto& items) {
    for (const auto& item : items) {
      if (graph == "all" || item.graph.find(graph) != std::string::npos) words.push_back(item.name);
    }
  };
  if (design == nullptr) return words;
  if (tile_kind_of(module) == TileKind::core) add(design->kernels);
  if (module == Module::memory_tile) add(design->buffers);
  if (module == Module::interface) add(design->ports);
  return words;
}

Words tile_words(Module module, const Design* design) {
  Words words;
  if (design == nullptr || module == Module::interface) return words;
  for (const Tile tile : tiles_of(*design)) {
    if (design->geometry.kind_of(tile) != tile_kind_of(module)) continue;
    words.push_back(fmt::format("{{{},{}}}", tile.column.value - design->partition.first.value,
                                design->geometry.relative_row(tile.row).value));
  }
  return words;
}

Words with_colons(Words words) {
  for (std::string& word : words) word += ':';
  return words;
}

Words or_all(Words words) {
  words.emplace_back("all");
  return with_colons(std::move(words));
}

Words set_words(const Key& key, const Design* design) {
  const auto generation = design == nullptr ? std::nullopt : std::optional(design->geometry.generation);
  Words words = metric_set_names(purpose_of(key.section), key.module, generation);
  words.emplace_back("off");
  return words;
}

/// What can follow the fields of an entry that are already there.
Words next_field(const Key& key, std::span<const std::string_view> fields, const Design* design) {
  const std::size_t count = fields.size();
  if (!key.is_list())
    return count == 0 && (key.kind == ValueKind::flag || key.kind == ValueKind::choice) ? choices_of(key) : Words{};
  if (key.kind == ValueKind::latencies) {
    if (count > 3) return {};
    const Words names = count % 2 == 0 ? graph_words(design) : item_words(key.module, fields.back(), design);
    return count == 3 ? names : with_colons(names);
  }
  if (key.kind == ValueKind::graph_selectors) {
    if (count < 2) return or_all(count == 0 ? graph_words(design) : item_words(key.module, fields.back(), design));
    return count == 2 ? set_words(key, design) : Words{};
  }
  if (count == 0) return or_all(key.kind == ValueKind::tile_selectors ? tile_words(key.module, design) : Words{});
  const bool after_place = count <= 2 && (fields.back() == "all" || fields.back().find_first_of("{0123456789") == 0);
  return key.kind == ValueKind::tile_selectors && after_place ? set_words(key, design) : Words{};
}

Words value_words(std::string_view typed, std::optional<Purpose> purpose, const Design* design) {
  const std::size_t equals = typed.find('=');
  const settings::PrefixedKey named = settings::split_prefix(typed.substr(0, equals), purpose);
  const Key* key = named.sections.size() == 1 ? find_key(named.sections.front(), named.name) : nullptr;
  if (key == nullptr) return {};
  std::vector<std::string_view> fields = split(split(typed.substr(equals + 1), ';').back(), ':');
  const std::string_view settled = typed.substr(0, typed.size() - fields.back().size());
  if (key->kind == ValueKind::tile_selectors && fields.back().starts_with('{') && fields.back().ends_with('}'))
    return {std::string(typed) + ':'};
  // A tile may also be written without braces, which no shell needs quoted.
  const bool is_bare = key->kind == ValueKind::tile_selectors && fields.back().find_first_of("0123456789") == 0;
  fields.pop_back();
  Words words = next_field(*key, fields, design);
  for (std::string& word : words) {
    if (is_bare) std::erase_if(word, [](char letter) { return letter == '{' || letter == '}'; });
    word.insert(0, settled);
  }
  return words;
}

}  // namespace
}  // namespace aieutil::plan

namespace aieutil {

std::vector<std::string> complete_setting(std::string_view typed, std::optional<Purpose> purpose,
                                          const Design* design) {
  std::vector<std::string> words = typed.find('=') == std::string_view::npos
                                       ? plan::key_words(typed, purpose)
                                       : plan::value_words(typed, purpose, design);
  // A design's names are not to be trusted with a terminal.
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(typed) || printable(word) != word; });
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

}  // namespace aieutil
