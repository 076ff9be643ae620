#include <fmt/core.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "render/reports/design.hpp"

namespace aieutil::overview {
namespace {

std::string count_or_unknown(std::optional<std::uint64_t> count) { return count ? format_count(*count) : "?"; }

std::string end_text(const FlowEnd& end) {
  if (end.kind == EndKind::nothing) return place_text(end);
  return fmt::format("{}:{}", place_text(end), end.channel);
}

std::string array_text(const DesignReport& report) {
  const Board* board = report.array_is_known ? find_board(report.geometry) : nullptr;
  if (!report.generation) return "npu1 or npu2, which no file tells apart";
  const std::string_view generation = name_of(*report.generation);
  return board == nullptr ? std::string(generation) : fmt::format("{} ({})", board->name, generation);
}

std::string summary_of(const DesignReport& report) {
  const std::size_t cores = report.setups.empty() ? report.named_cores.size() : report.setups.front().cores.size();
  std::string text = report.setups.empty() && cores == 0 ? "" : count_of(cores, "core");
  if (!report.setups.empty()) {
    const Setup& setup = report.setups.front();
    const auto flows = static_cast<std::size_t>(std::ranges::count_if(setup.flows, &Flow::carries_data));
    text += " and " + count_of(flows + setup.shared_fifos.size() + setup.cascades.size(), "flow") + " of data";
  }
  if (!text.empty()) text = "It has " + text + ".";
  if (report.run && report.run->bytes_in && report.run->bytes_out) {
    text += fmt::format("{}A run takes {} in and gives {} out.", text.empty() ? "" : " ",
                        count_of(*report.run->bytes_in, "byte"), count_of(*report.run->bytes_out, "byte"));
  }
  return text;
}

std::string route_text(const std::vector<Tile>& route) {
  return join_each(route, " ", [](Tile tile) { return to_string(tile); });
}

bool has_same_source(const Flow& one, const Flow& other) {
  return end_text(one.source) == end_text(other.source) && one.packet_id == other.packet_id;
}

TextTable flow_table(const Setup& setup, bool with_tokens) {
  TextTable table{.columns = {{"Name", Align::left, Squeeze::names},
                              {"From"},
                              {"Buffers", Align::right},
                              {"To"},
                              {"Buffers", Align::right},
                              {"Id", Align::right},
                              {"A run", Align::right}},
                  .most_rows = 80};
  bool has_fifos = false;
  const auto add_fifos = [&] {
    if (std::exchange(has_fifos, true)) return;
    for (const SharedFifo& fifo : setup.shared_fifos) {
      table.rows.push_back({fifo.name, "core " + to_string(fifo.producer), "shared", "core " + to_string(fifo.consumer),
                            fifo.buffers ? std::to_string(*fifo.buffers) : ""});
    }
    for (const Cascade& cascade : setup.cascades) {
      table.rows.push_back(
          {"", "core " + to_string(cascade.source), "cascade", "core " + to_string(cascade.destination)});
    }
  };
  for (const Flow& flow : setup.flows) {
    if (flow.source.kind == EndKind::control && !with_tokens) continue;
    const bool leaves_cores = flow.source.kind == EndKind::core_memory || flow.source.kind == EndKind::core_stream;
    if (leaves_cores || !flow.carries_data()) add_fifos();
    table.rows.push_back({flow.name, end_text(flow.source), ring_text(flow.source), end_text(flow.destination),
                          ring_text(flow.destination), flow.packet_id ? std::to_string(*flow.packet_id) : "",
                          flow.bytes ? format_count(*flow.bytes) : ""});
  }
  add_fifos();
  return table;
}

TextTable route_table(const Setup& setup) {
  TextTable table{.columns = {{"From"}, {"Id", Align::right}, {"Through"}}, .wraps_last_column = true};
  const Flow* previous = nullptr;
  for (const Flow& flow : setup.flows) {
    if (flow.route.size() > 1 && (previous == nullptr || !has_same_source(*previous, flow))) {
      table.rows.push_back(
          {end_text(flow.source), flow.packet_id ? std::to_string(*flow.packet_id) : "", route_text(flow.route)});
    }
    previous = &flow;
  }
  return table;
}

std::string count_share(Share share) {
  return share.used == 0 ? "" : fmt::format("{} of {}", share.used, share.capacity);
}

std::string byte_share(Share share) {
  if (share.used == 0) return "";
  return fmt::format("{} {:>6}", format_count(share.used), format_percent(100.0 * share.used / share.capacity));
}

TextTable resource_table(const Setup& setup) {
  TextTable table{.columns = {{"Tile"},
                              {"Buffer bytes", Align::right},
                              {"Locks", Align::right},
                              {"Descriptors", Align::right},
                              {"Program bytes", Align::right},
                              {"Kernel", Align::left, Squeeze::names}},
                  .most_rows = 48};
  for (const TileUse& use : setup.tiles) {
    const Core* core = find_by(setup.cores, use.tile, &Core::tile);
    if (use.memory_bytes.used + use.locks.used + use.descriptors.used == 0 && core == nullptr) continue;
    table.rows.push_back({use.tile, byte_share(use.memory_bytes), count_share(use.locks), count_share(use.descriptors),
                          byte_share(use.program_bytes), core != nullptr ? core->name : ""});
  }
  return table;
}

std::string lock_use_text(const BufferDescriptor& descriptor, const std::optional<LockUse>& use) {
  if (!descriptor.is_whole) return "?";
  if (!use) return "";
  return fmt::format("{}{} {:+}", use->tile == descriptor.tile ? "" : to_string(use->tile) + ":", use->lock,
                     use->value);
}

TextTable descriptor_table(const Setup& setup) {
  TextTable table{.columns = {{"Tile"},
                              {"Id", Align::right},
                              {"Address", Align::right},
                              {"Bytes", Align::right},
                              {"Acquire", Align::right},
                              {"Release", Align::right},
                              {"Next", Align::right},
                              {"Buffer", Align::left, Squeeze::names}}};
  for (const BufferDescriptor& each : setup.descriptors) {
    const std::string no_next = each.is_whole ? "" : "?";
    table.rows.push_back({each.tile, std::to_string(each.id), each.address ? fmt::format("{:#x}", *each.address) : "?",
                          count_or_unknown(each.bytes), lock_use_text(each, each.acquire),
                          lock_use_text(each, each.release), each.next ? std::to_string(*each.next) : no_next,
                          each.name});
  }
  return table;
}

TextTable design_lock_table(const Setup& setup) {
  TextTable table{
      .columns = {
          {"Tile"}, {"Lock", Align::right}, {"Starts at", Align::right}, {"Name", Align::left, Squeeze::names}}};
  for (const Lock& lock : setup.locks) {
    table.rows.push_back({lock.tile, std::to_string(lock.lock), count_or_unknown(lock.initial), lock.name});
  }
  return table;
}

TextTable function_table(const Setup& setup) {
  TextTable table{
      .columns = {
          {"Tile"}, {"Start", Align::right}, {"Bytes", Align::right}, {"Function", Align::left, Squeeze::names}}};
  for (const Core& core : setup.cores) {
    if (!core.functions) continue;
    for (const ProgramFunction& function : *core.functions) {
      table.rows.push_back(
          {core.tile, fmt::format("{:#x}", function.start), format_count(function.size), function.name});
    }
  }
  return table;
}

TextTable transfer_table(const Run& run) {
  TextTable table{.columns = {{"Way"},
                              {"Tile"},
                              {"Channel"},
                              {"Bytes", Align::right},
                              {"Tasks", Align::right},
                              {"Argument"},
                              {"Name", Align::left, Squeeze::names}}};
  for (const HostTransfer& transfer : run.host_transfers) {
    const char* way = transfer.channel.direction == DmaDirection::mm2s ? "in" : "out";
    table.rows.push_back({transfer.is_trace ? "trace" : way, transfer.tile, to_string(transfer.channel),
                          count_or_unknown(transfer.bytes), format_count(transfer.tasks),
                          join_numbers(transfer.arguments, ","), transfer.name});
  }
  return table;
}

void print_idle_cores(const Setup& setup, Page& page) {
  std::vector<Tile> idle;
  for (const Core& core : setup.cores) {
    if (core.is_enabled == false) idle.push_back(core.tile);
  }
  if (idle.empty()) return;
  page.paragraph(idle.size() == setup.cores.size() ? "These files enable no core."
                                                   : "These files do not enable the cores " + route_text(idle) + ".");
}

void print_setup(const Setup& setup, const std::string& suffix, Page& page) {
  const bool verbose = page.style().verbose;
  const TextTable flows = flow_table(setup, verbose);
  page.table_titled("Dataflow" + suffix, flows);
  if (flows.size() != 0)
    page.paragraph("An end is a tile and its channel. Buffers are count x bytes; Id is a packet's.");
  if (!setup.tiles.empty()) {
    page.subheading("Array" + suffix + ", by column and row");
    draw_array(setup, page);
    page.paragraph("Arrows count the streams between neighbours; + only passes them on.");
  }
  page.table_titled("Tiles" + suffix, resource_table(setup));
  print_idle_cores(setup, page);
  if (!verbose) return;
  page.table_titled("Routes" + suffix, route_table(setup));
  page.table_titled("Descriptors" + suffix, descriptor_table(setup));
  page.table_titled("Locks" + suffix, design_lock_table(setup));
  page.table_titled("Functions" + suffix, function_table(setup));
}

void print_files(std::string_view source, Page& page) {
  std::vector<std::string_view> files;
  for (std::size_t at = 0; at < source.size(); at += files.back().size() + 2) {
    files.push_back(source.substr(at, source.find(", ", at) - at));
  }
  const std::size_t shown = std::min(files.size(), page.room_for(4));
  for (std::size_t index = 0; index < shown; ++index) page.field(index == 0 ? "Files" : "", files[index]);
  if (shown < files.size()) page.field("", fmt::format("and {} more", files.size() - shown));
}

void print_run(const Run& run, Page& page) {
  page.table_titled("Host transfers in a run", transfer_table(run));
  if (!page.style().verbose || run.instructions.empty()) return;
  page.subheading("Instructions");
  const std::size_t width = std::to_string(run.instructions.back().index).size() + 1;
  for (const InstructionText& instruction : run.instructions) {
    page.definition(fmt::format("{:>{}}:", instruction.index, width - 1), width, instruction.text);
  }
}

}  // namespace

std::string place_text(const FlowEnd& end) {
  constexpr std::array<std::string_view, enum_names(EndKind{}).size()> words{
      "host", "PL", "mem", "core", "stream", "trace", "control", "firmware", "DEAD END"};
  return fmt::format("{} {}", words.at(static_cast<std::size_t>(end.kind)), to_string(end.tile));
}

std::string ring_text(const FlowEnd& end) {
  if (!end.buffers) return "";
  return end.buffers->bytes ? fmt::format("{} x {}", end.buffers->count, format_count(*end.buffers->bytes)) : "?";
}

void print(const DesignReport& report, Page& page) {
  page.heading("Design");
  if (const std::string summary = summary_of(report); !summary.empty()) page.verdict(summary, Tone::strong);
  page.field("Array", array_text(report));
  if (report.geometry.platform == Platform::ryzen_ai) page.field("Columns", std::to_string(report.columns));
  if (report.run) page.field("Instructions", format_count(report.run->instructions.size()));
  print_files(report.source, page);

  const auto is_shown = [&](const Setup& setup) {
    return setup.is_used || page.style().verbose || &setup == report.setups.data();
  };
  const bool shows_several = std::ranges::count_if(report.setups, is_shown) > 1;
  for (const Setup& setup : report.setups) {
    if (is_shown(setup)) print_setup(setup, shows_several ? " of " + setup.name : "", page);
  }
  TextTable cores{.columns = {{"Tile"}, {"Kernel", Align::left, Squeeze::names}}};
  for (const Core& core : report.named_cores) cores.rows.push_back({core.tile, core.name});
  page.table_titled("Cores", cores);
  if (report.run) print_run(*report.run, page);
  page.end_block();
  for (const std::string& note : report.notes) page.paragraph("Note: " + note + ".");
  if (!page.style().verbose && (report.run || !report.setups.empty())) {
    page.paragraph("--verbose adds routes, descriptors, locks, functions and instructions.");
  }
}

}  // namespace aieutil::overview
