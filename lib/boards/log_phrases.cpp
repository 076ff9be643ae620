#include "boards/log_phrases.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "boards/scan.hpp"

namespace aieutil::boards {
namespace {

struct PhraseFormat {
  Phrase phrase;
  /// For `scan`. Its first four characters are matched as they stand.
  std::string_view format;
};

constexpr std::array phrase_formats{
    PhraseFormat{Phrase::asserted, "asserted tile error"},
    PhraseFormat{Phrase::zocl_error, "get aie asynchronous error"},
    PhraseFormat{Phrase::design_created, "aie create successfully finished"},
    PhraseFormat{Phrase::design_reset, "aie reset successfully finished"},
    PhraseFormat{Phrase::reset_failed, "aie reset fail"},
    PhraseFormat{Phrase::xdna_error, "row: % , col: % , module"},
    PhraseFormat{Phrase::xdna_heading, "aie error:"},
    PhraseFormat{Phrase::xdna_location, "tile location (row, column):"},
    PhraseFormat{Phrase::xdna_module, "module: "},
    PhraseFormat{Phrase::xdna_category, "category: "},
    PhraseFormat{Phrase::xdna_event, "event (id): "},
    PhraseFormat{Phrase::xdna_device, "amdxdna"},
    PhraseFormat{Phrase::page_fault, "io_page_fault"},
    PhraseFormat{Phrase::suppressed, "callbacks suppressed"},
    PhraseFormat{Phrase::boot, "linux version %.%"},
    PhraseFormat{Phrase::resume, "pm: suspend exit"},
    PhraseFormat{Phrase::xrt_message, "[xrt] "},
    PhraseFormat{Phrase::xrt_deadlock, "potential deadlock/hang found in ai engines"},
    PhraseFormat{Phrase::xrt_stuck_core, "potential stuck cores found in ai engines"},
    PhraseFormat{Phrase::xrt_command_state, "ert_cmd_state_"},
    PhraseFormat{Phrase::xrt_operation, "txn_op_idx "},
    PhraseFormat{Phrase::xrt_pc, "ctx_pc "},
    PhraseFormat{Phrase::xrt_fatal_error, "fatal_error_type "},
};

constexpr std::size_t anchor_length = 4;
constexpr unsigned anchor_hash_bits = 12;

/// Of four characters, the first in the low byte. Setting bit 5 of each folds their case.
constexpr std::size_t anchor_hash(std::uint32_t characters) {
  return (characters | 0x20202020U) * 0x9E3779B1U >> (32 - anchor_hash_bits);
}

/// For each hash, a bit for every phrase that could start there. Most places in a log have none.
constexpr auto phrases_by_anchor = [] {
  static_assert(phrase_formats.size() <= 32);
  std::array<std::uint32_t, std::size_t{1} << anchor_hash_bits> table{};
  for (std::size_t index = 0; index < phrase_formats.size(); ++index) {
    std::uint32_t characters = 0;
    for (std::size_t at = 0; at < anchor_length; ++at) {
      characters |= static_cast<std::uint32_t>(phrase_formats[index].format[at]) << (8 * at);
    }
    table[anchor_hash(characters)] |= 1U << index;
  }
  return table;
}();

}  // namespace

std::optional<PhraseMatch> find_phrase(std::string_view line, std::size_t start) {
  static_assert(std::endian::native == std::endian::little);
  for (std::size_t at = start; at + anchor_length <= line.size(); ++at) {
    std::uint32_t characters = 0;
    std::memcpy(&characters, line.data() + at, anchor_length);
    for (unsigned likely = phrases_by_anchor[anchor_hash(characters)]; likely != 0; likely &= likely - 1) {
      const PhraseFormat& known = phrase_formats[static_cast<std::size_t>(std::countr_zero(likely))];
      const std::string_view from = line.substr(at);
      if (const std::optional<std::string_view> after = scan(from, known.format)) {
        return PhraseMatch{.phrase = known.phrase, .before = line.substr(0, at), .from = from, .after = *after};
      }
    }
  }
  return std::nullopt;
}

}  // namespace aieutil::boards
