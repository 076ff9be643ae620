#include "measure/trace/sinks.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace aieutil::trace_setup {
namespace {

constexpr std::uint64_t buffer_granule = 4096;
constexpr std::uint64_t smallest_buffer = 8192;
constexpr std::uint64_t largest_total = 0xFFFFEFFF;
constexpr Field channel_pauses = bits(1, 2);

/// XRT gives each GMIO channel of a Versal tile four descriptors, which it writes only when the application transfers.
constexpr unsigned descriptors_per_channel = 4;
unsigned first_descriptor_of(DmaChannel channel) {
  return descriptors_per_channel * (channel.number + (channel.direction == DmaDirection::mm2s ? 2U : 0U));
}

}  // namespace

std::string to_string(Sink sink) { return fmt::format("{} of {}", to_string(sink.channel), to_string(sink.tile)); }

TilePort port_of(Generation generation, Sink sink) {
  return {sink.tile, port_of(generation, TileKind::interface, sink.channel)};
}

unsigned unfinished_tasks(RegisterAccess& registers, Generation generation, Sink sink) {
  const ChannelStatusFields fields = dma_of(generation, TileKind::interface).status(sink.channel);
  const std::uint32_t status = registers.read(sink.tile, fields.offset);
  const bool busy =
      fields.state.is_set(status) || fields.stalled_on_lock.is_set(status) || fields.stalled_on_stream.is_set(status);
  return fields.queue_size.get(status) + (busy ? 1 : 0);
}

RegisterField finish_on_last_word(Generation generation, Sink sink) {
  return {dma_of(generation, TileKind::interface).control(sink.channel),
          bits(16, traits_of(generation).has_dma_tasks ? 2 : 0)};
}

Sinks::Sinks(const Design& design, const TraceSetup* replaced, bool reuse_buffers, Staging& staging)
    : design_(design),
      descriptors_each_(reuse_buffers ? 2 : 1),
      staging_(staging),
      driver_(staging, staging.geometry()) {
  if (replaced != nullptr) replaced_ = replaced->streams;
}

const TraceChannel* Sinks::declared(Sink sink) const {
  return find_by(design_.trace_channels, sink, [](const TraceChannel& one) { return Sink{one.tile, one.channel}; });
}

std::string Sinks::obstacle(Sink sink) {
  if (taken_.contains(sink)) return "";
  const Geometry& geometry = staging_.geometry();
  if (!geometry.contains(sink.tile) || !geometry.has_interface_dma(sink.tile.column) ||
      sink.channel.number >= driver_.dma(sink.tile).channels) {
    return "the array has no such channel";
  }
  for (const DesignPort& port : design_.ports) {
    if (TilePort{port.tile, port.stream} == port_of(geometry.generation, sink))
      return "it carries the design's port " + quote(port.name);
  }
  if (!contains(replaced_, sink, &TraceStream::sink) && unfinished_tasks(staging_, geometry.generation, sink) != 0) {
    if (!staging_.has_device()) return "the design has a transfer of its own on it";
    return "another program has a transfer running on it; if that is XRT, set aie_trace = false for the application";
  }
  if (free_descriptors(sink).size() < descriptors_each_) return "its tile has no free buffer descriptor";
  return "";
}

bool Sinks::is_free_descriptor(Sink sink, std::uint8_t index) {
  for (const auto& [other, descriptors] : taken_) {
    if (other.tile == sink.tile && contains(descriptors, index)) return false;
  }
  for (const TraceChannel& channel : design_.trace_channels) {
    if (channel.tile == sink.tile && channel.descriptor == index) return channel.channel == sink.channel;
  }
  for (const TraceStream& old : replaced_) {
    if (old.sink.tile == sink.tile && contains(old.descriptors, index)) return true;
  }
  const auto will_write_it = [&](const DesignPort& port) {
    return port.tile == sink.tile && port.channel &&
           index - first_descriptor_of(*port.channel) < descriptors_per_channel;
  };
  if (staging_.geometry().platform == Platform::versal && std::ranges::any_of(design_.ports, will_write_it)) {
    return false;
  }
  return !driver_.read_descriptor(sink.tile, index).valid;
}

/// At most as many as a stream needs, beginning with those that XRT would use.
std::vector<std::uint8_t> Sinks::free_descriptors(Sink sink) {
  const unsigned count = driver_.dma(sink.tile).descriptors;
  std::vector<std::uint8_t> found;
  const auto consider = [&](unsigned number) {
    const auto index = static_cast<std::uint8_t>(number);
    if (number >= count || found.size() == descriptors_each_ || contains(found, index)) return;
    if (is_free_descriptor(sink, index)) found.push_back(index);
  };
  if (const TraceChannel* channel = declared(sink); channel != nullptr && channel->descriptor) {
    consider(*channel->descriptor);
  }
  if (staging_.geometry().platform == Platform::versal) {
    for (unsigned step = 0; step < descriptors_per_channel; ++step) consider(first_descriptor_of(sink.channel) + step);
  }
  for (unsigned number = count; number-- > 0;) consider(number);
  return found;
}

void Sinks::take(Sink sink) {
  if (!taken_.contains(sink)) taken_.emplace(sink, free_descriptors(sink));
}

std::vector<TraceStream> Sinks::start_transfers(std::uint64_t bytes_each) {
  std::vector<TraceStream> streams;
  for (const auto& [sink, descriptors] : taken_) {
    streams.push_back(
        {.sink = sink, .descriptors = descriptors, .buffer = staging_.create_buffer(bytes_each), .bytes = bytes_each});
    start_transfer(streams.back());
  }
  return streams;
}

void Sinks::start_transfer(const TraceStream& stream) {
  const Sink sink = stream.sink;
  const RegisterField finish = finish_on_last_word(staging_.geometry().generation, sink);
  const std::uint32_t hindrances =
      staging_.read(sink.tile, finish.offset) & (finish.field.mask() | channel_pauses.mask());
  staging_.mask_write(sink.tile, finish.offset, hindrances, 0);
  driver_.connect_interface_dma(sink.tile, sink.channel);
  // The bus options keep their shortest burst, since the DMA holds back what does not fill one.
  Descriptor descriptor{.words = static_cast<std::uint32_t>(stream.bytes_per_descriptor() / 4)};
  for (const std::uint8_t index : stream.descriptors) {
    staging_.write_descriptor(sink.tile, index, descriptor, stream.buffer);
    driver_.queue_descriptor(sink.tile, sink.channel, index);
    descriptor.byte_address += stream.bytes_per_descriptor();
  }
  driver_.enable_channel(sink.tile, sink.channel);
}

std::uint64_t bytes_per_stream(std::uint64_t total, std::size_t streams, Diagnostics& diagnostics) {
  const std::uint64_t share = std::min(total, largest_total) / streams / buffer_granule * buffer_granule;
  if (total > largest_total) {
    diagnostics.warning({},
                        fmt::format("buffer_size is {}, but trace buffers hold under 4 GiB together; using {} for {}",
                                    format_bytes(total), format_bytes(share * streams), count_of(streams, "stream")));
  }
  if (share >= smallest_buffer) return share;
  diagnostics.warning({}, fmt::format("buffer_size is {} for {}, but a stream's buffer has at least {}; using that",
                                      format_bytes(total), count_of(streams, "stream"), format_bytes(smallest_buffer)));
  return smallest_buffer;
}

}  // namespace aieutil::trace_setup
