#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/model/core.hpp"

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
  /// `feed` is null for a channel that the workload does not use.
  StreamEnd(Surroundings around, TilePort port, std::optional<DmaChannel> channel, const Feed* feed, ActorId id);

  [[nodiscard]] TilePort port() const { return port_; }
  [[nodiscard]] const Feed* feed() const { return feed_; }
  [[nodiscard]] bool is_out_of_tasks() const { return state_.activity == Activity::idle && waiting_tasks() == 0; }

  /// Finishes transfers, starts tasks and takes locks, as far as it can at the start of the next cycle.
  void advance();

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

  // A DMA channel's registers.
  void queue_task(std::uint32_t task);
  void control_written();
  [[nodiscard]] std::uint32_t status_register() const;
  [[nodiscard]] std::uint32_t write_count() const;
  /// Reads anew which events are this channel's, and shows its state by them.
  void rewire();

  /// After its fields were read.
  void restored();
  static void fields(auto& self, auto& field) { field("state", self.state_); }

 private:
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

    static void fields(auto& self, auto& field) {
      field("activity", self.activity);
      field("queue", self.queue);
      field("queue_overflowed", self.queue_overflowed);
      field("task", self.task);
      field("repeats_left", self.repeats_left);
      field("tasks_begun", self.tasks_begun);
      field("descriptor", self.descriptor);
      field("loaded", self.loaded);
      field("words_left", self.words_left);
      field("ready_at", self.ready_at);
      field("pace_fraction", self.pace_fraction);
    }
  };
  struct Signs {
    EventSet started_task, started_descriptor, finished_descriptor, finished_task;
    EventSet lock_stall, stream_stall, memory_stall;
    /// Where the conflicts of even and of odd descriptors lie.
    std::array<EventId, 2> banks;
  };

  [[nodiscard]] TileKind kind() const { return around_.array.geometry().kind_of(port_.tile); }
  [[nodiscard]] const DmaRegisters& dma() const { return around_.array.dma_at(port_.tile); }
  [[nodiscard]] std::uint64_t waiting_tasks() const;
  [[nodiscard]] LockStep own(LockStep step) const;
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
  Descriptor descriptor_;
  State state_;
};

}  // namespace aieutil::sim
