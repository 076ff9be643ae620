#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

#include "formats/trace/packet_scanner.hpp"
#include "formats/trace/stream_listener.hpp"

namespace aieutil::trace {

struct RunShape {
  bool started = false;
  bool stopped = false;
  bool has_events = false;
  Cycles last_cycle;
  /// Of its first and last words.
  Position begin;
  Position end;
  std::uint64_t packets = 0;
};

struct UndecodedWord {
  Position position;
  std::uint32_t word = 0;
  TraceMode mode = TraceMode::event_time;
};

/// What decoding one unit's packets met with.
struct StreamHealth {
  Unit unit;
  std::uint8_t packet_id = 0;
  /// Of the last run.
  TraceMode mode = TraceMode::event_time;
  /// No Start frame or set-up gave the mode.
  bool mode_is_inferred = true;
  bool mode_changed = false;
  Position first_packet;
  std::uint64_t packets = 0;
  std::uint64_t runs = 0;
  std::uint64_t runs_without_start = 0;
  std::uint64_t runs_without_stop = 0;
  RunShape first_run;
  RunShape last_run;
  /// The timer in the first Start frame.
  std::optional<Cycles> first_timer;
  std::uint64_t overruns = 0;
  /// Those that have no time on one side.
  std::uint64_t unmeasured_overruns = 0;
  Cycles lost_cycles;
  std::optional<Position> first_overrun;
  std::uint64_t undecoded_words = 0;
  std::optional<UndecodedWord> first_undecoded;
  std::uint64_t syncs = 0;
  std::uint64_t repeated_syncs = 0;
};

/// What is known of a unit before its packets are read.
struct StreamSetup {
  /// Null skips the stream.
  StreamListener* listener = nullptr;
  /// For frames that come before any Start frame, which is otherwise trusted.
  std::optional<TraceMode> mode;
  bool timer_resets_at_start = false;
};

/// Where a batch of words is decoded. It is empty between batches, so one serves all streams.
struct DecodingRoom {
  TimedFrames frames;
  /// A word holds at most four repeats, or eight steps.
  std::array<PcSamples, 4 * words_per_batch> samples;
  std::array<ExecutionStep, 8 * words_per_batch> steps;
  std::size_t sample_count = 0;
  std::size_t step_count = 0;
};

/// Turns the payload of one unit's packets into calls of a listener.
class StreamDecoder {
 public:
  StreamDecoder(const Packet& first, std::size_t buffer, const StreamSetup& setup, DecodingRoom& room);

  /// Packets are gathered and decoded in batches, which spares most of the work for each.
  void add(WholePayload payload, Position header) {
    std::memcpy(&words_[waiting_ * payload_words], payload.data(), payload.size_bytes());
    headers_[waiting_] = header;
    if (++waiting_ == packets_per_batch) decode_waiting();
  }
  /// The same for a packet that may have been cut.
  void add(const Packet& packet, std::size_t buffer);
  /// Words were skipped, which may have been this unit's.
  void doubt();
  /// Ends the last run.
  [[nodiscard]] const StreamHealth& finish();

 private:
  /// What a repeat frame would repeat.
  enum class Repeatable : std::uint8_t { nothing, event, sync };
  static constexpr std::size_t packets_per_batch = words_per_batch / payload_words;

  /// `missing` words were cut from the last packet.
  void decode_waiting(std::size_t missing = 0);
  /// The first `count` of the waiting packets are done.
  void pass_packets(std::size_t count);
  /// Takes the words from `at` on that need no closer look, and returns the index of the first that does, or `end`.
  std::size_t take_plain_words(std::size_t at, std::size_t end);
  /// Returns how many it took.
  std::size_t take_timed(std::span<const std::uint32_t> words);
  void take_timed_frame(std::uint32_t frame);
  std::size_t queue_samples(std::size_t at, std::size_t end);
  std::size_t queue_steps(std::size_t at, std::size_t end);
  /// Gives the listener the queued samples or steps. Due before it hears of anything else.
  void hand_over();
  /// `rest` is the word and all that follow it in the packet.
  void decode_word(std::span<const std::uint32_t> rest);
  [[nodiscard]] bool is_start(std::uint32_t word, bool opens_packet) const;
  void decode_frames(std::uint32_t word);
  void note_event();
  void decode_event(std::uint32_t frame);
  void decode_repeat(std::uint32_t frame);
  void decode_sync(std::uint64_t count);
  void decode_execution(std::uint32_t word);
  void undecoded(std::uint32_t word);
  void note_damage();
  [[nodiscard]] Position position() const { return {.buffer = word_buffer_, .offset = word_offset_}; }

  void start(std::uint32_t high, std::uint32_t low);
  void restart(Cycles timer);
  /// `timer` is null without a Start frame, and in execution mode.
  void begin_run(const Cycles* timer, bool started);
  void ensure_run();
  void end_run(bool stopped, std::uint32_t stop_idle = 0);
  void forget_last_frame();

  StreamListener& listener_;
  DecodingRoom& room_;
  bool timer_resets_at_start_;
  StreamHealth health_;
  /// Of the word that is being looked at.
  std::size_t word_buffer_ = 0;
  ByteOffset word_offset_;
  bool in_run_ = false;
  /// The run's Start timer, until a restart shows which timer value its cycles count from.
  std::optional<Cycles> start_timer_;
  std::optional<Cycles> timer_origin_;
  std::uint64_t packets_before_run_ = 0;
  /// The first word of a Start frame, whose second is yet to come.
  std::optional<std::uint32_t> half_start_;
  Repeatable repeatable_ = Repeatable::nothing;
  /// The last frame is missing for a reason that has been reported, so repeats of it are no news.
  bool last_frame_is_lost_ = true;
  FrameState state_;
  PcSamples last_sample_;
  std::size_t waiting_ = 0;
  std::array<std::uint32_t, words_per_batch + words_past_batch> words_{};
  std::array<Position, packets_per_batch> headers_{};
};

}  // namespace aieutil::trace
