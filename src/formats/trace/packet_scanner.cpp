#include "formats/trace/packet_scanner.hpp"

#include <algorithm>

namespace aieutil::trace {
namespace {

constexpr std::size_t words_per_read = 1 << 14;
constexpr std::size_t scanner_lookahead = 3 * trace_packet_words;

/// mlir-aie gives an interface tile type 2 and XRT gives it type 4; they agree on the rest.
inline std::optional<Module> module_in_header(std::uint32_t word) {
  constexpr std::array module_of_type{Module::core, Module::memory, Module::interface, Module::memory_tile,
                                      Module::interface};
  const std::optional<PacketHeader> header = PacketHeader::decode(word);
  if (!header || header->label.type >= module_of_type.size()) return std::nullopt;
  const Module module = module_of_type[header->label.type];
  if ((module == Module::interface) != (header->source.row.value == 0)) return std::nullopt;
  return module;
}

bool is_padding(std::uint32_t word) { return word == 0 || word == host_padding_word; }

/// What our own instructions push the end of a trace out with: a Start frame and a Stop, under a type of their own.
bool is_flush(std::span<const std::uint32_t> packet) {
  const std::optional<PacketHeader> header = PacketHeader::decode(packet[0]);
  return header && header->label.type == padding_packet_type && packet[1] >> 26 == 0b111100;
}

}  // namespace

PacketScanner::PacketScanner(const TraceBuffer& buffer)
    : reader_(buffer.bytes, buffer.binary), words_(words_per_read + 2 * scanner_lookahead) {}

bool PacketScanner::look_ahead() {
  if (words_ahead() >= scanner_lookahead || reader_ended_) return words_ahead() != 0;
  std::copy_n(&words_[position_], words_ahead(), words_.begin());
  filled_ = words_ahead();
  words_dropped_ += std::exchange(position_, 0);
  const std::size_t count = reader_.read(std::span(words_).subspan(filled_, words_per_read));
  filled_ += count;
  reader_ended_ = count < words_per_read;
  std::fill_n(&words_[filled_], scanner_lookahead, 0);
  health_.size_bytes = 4 * (words_dropped_ + filled_);
  return filled_ != 0;
}

bool PacketScanner::within_limit() const {
  return health_.packets * trace_packet_words + health_.words_skipped < word_limit_;
}

bool PacketScanner::at_unwritten_packet() const {
  return std::all_of(&words_[position_], &words_[position_ + trace_packet_words], is_padding);
}

/// One payload word in some thousands looks like a header, so one that is out of step needs a second to follow it.
bool PacketScanner::is_confirmed_header(std::size_t distance) const {
  const std::uint32_t following = ahead(distance + trace_packet_words);
  return module_in_header(ahead(distance)) && words_ahead() >= distance + trace_packet_words &&
         (following == 0 || module_in_header(following));
}

/// Whether the next packet begins within this one.
bool PacketScanner::lacks_words() const {
  const std::uint32_t following = ahead(trace_packet_words);
  if ((following & PacketHeader::reserved_bits) == 0 || is_padding(following)) return false;
  for (std::size_t distance = 1; distance < trace_packet_words; ++distance) {
    if (is_confirmed_header(distance)) return true;
  }
  return false;
}

std::size_t PacketScanner::sound_payload_words() const {
  std::size_t count = payload_words;
  // Zero words are frames too, but several of them before unwritten memory are where the writing stopped.
  if (ahead(trace_packet_words) == 0 && ahead(payload_words) == 0 && ahead(payload_words - 1) == 0) {
    while (ahead(count) == 0) --count;
  }
  count = std::min(count, words_ahead() - 1);
  if (reader_.unreadable().empty() && words_ahead() > trace_packet_words) return count;
  const std::uint32_t* const payload = &words_[position_ + 1];
  return static_cast<std::size_t>(std::find(payload, payload + count, unreadable_word) - payload);
}

void PacketScanner::resynchronise(Damage::Kind kind, std::size_t words) {
  Damage damage{.kind = kind, .offset = offset(), .first_word = ahead(0)};
  if (kind == Damage::Kind::cut_packet) position_ += words;
  for (std::uint64_t step = kind == Damage::Kind::cut_packet ? words : 0; look_ahead() && within_limit(); ++step) {
    const bool in_step = step % trace_packet_words == 0;
    const bool at_packet = in_step ? module_in_header(ahead(0)).has_value() : is_confirmed_header(0);
    if (step >= words && (at_packet || at_unwritten_packet())) break;
    if (!is_padding(ahead(0))) {
      ++damage.words_skipped;
      ++health_.words_skipped;
    }
    ++position_;
  }
  if (kind == Damage::Kind::no_header && damage.words_skipped == 0) return;
  if (++health_.damaged_places > BufferHealth::most_damage_kept) return;
  const auto cause = std::ranges::find_if(reader_.unreadable(), [&](const UnreadableText& text) {
    return 4 * text.word_index >= damage.offset.value && 4 * text.word_index < offset().value;
  });
  if (cause != reader_.unreadable().end()) damage.text = *cause;
  health_.damage.push_back(std::move(damage));
}

bool PacketScanner::next(Packet& packet) {
  if (cut_length_ != 0) resynchronise(Damage::Kind::cut_packet, std::exchange(cut_length_, 0));
  while (look_ahead() && within_limit()) {
    const std::uint32_t header = ahead(0);
    const std::optional<Module> module = module_in_header(header);
    if (module && !lacks_words()) {
      packet.header = header;
      packet.unit = {.tile = tile_at(PacketHeader::column_field.get(header), PacketHeader::row_field.get(header)),
                     .module = *module};
      packet.id = static_cast<std::uint8_t>(PacketHeader::id_field.get(header));
      packet.offset = offset();
      packet.payload = {&words_[position_ + 1], sound_payload_words()};
      ++health_.packets;
      health_.end_of_packets = ByteOffset{packet.offset.value + 4 * (1 + packet.payload.size())};
      if (packet.payload.size() == payload_words) {
        position_ += trace_packet_words;
      } else {
        cut_length_ = 1 + packet.payload.size();
      }
      return true;
    }
    if (at_unwritten_packet()) {
      position_ += std::min<std::size_t>(trace_packet_words, words_ahead());
      ++health_.unwritten_packets;
    } else if (words_ahead() >= trace_packet_words && is_flush({&words_[position_], trace_packet_words})) {
      position_ += trace_packet_words;
    } else {
      resynchronise(module ? Damage::Kind::short_packet : Damage::Kind::no_header, 1);
    }
  }
  return false;
}

}  // namespace aieutil::trace
