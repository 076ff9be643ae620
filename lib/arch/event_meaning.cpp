#include "arch/event_meaning.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace aieutil {
namespace {

struct MeaningRow {
  /// '#' stands for a number, which becomes the index, and '*' at the end for anything.
  std::string_view pattern;
  EventMeaning meaning;
};

// The first row that matches holds.
constexpr auto meanings = std::to_array<MeaningRow>({
    {"ACTIVE", {.kind = EventKind::active}},
    {"GROUP_CORE_STALL", {.kind = EventKind::any_stall}},
    {"LOCK_STALL", {.kind = EventKind::lock_stall}},
    {"MEMORY_STALL", {.kind = EventKind::memory_stall}},
    {"STREAM_STALL", {.kind = EventKind::stream_stall}},
    {"CASCADE_STALL", {.kind = EventKind::cascade_stall}},
    {"ECC_*", {.kind = EventKind::other_stall}},
    {"INSTR_EVENT_0", {.kind = EventKind::region_begin, .is_occurrence = true}},
    {"INSTR_EVENT_1", {.kind = EventKind::region_end, .is_occurrence = true}},
    {"INSTR_CALL", {.kind = EventKind::call, .is_occurrence = true}},
    {"INSTR_RETURN", {.kind = EventKind::call_return, .is_occurrence = true}},
    {"INSTR_VECTOR", {.kind = EventKind::vector}},
    {"INSTR_*", {.kind = EventKind::other_instruction}},
    {"GROUP_CORE_PROGRAM_FLOW", {.kind = EventKind::any_instruction}},
    {"PORT_IDLE_#", {.port = PortState::idle}},
    {"PORT_RUNNING_#", {.port = PortState::running}},
    {"PORT_STALLED_#", {.port = PortState::stalled}},
    {"PORT_TLAST_#", {.is_occurrence = true, .port = PortState::tlast}},
    {"PORT_IDLE*", {.port = PortState::idle}},
    {"PORT_RUNNING*", {.port = PortState::running}},
    {"PORT_STALLED*", {.port = PortState::stalled}},
    {"PORT_TLAST*", {.is_occurrence = true, .port = PortState::tlast}},
    {"DMA_S2MM_SEL#_*", {.dma = DmaDirection::s2mm, .is_selected = true}},
    {"DMA_MM2S_SEL#_*", {.dma = DmaDirection::mm2s, .is_selected = true}},
    {"DMA_S2MM_#_*", {.dma = DmaDirection::s2mm}},
    {"DMA_MM2S_#_*", {.dma = DmaDirection::mm2s}},
    {"DMA_S2MM_ERROR", {.dma = DmaDirection::s2mm}},
    {"DMA_MM2S_ERROR", {.dma = DmaDirection::mm2s}},
    {"GROUP_LOCK", {.kind = EventKind::lock, .is_occurrence = true}},
    {"LOCK_SEL#_*", {.kind = EventKind::lock, .is_occurrence = true}},
    {"LOCK_#_*", {.kind = EventKind::lock}},
    {"GROUP_WATCHPOINT", {.kind = EventKind::watchpoint, .is_occurrence = true}},
    {"WATCHPOINT_#", {.kind = EventKind::watchpoint, .is_occurrence = true}},
    {"GROUP_ERRORS*", {.kind = EventKind::error_group, .is_occurrence = true}},
    {"UC_GROUP_ERRORS", {.kind = EventKind::error_group, .is_occurrence = true}},
    {"UC_CORE_AXIS_MASTER_TLAST", {.is_occurrence = true}},
    {"UC_CORE_AXIS_SLAVE_TLAST", {.is_occurrence = true}},
    {"TLAST_IN_WSS_WORDS_*", {.is_occurrence = true}},
    {"USER_EVENT_#", {.is_occurrence = true}},
    {"EDGE_DETECTION_EVENT_#", {.is_occurrence = true}},
});
/// The endings of the DMA events that are occurrences.
constexpr auto dma_steps = std::to_array<std::string_view>({"START_BD", "START_TASK", "FINISHED_BD", "FINISHED_TASK"});

std::optional<EventMeaning> meaning_by(const MeaningRow& row, std::string_view name) {
  EventMeaning meaning = row.meaning;
  for (const char letter : row.pattern) {
    if (letter == '*') return meaning;
    const std::size_t length = letter == '#' ? std::min(name.find_first_not_of("0123456789"), name.size()) : 1;
    if (letter == '#' ? length == 0 : !name.starts_with(letter)) return std::nullopt;
    if (letter == '#') meaning.index = static_cast<unsigned>(parse_unsigned(name.substr(0, length)).value_or(0));
    name.remove_prefix(length);
  }
  return name.empty() ? std::optional(meaning) : std::nullopt;
}

}  // namespace

EventMeaning meaning_of(std::string_view name) {
  if (const std::size_t mark = name.find_first_of("@ "); mark != std::string_view::npos) {
    const EventMeaning plain = meaning_of(name.substr(0, mark));
    return {.kind = plain.is_instruction() ? EventKind::other_instruction : EventKind::other,
            .is_occurrence = name[mark] == '@' || plain.is_occurrence};
  }
  const std::string upper = to_upper(name);
  const bool is_step = std::ranges::any_of(dma_steps, [&](std::string_view step) { return upper.ends_with(step); });
  for (const MeaningRow& row : meanings) {
    if (std::optional<EventMeaning> meaning = meaning_by(row, upper)) {
      meaning->is_occurrence |= is_step;
      return *meaning;
    }
  }
  return {.is_occurrence = is_step};
}

std::string_view event_of(EventKind kind) {
  return std::ranges::find(meanings, kind, [](const MeaningRow& row) { return row.meaning.kind; })->pattern;
}

}  // namespace aieutil
