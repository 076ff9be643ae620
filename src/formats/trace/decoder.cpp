#include "formats/trace/decoder.hpp"

#include <algorithm>
#include <memory>

#include "base/error.hpp"

namespace aieutil::trace {
namespace {

bool opens_with_start(const Packet& packet) {
  return !packet.payload.empty() && packet.payload.front() >> 26 == 0b111100;
}

/// Sends each packet to its unit's decoder.
class Demultiplexer {
 public:
  explicit Demultiplexer(const StreamFactory& set_up)
      : set_up_(set_up), numbers_(std::size_t{Geometry::most_columns} * Geometry::most_rows * all_modules.size()) {}

  /// `damaged_places` is how many the recording has shown so far.
  void deliver(const Packet& packet, std::size_t buffer, std::uint64_t damaged_places) {
    const Tile tile = packet.unit.tile;
    std::uint16_t& number = numbers_[(tile.column.value * Geometry::most_rows + tile.row.value) * all_modules.size() +
                                     static_cast<std::size_t>(packet.unit.module)];
    if (number == 0) number = add(packet, buffer);
    Stream& stream = streams_[number - 1U];
    route_of(packet.header) = {
        .header = packet.header, .stream = stream.decoder.get(), .damaged_places = damaged_places};
    if (!stream.decoder) return;
    if (std::exchange(stream.damaged_places, damaged_places) != damaged_places) stream.decoder->doubt();
    stream.decoder->add(packet, buffer);
  }

  /// Sends on the packets ahead for as long as each has a header that has been delivered since the last damage.
  void deliver_usual(PacketScanner& scanner, std::size_t buffer, std::uint64_t damaged_places) {
    scanner.take_usual_packets([=, this](std::uint32_t header, WholePayload payload, ByteOffset offset) {
      const Route& route = route_of(header);
      if (route.header != header || route.damaged_places != damaged_places) return false;
      if (route.stream != nullptr) route.stream->add(payload, {.buffer = buffer, .offset = offset});
      return true;
    });
  }

  [[nodiscard]] std::vector<StreamHealth> finish() {
    std::vector<StreamHealth> health;
    for (const std::uint16_t number : numbers_) {
      if (number != 0 && streams_[number - 1U].decoder) health.push_back(streams_[number - 1U].decoder->finish());
    }
    return health;
  }

 private:
  struct Stream {
    std::unique_ptr<StreamDecoder> decoder;
    std::uint64_t damaged_places = 0;
  };

  /// Where a header was last sent.
  struct Route {
    std::uint32_t header = 0;
    StreamDecoder* stream = nullptr;
    std::uint64_t damaged_places = 0;
  };
  static constexpr unsigned route_bits = 12;

  Route& route_of(std::uint32_t header) { return routes_[header * 0x9E3779B1 >> (32 - route_bits)]; }

  std::uint16_t add(const Packet& first, std::size_t buffer) {
    if (streams_.size() == most_streams) {
      throw Error(
          "the trace has packets from more than {} units, which no array has; check that this is the right file",
          most_streams);
    }
    const StreamSetup setup = set_up_(first);
    streams_.push_back(
        {.decoder = setup.listener ? std::make_unique<StreamDecoder>(first, buffer, setup, *room_) : nullptr});
    return static_cast<std::uint16_t>(streams_.size());
  }

  const StreamFactory& set_up_;
  /// By unit: one more than its index in `streams_`, or 0.
  std::vector<std::uint16_t> numbers_;
  std::unique_ptr<DecodingRoom> room_ = std::make_unique<DecodingRoom>();
  std::vector<Stream> streams_;
  std::vector<Route> routes_ = std::vector<Route>(std::size_t{1} << route_bits);
};

}  // namespace

bool looks_like_trace(const Source& source) {
  constexpr std::uint64_t words_judged = 1024;
  constexpr std::uint64_t packets_that_convince = 4;
  if (source.size() == 0) return false;
  PacketScanner scanner({.bytes = SharedSource(SharedSource(), &source)});
  scanner.stop_after_words(words_judged);
  std::uint64_t sound_words = 0;
  const BufferHealth& health = scanner.health();
  for (Packet packet; scanner.next(packet);) {
    // A sound beginning is enough: a buffer that nobody cleared holds anything after its last packet.
    if (health.damaged_places == 0 && (opens_with_start(packet) || health.packets == packets_that_convince))
      return true;
    sound_words += packet.payload.size();
  }
  return health.damaged_places == 0 || (sound_words >= 3 && 3 * sound_words >= health.words_skipped);
}

Decoded decode(std::span<const TraceBuffer> buffers, const StreamFactory& set_up, const Progress& progress) {
  constexpr std::uint64_t packets_per_report = 1 << 15;
  std::uint64_t total_bytes = 0;
  for (const TraceBuffer& buffer : buffers) total_bytes += buffer.bytes->size();

  Decoded decoded;
  Demultiplexer streams(set_up);
  std::uint64_t bytes_before = 0;
  std::uint64_t damage_before = 0;
  for (const TraceBuffer& buffer : buffers) {
    PacketScanner scanner(buffer);
    const BufferHealth& health = scanner.health();
    const std::size_t index = decoded.buffers.size();
    std::uint64_t reported = 0;
    for (Packet packet; scanner.next(packet);) {
      streams.deliver(packet, index, damage_before + health.damaged_places);
      streams.deliver_usual(scanner, index, damage_before + health.damaged_places);
      if (health.packets - reported < packets_per_report || !progress) continue;
      reported = health.packets;
      const double done = scanner.fraction_read() * static_cast<double>(buffer.bytes->size());
      progress(bytes_before + static_cast<std::uint64_t>(done), total_bytes);
    }
    bytes_before += buffer.bytes->size();
    damage_before += health.damaged_places;
    decoded.buffers.push_back(health);
  }
  decoded.streams = streams.finish();
  if (progress) progress(total_bytes, total_bytes);
  return decoded;
}

}  // namespace aieutil::trace
