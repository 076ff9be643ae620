#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "arch/packet_header.hpp"
#include "formats/trace/word_reader.hpp"
#include "model/trace_recording.hpp"

namespace aieutil::trace {

constexpr unsigned payload_words = trace_packet_words - 1;
/// mlir-aie's host code may fill a buffer with this.
constexpr std::uint32_t host_padding_word = 0xA5A5A5A5;

using WholePayload = std::span<const std::uint32_t, payload_words>;

struct Packet {
  std::uint32_t header = 0;
  Unit unit;
  std::uint8_t id = 0;
  ByteOffset offset;
  /// Valid until the next packet is read. It is short if the packet was cut.
  std::span<const std::uint32_t> payload;
};

/// Words that were skipped.
struct Damage {
  enum class Kind : std::uint8_t { no_header, short_packet, cut_packet };

  Kind kind = Kind::no_header;
  ByteOffset offset;
  std::uint32_t first_word = 0;
  std::uint64_t words_skipped = 0;
  /// The cause, if it was text that is no word.
  std::optional<UnreadableText> text;
};

/// What a buffer held besides its packets' payload.
struct BufferHealth {
  static constexpr std::size_t most_damage_kept = 20;

  std::uint64_t packets = 0;
  std::uint64_t size_bytes = 0;
  ByteOffset end_of_packets;
  /// Packets of zeros so far.
  std::uint64_t unwritten_packets = 0;
  std::uint64_t damaged_places = 0;
  std::uint64_t words_skipped = 0;
  /// The first few.
  std::vector<Damage> damage;
};

/// Finds the packets in a buffer: skips what was never written, and falls back into step after damage.
class PacketScanner {
 public:
  explicit PacketScanner(const TraceBuffer& buffer);

  /// False at the end, and once the scanner has passed `limit` words that are not padding.
  [[nodiscard]] bool next(Packet& packet);
  /// A shortcut past `next`, for whole packets that another follows. Calls `take(header, payload, offset)` until that
  /// returns false, which it must for any header that `next` has not yet returned.
  template <typename Take>
  void take_usual_packets(Take take) {
    if (cut_length_ != 0 || !reader_.unreadable().empty() || !may_be_header(ahead(0))) return;
    const std::uint32_t* const first = &words_[position_];
    const ByteOffset start = offset();
    std::size_t taken = 0;
    // The zeros past the last word end the loop.
    while (may_be_header(first[taken + trace_packet_words]) &&
           take(first[taken], WholePayload(first + taken + 1, payload_words), ByteOffset{start.value + 4 * taken})) {
      taken += trace_packet_words;
    }
    position_ += taken;
    health_.packets += taken / trace_packet_words;
    if (taken != 0) health_.end_of_packets = offset();
  }
  void stop_after_words(std::uint64_t limit) { word_limit_ = limit; }

  [[nodiscard]] const BufferHealth& health() const { return health_; }
  [[nodiscard]] double fraction_read() const { return reader_.fraction_read(); }

 private:
  static bool may_be_header(std::uint32_t word) { return word != 0 && (word & PacketHeader::reserved_bits) == 0; }

  /// Tops up the words ahead; false if there are none.
  bool look_ahead();
  [[nodiscard]] std::size_t words_ahead() const { return filled_ - position_; }
  /// Zero past the end.
  [[nodiscard]] std::uint32_t ahead(std::size_t distance) const { return words_[position_ + distance]; }
  [[nodiscard]] ByteOffset offset() const { return ByteOffset{4 * (words_dropped_ + position_)}; }
  [[nodiscard]] bool within_limit() const;
  [[nodiscard]] bool at_unwritten_packet() const;
  [[nodiscard]] bool is_confirmed_header(std::size_t distance) const;
  [[nodiscard]] bool lacks_words() const;
  [[nodiscard]] std::size_t sound_payload_words() const;
  /// Moves on by at least `words`, to the next packet.
  void resynchronise(Damage::Kind kind, std::size_t words);

  WordReader reader_;
  std::vector<std::uint32_t> words_;
  std::size_t position_ = 0;
  std::size_t filled_ = 0;
  std::uint64_t words_dropped_ = 0;
  std::uint64_t word_limit_ = UINT64_MAX;
  bool reader_ended_ = false;
  /// The length of the packet last returned, if it was cut. The scanner is still at its header.
  std::size_t cut_length_ = 0;
  BufferHealth health_;
};

}  // namespace aieutil::trace
