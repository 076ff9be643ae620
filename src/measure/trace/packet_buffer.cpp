#include <algorithm>
#include <cstring>
#include <string>

#include "arch/packet_header.hpp"
#include "measure/trace/movers.hpp"

namespace aieutil::trace_setup {
namespace {

constexpr std::uint64_t piece_bytes = 64 * 1024;

/// Both hosts, x86-64 and aarch64, are little-endian like the array.
std::uint32_t load_word(const char* bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

bool begins_trace_packet(std::uint32_t header) {
  return header != 0 && PacketHeader::type_field.get(header) != padding_packet_type;
}

class Discard final : public Output {
 public:
  void write(std::string_view /*bytes*/) override {}
};

}  // namespace

std::uint32_t PacketBuffer::word_at(std::uint64_t position) const {
  std::array<char, 4> bytes{};
  bytes_->read_at(position, bytes);
  return load_word(bytes.data());
}

std::uint64_t PacketBuffer::level(std::uint64_t begin, std::uint64_t end) const {
  // Most polls find nothing new.
  if (begin == end || !begins_trace_packet(word_at(begin))) return begin;
  while (begin < end) {
    const std::uint64_t middle = begin + (end - begin) / trace_packet_bytes / 2 * trace_packet_bytes;
    if (begins_trace_packet(word_at(middle))) {
      begin = middle + trace_packet_bytes;
    } else {
      end = middle;
    }
  }
  return begin;
}

std::uint64_t PacketBuffer::settled_level(std::uint64_t begin, std::uint64_t end) const {
  const std::uint64_t found = level(begin, end);
  return found > begin && word_at(found - 4) == 0 ? found - trace_packet_bytes : found;
}

std::uint64_t PacketBuffer::scan(std::uint64_t begin, std::uint64_t end) const {
  Discard nowhere;
  return copy(begin, end, nowhere);
}

std::uint64_t PacketBuffer::copy(std::uint64_t begin, std::uint64_t end, Output& output) const {
  std::string piece(std::min(piece_bytes, end - begin), '\0');
  while (begin < end) {
    const std::size_t wanted = std::min(piece_bytes, end - begin);
    const std::size_t got = bytes_->read_at(begin, std::span(piece).first(wanted));
    std::size_t good = 0;
    while (good + trace_packet_bytes <= got && begins_trace_packet(load_word(&piece[good]))) good += trace_packet_bytes;
    output.write(std::string_view(piece).substr(0, good));
    begin += good;
    if (good < wanted) break;
  }
  return begin;
}

}  // namespace aieutil::trace_setup
