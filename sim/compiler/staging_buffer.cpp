#include <algorithm>

#include "base/text.hpp"
#include "sim/compiler/steps.hpp"

namespace aieutil::sim {
namespace {

/// Each channel waits on a lock of its own until all the channels of the other direction, its peers, have released it.
/// With several peers that takes a lock for each slot, or a fast peer could stand in for a slow one.
class StagingBuffer {
 public:
  StagingBuffer(Layout& layout, const Buffer& buffer, const std::vector<BufferEnd>& ends)
      : layout_(layout), buffer_(buffer) {
    for (const BufferEnd& end : ends) {
      (end.channel.direction == DmaDirection::s2mm ? inputs_ : outputs_).push_back({.end = end});
      depth_ = std::max(depth_, end.edge->depth);
    }
    // With nothing to wait for, one slot is used again and again.
    if (inputs_.empty() || outputs_.empty()) depth_ = 1;
  }

  void lay() {
    place_parts();
    for (Party& input : inputs_) take_locks(input, outputs_.size());
    for (Party& output : outputs_) take_locks(output, inputs_.size());
    set_locks();
    for (const Party& input : inputs_) start(input, outputs_, input.end.edge->initial);
    for (const Party& output : outputs_) start(output, inputs_, 0);
  }

 private:
  struct Party {
    BufferEnd end;
    /// Of its part of slot 0.
    std::uint64_t address = 0;
    std::uint8_t first_lock = 0;
    unsigned locks = 0;

    [[nodiscard]] std::uint8_t lock(unsigned slot) const {
      return static_cast<std::uint8_t>(first_lock + slot % locks);
    }
  };

  static std::uint64_t place_in_turn(std::vector<Party>& parties) {
    std::uint64_t bytes = 0;
    for (Party& party : parties) party.address = std::exchange(bytes, bytes + std::uint64_t{4} * party.end.edge->words);
    return bytes;
  }

  /// The edges out split a slot between them. If they take more than it holds, each reads it from the start.
  void place_parts() {
    const std::uint64_t written = place_in_turn(inputs_);
    const std::uint64_t read = place_in_turn(outputs_);
    slot_bytes_ = inputs_.empty() ? read : written;
    for (Party& output : outputs_) {
      if (read > slot_bytes_) output.address = 0;
      if (std::uint64_t{4} * output.end.edge->words <= slot_bytes_) continue;
      layout_.workload().refuse(
          *output.end.edge, "words",
          fmt::format("takes more than the {} words that {} gets in an iteration", written / 4, quote(buffer_.name)));
    }
    const Edge& first = *(inputs_.empty() ? outputs_ : inputs_).front().end.edge;
    base_ = memory_tile_own_address + layout_.take_memory(buffer_.tile, slot_bytes_ * depth_, first);
  }

  void take_locks(Party& party, std::size_t peers) {
    party.locks = peers > 1 ? depth_ : static_cast<unsigned>(peers);
    party.first_lock = layout_.take_locks(buffer_.tile, party.locks, *party.end.edge);
  }

  /// An initial buffer is a slot that its input has written. Any other is one that all outputs have read.
  void set_locks() {
    std::map<std::uint8_t, std::uint8_t> values;
    for (unsigned slot = 0; slot < depth_; ++slot) {
      for (const Party& input : inputs_) {
        for (const Party& output : outputs_) ++values[(slot < input.end.edge->initial ? output : input).lock(slot)];
      }
    }
    for (const auto& [lock, value] : values) layout_.binary().locks.push_back({buffer_.tile, lock, value});
  }

  void start(const Party& party, const std::vector<Party>& peers, unsigned first_slot) {
    const auto step = [](std::uint8_t lock, int value) {
      return LockStep{.lock = static_cast<std::uint8_t>(memory_tile_own_lock + lock),
                      .value = static_cast<std::int8_t>(value)};
    };
    std::vector<Descriptor> chain;
    for (unsigned turn = 0; turn < depth_; ++turn) {
      const unsigned slot = (first_slot + turn) % depth_;
      chain.push_back({.byte_address = base_ + slot_bytes_ * slot + party.address, .words = party.end.edge->words});
      if (peers.empty()) continue;
      chain.back().acquire = step(party.lock(slot), -static_cast<int>(peers.size()));
      // A descriptor releases one lock, so each further peer takes an empty one.
      for (const Party& peer : peers) {
        if (chain.back().release) chain.push_back({.byte_address = base_});
        chain.back().release = step(peer.lock(slot), 1);
      }
    }
    layout_.start_channel({buffer_.tile, party.end.channel}, std::move(chain), depth_, *party.end.edge);
  }

  Layout& layout_;
  const Buffer& buffer_;
  std::vector<Party> inputs_;
  std::vector<Party> outputs_;
  unsigned depth_ = 1;
  std::uint64_t slot_bytes_ = 0;
  std::uint64_t base_ = 0;
};

}  // namespace

void lay_staging_buffer(Layout& layout, const Buffer& buffer, const std::vector<BufferEnd>& ends) {
  if (!ends.empty()) StagingBuffer(layout, buffer, ends).lay();
}

}  // namespace aieutil::sim
