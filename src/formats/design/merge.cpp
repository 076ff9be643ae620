#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/design/readers.hpp"

namespace aieutil::design {
namespace {

// These put into words what two files of one design must agree on, both to compare and for the error message.

std::string fact(const DesignGraph& graph) { return "the graph " + quote(graph.name); }
std::string fact(const DesignKernel& kernel) {
  return fmt::format("the kernel {} on {}", quote(kernel.name), to_string(kernel.tile));
}
std::string fact(const DesignBuffer& buffer) {
  return fmt::format("the buffer {} on {}", quote(buffer.name), to_string(buffer.tile));
}
std::string fact(const DesignPort& port) {
  return fmt::format("a port at {} of {}", to_string(port.stream), to_string(port.tile));
}
std::string fact(const TraceChannel& trace) {
  return fmt::format("trace to {} of {}", to_string(trace.channel), to_string(trace.tile));
}
std::string fact(const CoreDesign& core) {
  std::set<std::string> names;
  for (const KernelCall& call : core.calls) names.insert(quote(call.name));
  return fmt::format("a core on {} that calls {}", to_string(core.tile),
                     names.empty() ? "nothing" : join(std::vector(names.begin(), names.end()), ", "));
}
std::string fact(const TracedUnit& unit) {
  std::string text = fmt::format("{} trace of {} with the events", name_of(unit.mode), to_string(unit.unit));
  for (std::size_t slot = 0; slot < trace_slots; ++slot) {
    text += fmt::format(" {}", slot < unit.slots.size() ? unit.slots[slot].id.value : 0);
  }
  return text;
}
std::string fact(const TraceSlice& slice) {
  return fmt::format("the trace of {} at byte {}", quote(slice.design), slice.offset);
}

void require_same(const Design& one, const std::set<std::string>& its_facts, const Design& other,
                  const std::set<std::string>& others_facts) {
  for (const std::string& each : its_facts) {
    if (others_facts.contains(each)) continue;
    throw Error("{0} and {1} are not of one design: {0} has {2}, and {1} has not. Give the files of one build",
                one.source, other.source, each);
  }
}

/// A file gives a list whole or not at all, so lists are never mixed.
template <typename Item>
void merge_list(std::vector<Item> Design::*list, Design& whole, Design& part) {
  if ((part.*list).empty()) return;
  if ((whole.*list).empty()) return (whole.*list).swap(part.*list);
  std::set<std::string> ours;
  std::set<std::string> theirs;
  for (const Item& item : whole.*list) ours.insert(fact(item));
  for (const Item& item : part.*list) theirs.insert(fact(item));
  require_same(whole, ours, part, theirs);
  require_same(part, theirs, whole, ours);
}

void merge_places(Design& whole, const Design& part) {
  // A file that names the array is read with the array of those before it, so their kinds agree already.
  if (part.has_metadata || (whole.array_is_guessed && !part.array_is_guessed)) whole.geometry = part.geometry;
  whole.array_is_guessed = whole.array_is_guessed && part.array_is_guessed;
  if (whole.has_metadata) return;
  const bool is_wider = part.partition.width > whole.partition.width;
  if (part.has_metadata || (part.is_placed == whole.is_placed ? is_wider : part.is_placed)) {
    whole.partition = part.partition;
    whole.is_placed = part.is_placed;
  }
}

/// The binary and the MLIR are compared when the second of them arrives.
void merge_layouts(Design& whole, Design& part) {
  const bool brings_binary = part.compiled && !whole.compiled;
  const bool brings_layouts = !part.layouts.empty() && whole.layouts.empty();
  if (brings_binary) whole.compiled = part.compiled;
  if (brings_layouts) whole.layouts = std::move(part.layouts);
  if (brings_layouts) whole.mlir = part.mlir;
  if (brings_binary == brings_layouts) return;
  const auto first_file = [](const Design& each) { return each.source.substr(0, each.source.find(", ")); };
  tie_layouts(whole, first_file(brings_layouts ? part : whole), first_file(brings_layouts ? whole : part));
}

void merge_metadata(Design& whole, Design& part) {
  merge_list(&Design::graphs, whole, part);
  merge_list(&Design::kernels, whole, part);
  merge_list(&Design::buffers, whole, part);
  merge_list(&Design::ports, whole, part);
  merge_list(&Design::trace_channels, whole, part);
  if (whole.runtime_parameters.empty()) whole.runtime_parameters = std::move(part.runtime_parameters);
  if (!whole.clock) whole.clock = part.clock;
  whole.marks_iterations = whole.marks_iterations || part.marks_iterations;
  whole.lacks_tile_mapping = part.lacks_tile_mapping && (whole.lacks_tile_mapping || !whole.has_metadata);
  whole.has_metadata = true;
}

}  // namespace

void merge(Design& whole, Design part) {
  merge_places(whole, part);
  merge_layouts(whole, part);
  if (part.has_metadata) merge_metadata(whole, part);
  const auto sets_up_trace = [](const Design& each) { return !each.trace_units.empty() || !each.slices.empty(); };
  if (whole.trace_source.empty() || (sets_up_trace(part) && !sets_up_trace(whole)))
    whole.trace_source = part.trace_source;
  merge_list(&Design::trace_units, whole, part);
  merge_list(&Design::slices, whole, part);
  merge_list(&Design::cores, whole, part);
  if (whole.channel_names.empty()) whole.channel_names = std::move(part.channel_names);
  if (!part.source.empty()) whole.source += ", " + part.source;
}

}  // namespace aieutil::design
