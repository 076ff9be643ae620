#include "formats/status/status_file.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/json_field.hpp"
#include "base/text.hpp"
#include "base/text_source.hpp"
#include "formats/design/packed_json.hpp"
#include "formats/errors/log_lines.hpp"

namespace aieutil::status {
namespace {

using design::items;
using design::member;
using Take = std::function<void(const Statement&)>;

constexpr std::string_view status_kind = "a report of the array's state";

/// "Program  Counter" becomes "program_counter", and "Core [ 0]" "core[0]".
std::string key_from(std::string_view label) {
  std::string key;
  bool after_blank = false;
  for (const char letter : to_lower(trim(label))) {
    const bool is_blank = letter == ' ' || letter == '\t';
    if (!is_blank && after_blank && letter != '[' && !key.ends_with('[')) key += '_';
    if (!is_blank) key += letter;
    after_blank = is_blank;
  }
  return key;
}

class JsonScanner {
 public:
  explicit JsonScanner(const Take& take) : take_(take) {}

  void scan(const JsonField& root) const {
    say_member(Topic::file, root["schema_version"], "creation_date", "date");
    const std::vector<JsonField> devices = items(root, "devices");
    if (devices.size() > 1) root["devices"].fail_expecting("one device");
    for (const JsonField& device : devices) scan_device(device);
  }

 private:
  /// XRT writes every scalar as a string, and some releases a status as a list of words.
  static std::string text_of(const JsonField& field) {
    if (!field.is_list()) return field.is_text() ? field.as_string() : field.dump();
    std::vector<std::string> words;
    for (const JsonField& word : field.elements()) words.push_back(word.as_string());
    return join(words, ",");
  }

  void say(Topic topic, std::string_view name, std::string_view value, const JsonField& place) const {
    try {
      take_({.topic = topic, .name = key_from(name), .value = trim(value)});
    } catch (const Error& error) {
      place.fail(error.what());
    }
  }

  void say_member(Topic topic, const JsonField& parent, std::string_view key, std::string_view name = {}) const {
    if (const auto field = member(parent, key)) say(topic, name.empty() ? key : name, text_of(*field), *field);
  }

  void say_pairs(Topic topic, const JsonField& parent, std::string_view key, std::string_view name_key = "name",
                 std::string_view value_key = "value") const {
    for (const JsonField& pair : items(parent, key))
      say(topic, text_of(pair[name_key]), text_of(pair[value_key]), pair);
  }

  void scan_device(const JsonField& device) const {
    if (device.find("failed_reports")) say(Topic::file, "writer", "aieutil", device);
    say_member(Topic::file, device, "name", "device");
    for (const JsonField& platform : items(device, "platforms")) say_member(Topic::file, platform, "geometry");
    if (const auto cores = member(device, "aie_metadata")) {
      say_member(Topic::file, *cores, "routes");
      for (const JsonField& graph : items(*cores, "graphs"))
        scan_graph(graph, device.find("failed_reports").has_value());
    }
    for (const auto& [key, kind] : {std::pair{"aie_mem_status", "memory"}, std::pair{"aie_shim_status", "interface"}}) {
      const std::optional<JsonField> report = member(device, key);
      if (!report) continue;
      say_member(Topic::file, *report, "hw_gen");
      for (const JsonField& tile : items(*report, "tiles")) scan_tile(tile, kind);
    }
  }

  void scan_graph(const JsonField& graph, bool is_ours) const {
    say(Topic::graph, "name", member(graph, "id") ? text_of(graph["name"]) : "", graph);
    for (const JsonField& tile : items(graph, "tile")) {
      const auto place = [&](const char* column, const char* row) {
        return text_of(tile[column]) + ":" + text_of(tile[row]);
      };
      // xbutil also lists the tiles that only hold a graph's buffers. They count no iterations.
      const bool counts_iterations = member(tile, "memory_column").has_value();
      if (is_ours || counts_iterations) say(Topic::graph, "core", place("column", "row"), tile);
      if (counts_iterations) say(Topic::graph, "memory", place("memory_column", "memory_row"), tile);
      scan_tile(tile, "core");
    }
  }

  void scan_tile(const JsonField& tile, std::string_view kind) const {
    say(Topic::tile, "kind", kind, tile);
    for (const char* key : {"column", "row"}) say(Topic::tile, key, text_of(tile[key]), tile[key]);
    for (const char* key : {"name", "gated"}) say_member(Topic::tile, tile, key);
    if (const auto core = member(tile, "core")) {
      for (const char* key : {"status", "program_counter", "link_register", "stack_pointer"})
        say_member(Topic::core, *core, key);
    }
    if (const auto dma = member(tile, "dma")) scan_dma(*dma);
    say_pairs(Topic::locks, tile, "locks");
    say_pairs(Topic::events, tile, "events");
    for (const JsonField& descriptor : items(tile, "bd_info")) {
      say(Topic::descriptor, "bd_num", text_of(descriptor["bd_num"]), descriptor);
      say_pairs(Topic::descriptor, descriptor, "bd_details");
    }
  }

  void scan_dma(const JsonField& dma) const {
    if (const auto fifo = member(dma, "fifo")) say_pairs(Topic::fifo, *fifo, "counters", "index", "count");
    for (const auto& [key, topic] : {std::pair{"mm2s", Topic::mm2s}, std::pair{"s2mm", Topic::s2mm}}) {
      const std::optional<JsonField> direction = member(dma, key);
      if (!direction) continue;
      for (const JsonField& channel : items(*direction, "channel")) {
        for (const char* name : {"id", "channel_status"}) say(topic, name, text_of(channel[name]), channel[name]);
        for (const char* name : {"queue_size", "queue_status", "current_bd", "words_written"})
          say_member(topic, channel, name);
      }
    }
  }

  const Take& take_;
};

struct Heading {
  std::string_view key;
  std::string_view kind;
};
constexpr std::array report_headings{Heading{"aie_metadata", "core"}, Heading{"mem_status", "memory"},
                                     Heading{"shim_status", "interface"}};

/// Goes by the words alone, since a web page or a mail may have changed the indentation.
class TextScanner {
 public:
  explicit TextScanner(const Take& take) : take_(take) {}

  void add(std::string_view line) {
    line = trim(line);
    const std::size_t colon = std::min(line.find(':'), line.size());
    const std::string key = key_from(line.substr(0, colon));
    const std::string_view value = trim(line.substr(std::min(colon + 1, line.size())));
    if (const auto* heading = std::ranges::find(report_headings, key, &Heading::key);
        heading != report_headings.end()) {
      if (std::ranges::count(kinds_, heading->kind) != 0)
        throw Error("a second report begins; give each in a file of its own");
      kinds_.push_back(heading->kind);
      in_table_ = in_tile_ = false;
    } else if (kinds_.empty()) {
      if (const std::size_t end = line.find("] :"); end != std::string_view::npos)
        say(Topic::file, "device", trim(line.substr(end + 3)));
    } else if (key.starts_with("graph[")) {
      say(Topic::graph, "name", key.starts_with("graph[-") ? "" : value);
      in_tile_ = false;
    } else if (key.starts_with("sno.")) {
      in_table_ = true;
      has_memory_column_ = to_lower(line).find("iteration_memory") != std::string::npos;
      if (!has_memory_column_) say(Topic::file, "writer", "aieutil");
    } else if ((key.starts_with("core[") || key.starts_with("tile[")) && key.ends_with(']')) {
      say(Topic::tile, "kind", kinds_.back());
      topic_ = Topic::tile;
      in_table_ = false;
      in_tile_ = true;
    } else if (in_table_ && line.starts_with('[')) {
      add_table_row(line.substr(std::min(line.find(']'), line.size() - 1) + 1));
    } else if (in_tile_ && colon < line.size()) {
      add_to_tile(key, value);
    }
  }

 private:
  void say(Topic topic, std::string name, std::string_view value) const { take_({topic, std::move(name), value}); }

  void add_table_row(std::string_view cells) const {
    const auto next_cell = [&cells] {
      cells = trim(cells);
      const std::string_view cell = cells.substr(0, cells.find_first_of(" \t"));
      cells.remove_prefix(cell.size());
      return cell;
    };
    say(Topic::graph, "core", next_cell());
    if (has_memory_column_) say(Topic::graph, "memory", next_cell());
  }

  void add_to_tile(const std::string& key, std::string_view value) {
    struct Title {
      std::string_view key;
      /// Errors are passed over, because the events tell them too.
      std::optional<Topic> topic;
    };
    static constexpr auto titles = std::to_array<Title>({{"dma"},
                                                         {"fifo", Topic::fifo},
                                                         {"mm2s", Topic::mm2s},
                                                         {"s2mm", Topic::s2mm},
                                                         {"locks", Topic::locks},
                                                         {"errors"},
                                                         {"events", Topic::events},
                                                         {"bds", Topic::descriptor}});
    const auto* title = std::ranges::find(titles, key, &Title::key);
    if (key == "rtp" || key == "gmio") {
      in_tile_ = false;
    } else if (title != titles.end() && value.empty()) {
      topic_ = title->topic;
    } else if (topic_ == Topic::tile && key == "core") {
      topic_ = Topic::core;
    } else if (topic_ == Topic::tile && key == "clock") {
      say(Topic::tile, "gated", "true");
    } else if (topic_ == Topic::descriptor && key.starts_with("bd_")) {
      // xbutil's "bd_num:   : 3", or our "BD 3:".
      say(Topic::descriptor, "bd_num",
          value.empty() ? std::string_view(key).substr(3) : trim(value.substr(value.rfind(':') + 1)));
    } else if (topic_ && key != "channel") {
      say(*topic_, key, value);
    }
  }

  const Take& take_;
  /// Of the reports so far.
  std::vector<std::string_view> kinds_;
  std::optional<Topic> topic_;
  bool in_table_ = false;
  bool has_memory_column_ = false;
  bool in_tile_ = false;
};

}  // namespace

bool looks_like_status_json(const Source& source) {
  const std::string head = text_head(source, 64 << 10);
  const auto has = [&](std::string_view key) { return head.find(key) != std::string::npos; };
  // Sorted keys, as from jq -S, put the version last.
  if (head.find("\"devices\"") < 16 && has("\"aie_metadata\"")) return true;
  // After a stray first line too, so that the parser names that.
  return head.find("\"schema_version\"") < 256 && has("\"creation_date\"") && has("\"schema\"") && has("\"devices\"");
}

bool looks_like_status_text(const Source& source) {
  LineReader lines(memory_source(source.name(), source.head(1 << 20)));
  std::string room;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (line->size() < 80 &&
        std::ranges::count(report_headings, key_from(errors::plain_line(*line, room)), &Heading::key) != 0)
      return true;
  }
  return false;
}

void scan_status(const SharedSource& source, const Take& take) {
  if (looks_like_status_json(*source)) return JsonScanner(take).scan(read_json(source, status_file_limit, status_kind));
  source->require_at_most(status_file_limit, status_kind, "cut the report out of it");
  TextScanner scanner(take);
  LineReader lines(source);
  std::string room;
  while (const std::optional<std::string_view> line = lines.next()) {
    try {
      scanner.add(errors::plain_line(*line, room));
    } catch (const Error& error) {
      throw Error("{}:{}: {}", source->name(), lines.line_number(), error.what());
    }
  }
}

}  // namespace aieutil::status
