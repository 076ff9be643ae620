#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace aieutil::boards {

/// The beginnings of the messages that matter to us.
enum class Phrase : std::uint8_t {
  asserted,
  zocl_error,
  design_created,
  design_reset,
  reset_failed,
  xdna_error,
  // The five lines of a tile error, in their order.
  xdna_heading,
  xdna_location,
  xdna_module,
  xdna_category,
  xdna_event,
  xdna_device,
  page_fault,
  suppressed,
  boot,
  resume,
  // XRT's, which come last.
  xrt_message,
  xrt_deadlock,
  xrt_stuck_core,
  xrt_command_state,
  xrt_operation,
  xrt_pc,
  xrt_fatal_error,
};

struct PhraseMatch {
  Phrase phrase = Phrase::asserted;
  /// The line up to the phrase, from the phrase on, and after the phrase.
  std::string_view before;
  std::string_view from;
  std::string_view after;
};

/// The first phrase that starts at or after `start`, in any case. It takes one pass over the line.
[[nodiscard]] std::optional<PhraseMatch> find_phrase(std::string_view line, std::size_t start = 0);

}  // namespace aieutil::boards
