#include "formats/trace/stream_decoder.hpp"

#include <algorithm>

#include "formats/trace/frame_layout.hpp"

namespace aieutil::trace {
namespace {

constexpr std::uint32_t filler_word = 0xFEFEFEFE;
constexpr std::uint32_t sync_byte = 0xFF;
constexpr std::uint64_t sync_cycles = 1 << 18;

/// A frame that is told by its leading bits.
struct Opcode {
  Field field;
  std::uint32_t value = 0;

  [[nodiscard]] constexpr bool matches(std::uint32_t frame) const { return field.get(frame) == value; }
};
constexpr Opcode start_opcode{.field = bits(27, 5), .value = 0b11110};
constexpr Opcode stop_opcode{.field = bits(26, 6), .value = 0b110111};
constexpr Opcode sample_opcode{.field = bits(26, 6), .value = 0b110001};
constexpr Opcode new_pc_opcode{.field = bits(30, 2), .value = 0b10};
constexpr Opcode loop_opcode{.field = bits(29, 3), .value = 0b010};

constexpr Field start_overrun = bit(26);
constexpr Field start_mode = bits(24, 2);
constexpr Field start_timer_high = bits(0, 24);
constexpr Field execution_start_zeros = bits(14, 10);
constexpr Field stop_idle_cycles = bits(0, 26);
constexpr Field sample_mask = bits(18, 8);
constexpr Field sample_zeros = bits(14, 4);
constexpr Field low_pc = bits(0, 14);
constexpr Field new_pc = bits(16, 14);
constexpr Field loop_overflow = bit(28);
constexpr Field loop_count = bits(0, 28);
enum Nibble : std::uint32_t { not_taken_atom = 0, taken_atom = 1, filler_nibble = 2 };

bool is_sample(std::uint32_t word) { return sample_opcode.matches(word) && !sample_zeros.is_set(word); }

/// Event-Time frames may begin as samples do, but not in every word of a packet.
bool looks_like_samples(std::span<const std::uint32_t> payload) {
  const auto is_sample_or_neutral = [](std::uint32_t word) {
    return is_sample(word) || word == filler_word || layout_of(word).is_repeat() || stop_opcode.matches(word);
  };
  return std::ranges::all_of(payload, is_sample_or_neutral) && std::ranges::count_if(payload, is_sample) >= 3;
}

PcSamples sample_in(std::uint32_t word) {
  return {
      .mask = sample_mask.get(word), .pc = ProgramCounter{static_cast<std::uint16_t>(low_pc.get(word))}, .count = 1};
}

/// Writes the steps of a word of execution trace, and moves `steps` past them. False if some of the word is no step.
[[gnu::always_inline]] inline bool read_steps(std::uint32_t word, ExecutionStep*& steps) {
  using Kind = ExecutionStep::Kind;
  if (loop_opcode.matches(word)) {
    *steps++ = {.kind = loop_overflow.is_set(word) ? Kind::long_loop : Kind::loop, .value = loop_count.get(word)};
    return true;
  }
  if (new_pc_opcode.matches(word) && new_pc_opcode.matches(word << 16)) {
    *steps++ = {.kind = Kind::jump, .value = new_pc.get(word)};
    *steps++ = {.kind = Kind::jump, .value = new_pc.get(word << 16)};
    return true;
  }
  // With the fillers turned into zeros, the loop ends after the last step.
  constexpr std::uint32_t all_fillers = 0x11111111 * filler_nibble;
  for (std::uint32_t rest = word ^ all_fillers, used = 0; rest != 0;) {
    const std::uint32_t frame = rest ^ all_fillers;
    if (new_pc_opcode.matches(frame) && used <= 16) {
      *steps++ = {.kind = Kind::jump, .value = new_pc.get(frame)};
      rest <<= 16;
      used += 16;
      continue;
    }
    if (frame >> 28 > filler_nibble) return false;
    if (frame >> 28 != filler_nibble) *steps++ = {.kind = frame >> 28 == taken_atom ? Kind::taken : Kind::not_taken};
    rest <<= 4;
    used += 4;
  }
  return true;
}

}  // namespace

StreamDecoder::StreamDecoder(const Packet& first, std::size_t buffer, const StreamSetup& setup, DecodingRoom& room)
    : listener_(*setup.listener), room_(room), timer_resets_at_start_(setup.timer_resets_at_start) {
  const bool sampled = first.unit.module == Module::core && looks_like_samples(first.payload);
  health_.unit = first.unit;
  health_.packet_id = first.id;
  health_.mode = setup.mode.value_or(sampled ? TraceMode::event_pc : TraceMode::event_time);
  health_.mode_is_inferred = !setup.mode && first.unit.module == Module::core;
  health_.first_packet = {.buffer = buffer, .offset = first.offset};
}

void StreamDecoder::add(const Packet& packet, std::size_t buffer) {
  const Position header{.buffer = buffer, .offset = packet.offset};
  if (packet.payload.size() == payload_words) return add(packet.payload.first<payload_words>(), header);
  std::ranges::copy(packet.payload, &words_.at(waiting_ * payload_words));
  headers_.at(waiting_++) = header;
  decode_waiting(payload_words - packet.payload.size());
  forget_last_frame();
}

void StreamDecoder::decode_waiting(std::size_t missing) {
  const std::span<const std::uint32_t> words(words_.data(), waiting_ * payload_words - missing);
  const std::uint64_t packets_before = health_.packets;
  std::size_t packet = 0;
  for (std::size_t at = 0; (at = take_plain_words(at, words.size())) < words.size(); ++at) {
    if (std::exchange(packet, at / payload_words) != at / payload_words) pass_packets(packet);
    health_.packets = packets_before + packet + 1;
    word_buffer_ = headers_[packet].buffer;
    word_offset_ = ByteOffset{headers_[packet].offset.value + 4 * (1 + at % payload_words)};
    decode_word(words.subspan(at, std::min<std::size_t>(payload_words - at % payload_words, words.size() - at)));
  }
  hand_over();
  health_.packets = packets_before + waiting_;
  pass_packets(std::exchange(waiting_, 0));
}

void StreamDecoder::pass_packets(std::size_t count) {
  if (!in_run_ || count == 0) return;
  const Position& header = headers_[count - 1];
  health_.last_run.end.buffer = header.buffer;
  health_.last_run.end.offset.value = header.offset.value + std::uint64_t{4} * payload_words;
}

inline std::size_t StreamDecoder::take_plain_words(std::size_t at, std::size_t end) {
  if (half_start_) return at;
  while (at < end && words_[at] == filler_word) ++at;
  if (!in_run_ || at == end) return at;
  if (health_.mode == TraceMode::event_pc) return queue_samples(at, end);
  if (health_.mode == TraceMode::execution) return queue_steps(at, end);
  // A repeat is plain only after an event.
  const FrameLayout& first = layout_of(words_[at]);
  if (first.bytes == 0 || (first.is_repeat() && repeatable_ != Repeatable::event)) return at;
  return at + take_timed({&words_[at], end - at});
}

std::size_t StreamDecoder::take_timed(std::span<const std::uint32_t> words) {
  const std::size_t taken = room_.frames.read(words, state_);
  if (taken == 0) return 0;
  note_event();
  listener_.timed(room_.frames);
  return taken;
}

void StreamDecoder::take_timed_frame(std::uint32_t frame) {
  const auto rest = static_cast<std::uint32_t>(std::uint64_t{~0U} >> 8 * layout_of(frame).bytes);
  const std::array<std::uint32_t, 1 + words_past_batch> word{(frame & ~rest) | (filler_word & rest)};
  take_timed(std::span(word).first(1));
}

std::size_t StreamDecoder::queue_samples(std::size_t at, std::size_t end) {
  PcSamples* const first = room_.samples.data() + room_.sample_count;
  PcSamples* next = first;
  for (; at < end && is_sample(words_[at]); ++at) *next++ = sample_in(words_[at]);
  if (next == first) return at;
  room_.sample_count += static_cast<std::size_t>(next - first);
  last_sample_ = sample_in(words_[at - 1]);
  note_event();
  return at;
}

std::size_t StreamDecoder::queue_steps(std::size_t at, std::size_t end) {
  const std::size_t first = at;
  ExecutionStep* kept = room_.steps.data() + room_.step_count;
  for (ExecutionStep* next = kept; at < end && words_[at] != host_padding_word && read_steps(words_[at], next); ++at)
    kept = next;
  room_.step_count = static_cast<std::size_t>(kept - room_.steps.data());
  if (at != first) health_.last_run.has_events = true;
  return at;
}

inline void StreamDecoder::hand_over() {
  if (room_.sample_count != 0) listener_.sampled({room_.samples.data(), std::exchange(room_.sample_count, 0)});
  if (room_.step_count != 0) listener_.executed({room_.steps.data(), std::exchange(room_.step_count, 0)});
}

bool StreamDecoder::is_start(std::uint32_t word, bool opens_packet) const {
  if (!start_opcode.matches(word) || start_mode.get(word) > static_cast<unsigned>(TraceMode::execution)) return false;
  const auto mode = static_cast<TraceMode>(start_mode.get(word));
  if (mode != TraceMode::event_time && health_.unit.module != Module::core) return false;
  if (mode == TraceMode::execution && execution_start_zeros.is_set(word)) return false;
  // Within a run, another mode's Start is damage unless it begins a new run where silicon would put one.
  return !in_run_ || mode == health_.mode || (opens_packet && !start_overrun.is_set(word));
}

void StreamDecoder::decode_word(std::span<const std::uint32_t> rest) {
  const std::uint32_t word = rest.front();
  if (half_start_) return start(*std::exchange(half_start_, std::nullopt), word);
  if (word == filler_word || word == host_padding_word) return;
  if (is_start(word, rest.size() == payload_words)) {
    if (static_cast<TraceMode>(start_mode.get(word)) == TraceMode::execution) return start(word, 0);
    forget_last_frame();
    half_start_ = word;
    return;
  }
  ensure_run();
  const bool execution = health_.mode == TraceMode::execution;
  // No capture shows a Stop in execution mode, so there it counts only if it ends the packet as in the other modes.
  const auto is_filler = [](std::uint32_t next) { return next == filler_word; };
  if (stop_opcode.matches(word) &&
      (!execution || (word >> 24 == 0xDC && std::ranges::all_of(rest.subspan(1), is_filler)))) {
    return end_run(true, stop_idle_cycles.get(word));
  }
  return execution ? decode_execution(word) : decode_frames(word);
}

void StreamDecoder::decode_frames(std::uint32_t word) {
  for (unsigned used = 0; used < 4;) {
    const std::uint32_t frame = word << (8 * used);
    const FrameLayout& layout = layout_of(frame);
    if (frame >> 24 == filler_byte || frame >> 24 == sync_byte) {
      if (frame >> 24 == sync_byte) decode_sync(1);
      ++used;
      continue;
    }
    const bool sampled = health_.mode == TraceMode::event_pc && !layout.is_repeat();
    used += sampled ? 4 : layout.bytes;
    if (layout.bytes == 0 || used > 4 || (sampled && !is_sample(frame))) return undecoded(word);
    if (!layout.is_repeat()) {
      decode_event(frame);
    } else if (repeatable_ != Repeatable::nothing) {
      decode_repeat(frame);
    } else if (!last_frame_is_lost_) {
      undecoded(word);
    }
  }
}

void StreamDecoder::note_event() {
  repeatable_ = Repeatable::event;
  health_.last_run.has_events = true;
}

void StreamDecoder::decode_event(std::uint32_t frame) {
  note_event();
  if (health_.mode == TraceMode::event_time) return take_timed_frame(frame);
  room_.samples[room_.sample_count++] = last_sample_ = sample_in(frame);
}

void StreamDecoder::decode_repeat(std::uint32_t frame) {
  const std::uint32_t count = layout_of(frame).number(frame);
  if (repeatable_ == Repeatable::sync) {
    ++health_.repeated_syncs;
    decode_sync(count);
  } else if (health_.mode == TraceMode::event_time) {
    take_timed_frame(frame);
  } else if (count != 0) {
    room_.samples[room_.sample_count++] = {.mask = last_sample_.mask, .pc = last_sample_.pc, .count = count};
  }
}

void StreamDecoder::decode_sync(std::uint64_t count) {
  forget_last_frame();
  repeatable_ = Repeatable::sync;
  if (health_.mode != TraceMode::event_time) return;
  health_.syncs += count;
  state_.cycle += count * sync_cycles;
}

void StreamDecoder::decode_execution(std::uint32_t word) {
  health_.last_run.has_events = true;
  ExecutionStep* next = room_.steps.data() + room_.step_count;
  const bool is_whole = read_steps(word, next);
  room_.step_count = static_cast<std::size_t>(next - room_.steps.data());
  if (!is_whole) undecoded(word);
}

void StreamDecoder::undecoded(std::uint32_t word) {
  if (health_.undecoded_words++ == 0) {
    health_.first_undecoded = {.position = position(), .word = word, .mode = health_.mode};
  }
  forget_last_frame();
  note_damage();
}

void StreamDecoder::forget_last_frame() {
  hand_over();
  state_.last_event = pack_event(0, 0);
  repeatable_ = Repeatable::nothing;
  last_frame_is_lost_ = true;
}

void StreamDecoder::doubt() {
  decode_waiting();
  note_damage();
}

void StreamDecoder::note_damage() {
  half_start_.reset();
  const Cycles now{state_.cycle};
  if (in_run_) listener_.gap({.cause = Gap::Cause::damage, .last_seen = now, .last_lost = now});
}

void StreamDecoder::start(std::uint32_t high, std::uint32_t low) {
  hand_over();
  const auto mode = static_cast<TraceMode>(start_mode.get(high));
  const bool overrun = start_overrun.is_set(high);
  const Cycles timer{std::uint64_t{start_timer_high.get(high)} << 32 | low};
  if (in_run_ && !overrun) end_run(false);
  // Frames before the first Start were read in a mode that was only supposed.
  if (mode != health_.mode && health_.runs > health_.runs_without_start) health_.mode_changed = true;
  health_.mode = mode;
  health_.mode_is_inferred = false;
  if (overrun) {
    restart(timer);
  } else {
    begin_run(mode == TraceMode::execution ? nullptr : &timer, true);
  }
  last_frame_is_lost_ = overrun;
  if (mode == TraceMode::execution)
    room_.steps[room_.step_count++] = {.kind = ExecutionStep::Kind::start, .value = low_pc.get(high)};
}

void StreamDecoder::restart(Cycles timer) {
  ensure_run();
  if (health_.overruns++ == 0) health_.first_overrun = position();
  const Cycles decoded{state_.cycle};
  bool measured = false;
  if (health_.mode == TraceMode::event_time) {
    const bool time_is_known = timer_origin_ || start_timer_;
    if (!timer_origin_) {
      // A timer that has run on since the Start cannot read less than the Start plus the cycles decoded.
      const bool ran_on = start_timer_ && !timer_resets_at_start_ && timer >= *start_timer_ + decoded;
      timer_origin_ = ran_on ? *start_timer_ : Cycles{0};
    }
    const bool later = timer >= *timer_origin_ + decoded;
    if (later) state_.cycle = (timer - *timer_origin_).value;
    measured = later && time_is_known;
  }
  if (measured) {
    health_.lost_cycles += Cycles{state_.cycle} - decoded;
  } else {
    ++health_.unmeasured_overruns;
  }
  listener_.gap({.cause = Gap::Cause::overrun, .last_seen = decoded, .last_lost = Cycles{state_.cycle}});
}

void StreamDecoder::ensure_run() {
  if (!in_run_) begin_run(nullptr, false);
}

void StreamDecoder::begin_run(const Cycles* timer, bool started) {
  in_run_ = true;
  ++health_.runs;
  if (!started) ++health_.runs_without_start;
  health_.last_run = {.started = started};
  health_.last_run.begin = health_.last_run.end = position();
  packets_before_run_ = health_.packets - 1;
  RunStart start{.mode = health_.mode};
  start_timer_.reset();
  if (timer != nullptr) {
    start.timer = *timer;
    start_timer_ = *timer;
    if (!health_.first_timer) health_.first_timer = *timer;
  }
  timer_origin_.reset();
  state_ = {};
  listener_.run_begins(start);
}

void StreamDecoder::end_run(bool stopped, std::uint32_t stop_idle) {
  forget_last_frame();
  in_run_ = false;
  RunShape& run = health_.last_run;
  run.stopped = stopped;
  run.packets = health_.packets - packets_before_run_;
  if (run.stopped) run.end = position();
  if (!run.stopped) ++health_.runs_without_stop;
  if (health_.mode == TraceMode::event_time) run.last_cycle = Cycles{state_.cycle + stop_idle};
  if (health_.runs == 1) health_.first_run = run;
  listener_.run_ends(run.last_cycle, run.stopped);
}

const StreamHealth& StreamDecoder::finish() {
  decode_waiting();
  if (half_start_) undecoded(*half_start_);
  if (in_run_) end_run(false);
  return health_;
}

}  // namespace aieutil::trace
