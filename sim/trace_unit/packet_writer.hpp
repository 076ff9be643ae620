#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "arch/packet_header.hpp"

namespace aieutil::sim {

using TracePayload = std::array<std::uint32_t, trace_packet_words - 1>;

/// Packs frames into words, from the most significant bit, and words into payloads. No frame crosses a word.
class PacketWriter {
 public:
  /// What pads a word: `filler` is a whole word of it. Only between packets.
  void set_filler(std::uint32_t filler) { filler_ = filler; }
  /// The low `bits` of `frame`, at most 32.
  void put(std::uint32_t frame, unsigned bits);
  /// Pads the open packet, if there is one, to its end.
  void close_packet();

  /// The whole words that have not been taken away.
  [[nodiscard]] std::size_t held_words() const { return finished.size() * open_.size() + words_; }

  /// Whole payloads, oldest first, for the owner to take away.
  std::vector<TracePayload> finished;

  [[nodiscard]] bool is_sound() const { return used_bits_ < 32 && words_ < open_.size(); }
  static void saved(auto& self, auto& archive) {
    archive(self.finished, self.open_, self.words_, self.used_bits_, self.filler_);
  }

 private:
  void close_word();

  TracePayload open_{};
  std::uint8_t words_ = 0;
  std::uint8_t used_bits_ = 0;
  std::uint32_t filler_ = 0;
};

}  // namespace aieutil::sim
