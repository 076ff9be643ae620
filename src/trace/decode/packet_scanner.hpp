#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "capture/trace_recording.hpp"
#include "driver/packet_header.hpp"
#include "trace/decode/word_reader.hpp"

namespace aieutil::trace {

/// Bytes from the start of a buffer's words, whether the file holds them as text or not.
using ByteOffset = Strong<struct ByteOffsetTag, std::uint64_t>;

constexpr unsigned payload_words = trace_packet_words - 1;
/// mlir-aie's host code may fill a buffer with this.
constexpr std::uint32_t host_padding_word = 0xA5A5A5A5;

struct Packet {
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
  void stop_after_words(std::uint64_t limit) { word_limit_ = limit; }

  [[nodiscard]] const BufferHealth& health() const { return health_; }
  [[nodiscard]] double fraction_read() const { return reader_.fraction_read(); }

 private:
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
