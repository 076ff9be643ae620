#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/model/core.hpp"
#include "sim/model/period.hpp"

namespace aieutil::sim {

enum class Activity : std::uint8_t { idle, awaiting_lock, awaiting_stream, awaiting_memory, moving, halted };
constexpr auto enum_names(Activity /*tag*/) {
  return std::to_array<std::string_view>(
      {"idle", "awaiting_lock", "awaiting_stream", "awaiting_memory", "moving", "halted"});
}

/// What sends or takes the words of a stream. A DMA channel follows its queue and its tile's descriptors. A port in
/// programmable logic and a core's stream behave like a channel with one fixed descriptor, and have no registers.
class StreamEnd {
 public:
  struct State {
    Activity activity = Activity::idle;
    /// As written to the queue register.
    std::vector<std::uint32_t> queue;
    bool queue_overflowed = false;
    std::uint32_t task = 0;
    std::uint32_t repeats_left = 0;
    std::uint64_t tasks_begun = 0;
    std::uint8_t descriptor = 0;
    /// The descriptor as it was when it was loaded.
    DescriptorWords loaded{};
    std::uint32_t words_left = 0;
    CycleNumber ready_at = 0;
    std::uint64_t pace_fraction = 0;
    /// A header has to be sent before those words, and whether it begins a packet.
    bool header_due = false;
    bool header_leads = false;
    /// The id of the packet that it has begun to send. It has its way until TLAST.
    std::optional<std::uint8_t> packet;
    /// Of a receiver of packets, which serves its senders in turn.
    std::uint32_t last_sender = 0;
    /// Those that were issued, and those that the instruction stream has taken.
    std::uint64_t tokens = 0;
    std::uint64_t tokens_taken = 0;
    std::uint64_t words_moved = 0;
    std::uint64_t descriptors_finished = 0;

    static void saved(auto& self, auto& archive) {
      archive(self.activity, self.queue, self.queue_overflowed, self.task, self.repeats_left, self.tasks_begun,
              self.descriptor, self.loaded, self.words_left, self.ready_at, self.pace_fraction, self.header_due,
              self.header_leads, self.packet, self.last_sender, self.tokens, self.tokens_taken, self.words_moved,
              self.descriptors_finished);
    }
  };

  /// What a channel's tasks have still to load, going by the descriptors as they are now.
  struct Outlook {
    /// A bit for each.
    std::uint64_t descriptors = 0;
    std::uint64_t buffers = 0;
    std::uint64_t words = 0;
    /// A chain is a ring, so the two counts mean nothing.
    bool is_endless = false;
  };

  /// `feed` is null for a channel that the workload does not use.
  StreamEnd(Surroundings around, TilePort port, std::optional<DmaChannel> channel, const Feed* feed, ActorId id);

  [[nodiscard]] TilePort port() const { return port_; }
  [[nodiscard]] const Feed* feed() const { return feed_; }
  [[nodiscard]] bool is_out_of_tasks() const { return state_.activity == Activity::idle && waiting_tasks() == 0; }

  /// Finishes transfers, starts tasks and takes locks, as far as it can at the start of the next cycle.
  void advance();

  /// Only starts a task, if it has none, so that its place in the queue is free.
  void start_if_idle();

  /// It has a transfer under way and holds its lock.
  [[nodiscard]] bool is_open() const {
    return state_.activity >= Activity::awaiting_stream && state_.activity <= Activity::moving && !paused_;
  }
  /// The first cycle in which it can move its next word.
  [[nodiscard]] CycleNumber ready_at() const { return state_.ready_at; }
  [[nodiscard]] std::uint32_t words_left() const { return state_.words_left; }
  [[nodiscard]] bool is_paced() const { return feed_ != nullptr && feed_->pace != Feed::full_pace; }
  [[nodiscard]] bool ends_with_tlast() const { return !descriptor_.suppress_tlast; }

  /// Whether words move in the next cycle and on, for its status and events. Only while it is open.
  void set_moving(bool moving);
  /// A word moves in the next cycle: sets when the one after can.
  void pace();
  void count_words(std::uint64_t words);
  /// Writes as much of a packet as the transfer has room for into host memory, and says how much that was.
  std::size_t receive(std::span<const std::uint32_t> packet);

  // Packets.
  [[nodiscard]] bool has_header_due() const { return state_.header_due; }
  /// True if the header was a packet's first word. Within a packet it is a word like any other.
  [[nodiscard]] bool send_header();
  [[nodiscard]] std::optional<std::uint8_t> packet_id() const;
  [[nodiscard]] bool is_within_packet() const { return state_.packet.has_value(); }
  void begin_packet() { state_.packet = packet_id(); }
  [[nodiscard]] std::uint32_t last_sender() const { return state_.last_sender; }
  void set_last_sender(std::uint32_t sender) { state_.last_sender = sender; }
  /// The last word that it took had TLAST, which ends the transfer of a channel that is set so.
  void meet_tlast();

  // Tasks.
  [[nodiscard]] bool has_token() const { return state_.tokens > state_.tokens_taken; }
  void take_token() { ++state_.tokens_taken; }
  [[nodiscard]] bool has_room_for_task() const;
  [[nodiscard]] Outlook outlook() const;
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] std::optional<DmaChannel> channel() const { return channel_; }
  [[nodiscard]] std::uint32_t descriptor_words() const { return descriptor_.words; }

  // Skipping periods.
  void compare(const State& earlier, Period& period) const;
  void skip(const State& earlier, const Period& period);

  /// As before any configuration.
  void clear();

  // A DMA channel's registers.
  void queue_task(std::uint32_t task);
  void control_written();
  [[nodiscard]] std::uint32_t status_register() const;
  [[nodiscard]] std::uint32_t write_count() const;
  /// Reads anew which events are this channel's, and shows its state by them.
  void rewire();

  /// After its fields were read.
  void restored();
  static void saved(auto& self, auto& archive) { archive(self.state_); }

 private:
  struct Signs {
    EventSet started_task, started_descriptor, finished_descriptor, finished_task;
    EventSet lock_stall, stream_stall, memory_stall;
    /// Where the conflicts of even and of odd descriptors lie.
    std::array<EventId, 2> banks;
  };

  [[nodiscard]] TileKind kind() const { return around_.array.geometry().kind_of(port_.tile); }
  [[nodiscard]] const DmaRegisters& dma() const { return around_.array.dma_at(port_.tile); }
  [[nodiscard]] std::uint64_t waiting_tasks() const;
  /// A descriptor's lock by its tile, which for a memory tile may be a neighbour, and by that tile's number for it.
  [[nodiscard]] std::pair<Tile, LockStep> locate(LockStep step) const;
  void add_chain(Outlook& outlook, unsigned first, std::uint64_t times) const;
  void share_locks();
  [[nodiscard]] bool start_task();
  void load(unsigned descriptor);
  [[nodiscard]] bool take_lock();
  void finish_descriptor();
  void read_control();
  void raise(const EventSet& events);
  void become(Activity activity);
  void show();

  Surroundings around_;
  TilePort port_;
  std::optional<DmaChannel> channel_;
  const Feed* feed_;
  ActorId id_;
  UnitIndex unit_;
  Signs signs_;
  bool paused_ = false;
  bool finishes_on_tlast_ = false;
  /// It runs a compiled design's tasks.
  bool is_scripted_;
  Descriptor descriptor_;
  State state_;
};

}  // namespace aieutil::sim
