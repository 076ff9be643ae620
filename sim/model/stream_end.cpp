#include "sim/model/stream_end.hpp"

#include <algorithm>

#include "array/dma_setup.hpp"
#include "sim/model/event_network.hpp"

namespace aieutil::sim {
namespace {

constexpr std::size_t queue_places = 4;
constexpr unsigned memory_tile_banks = 16;
/// A run of empty descriptors that is longer than this is a loop.
constexpr unsigned most_descriptors_at_once = 48 * 256;
/// As on Phoenix and Strix, a channel rests between two descriptors.
constexpr CycleNumber rest_cycles = 1;

// In a channel's control register.
constexpr Field tile_channel_reset = bit(1);
constexpr Field interface_channel_pause = bits(1, 2);
constexpr Field out_of_order = bit(3);
constexpr Field compression = bit(4);
constexpr Field finish_on_tlast = bits(16, 2);

constexpr Field write_count_field = bits(0, 18);
// In its status register, on later generations.
constexpr Field descriptor_invalid = bit(11);
constexpr std::uint32_t channel_starting = 1;
constexpr std::uint32_t channel_running = 2;

}  // namespace

StreamEnd::StreamEnd(Surroundings around, TilePort port, std::optional<DmaChannel> channel, const Feed* feed,
                     ActorId id)
    : around_(around),
      port_(port),
      channel_(channel),
      feed_(feed),
      id_(id),
      unit_(around.array.index_of(around.array.dma_unit(port.tile))),
      is_scripted_(around.array.image().script.has_value()) {
  if (feed != nullptr && feed->pace == never) state_.ready_at = never;
  if (channel) {
    read_control();
    return;
  }
  descriptor_.words = feed->words;
  descriptor_.acquire = feed->acquire;
  descriptor_.release = feed->release;
}

void StreamEnd::restored() {
  if (!channel_) return;
  descriptor_ = decode_descriptor(around_.array.generation(), kind(), state_.loaded);
  if (state_.tasks_begun == 0) descriptor_.words = 0;
  read_control();
}

std::uint64_t StreamEnd::waiting_tasks() const {
  const std::uint64_t from_feed = feed_ == nullptr ? 0 : feed_->tasks - std::min(feed_->tasks, state_.tasks_begun);
  return std::max<std::uint64_t>(state_.queue.size(), from_feed);
}

std::pair<Tile, LockStep> StreamEnd::locate(LockStep step) const {
  if (kind() != TileKind::memory) return {port_.tile, step};
  const std::optional<compiled::InTile> lock = compiled::lock_named_by(around_.array.geometry(), port_.tile, step.lock);
  // Beyond the array's edge it gets a number that no lock has.
  step.lock = lock ? static_cast<std::uint8_t>(lock->index) : UINT8_MAX;
  return {lock ? lock->tile : port_.tile, step};
}

void StreamEnd::clear() {
  state_ = {};
  descriptor_ = {};
  read_control();
}

void StreamEnd::start_if_idle() {
  if (state_.activity == Activity::idle) static_cast<void>(start_task());
}

void StreamEnd::advance() {
  for (unsigned descriptors = 0; descriptors < most_descriptors_at_once; ++descriptors) {
    if (state_.activity == Activity::idle && !start_task()) return;
    if (state_.activity == Activity::awaiting_lock && !take_lock()) return;
    if (state_.activity == Activity::halted || state_.words_left > 0 || state_.header_due) return;
    finish_descriptor();
  }
  become(Activity::halted);
}

bool StreamEnd::start_task() {
  if (paused_ || waiting_tasks() == 0) return false;
  if (!state_.queue.empty()) {
    state_.task = state_.queue.front();
    state_.queue.erase(state_.queue.begin());
  }
  ++state_.tasks_begun;
  state_.repeats_left =
      around_.array.geometry().traits().has_dma_tasks ? DmaRegisters::queue_repeat.get(state_.task) : 0;
  raise(signs_.started_task);
  if (is_scripted_) share_locks();
  load(dma().queue_descriptor.get(state_.task));
  return true;
}

void StreamEnd::share_locks() {
  TileArray& array = around_.array;
  const std::uint32_t control = array.read(port_.tile, dma().control(*channel_));
  if (out_of_order.is_set(control) || compression.is_set(control)) {
    array.remarks.doubt(Doubt::Kind::channel_mode, port_.tile, "a channel compresses, or takes packets out of order");
  }
  Outlook chain;
  add_chain(chain, dma().queue_descriptor.get(state_.task), 1);
  for (std::uint64_t rest = chain.descriptors; rest != 0; rest &= rest - 1) {
    const Descriptor descriptor = array.descriptor(port_.tile, static_cast<unsigned>(std::countr_zero(rest)));
    if (!descriptor.valid || !descriptor.acquire) continue;
    const auto [tile, step] = locate(*descriptor.acquire);
    if (around_.locks.share(tile, step, id_)) {
      array.remarks.add({.kind = Race::Kind::shared_lock, .tile = tile, .number = step.lock});
    }
  }
}

void StreamEnd::add_chain(Outlook& outlook, unsigned first, std::uint64_t times) const {
  std::uint64_t passed = 0;
  for (std::optional<unsigned> index = first; index && times > 0;) {
    const std::uint64_t mark = std::uint64_t{1} << *index;
    outlook.is_endless |= (passed & mark) != 0;
    if ((passed & mark) != 0) break;
    passed |= mark;
    const Descriptor descriptor = around_.array.descriptor(port_.tile, *index);
    if (!descriptor.valid) break;
    outlook.buffers += times;
    outlook.words += times * descriptor.words;
    index = descriptor.next;
  }
  outlook.descriptors |= passed;
}

StreamEnd::Outlook StreamEnd::outlook() const {
  Outlook outlook;
  if (state_.activity != Activity::idle && state_.activity != Activity::halted) {
    if (descriptor_.next) add_chain(outlook, *descriptor_.next, 1);
    add_chain(outlook, dma().queue_descriptor.get(state_.task), state_.repeats_left);
  }
  for (const std::uint32_t task : state_.queue) {
    add_chain(outlook, dma().queue_descriptor.get(task), DmaRegisters::queue_repeat.get(task) + 1);
  }
  return outlook;
}

void StreamEnd::load(unsigned descriptor) {
  if (channel_) {
    state_.descriptor = static_cast<std::uint8_t>(descriptor);
    state_.loaded = around_.array.descriptor_words(port_.tile, descriptor);
    descriptor_ = decode_descriptor(around_.array.generation(), kind(), state_.loaded);
    raise(signs_.started_descriptor);
  }
  if (is_scripted_) {
    state_.header_due = descriptor_.packet && channel_->direction == DmaDirection::mm2s;
    state_.header_leads = state_.header_due && !state_.packet;
    if (around_.array.is_observed()) state_.ready_at = around_.array.now + 1 + rest_cycles;
  }
  state_.words_left = descriptor_.words;
  become(descriptor_.valid ? Activity::awaiting_lock : Activity::halted);
}

bool StreamEnd::take_lock() {
  if (descriptor_.acquire) {
    const auto [tile, step] = locate(*descriptor_.acquire);
    if (!around_.locks.acquire(tile, step, id_)) return false;
  }
  if (feed_ != nullptr && feed_->conflict_cycles > 0 && state_.words_left > 0) {
    state_.ready_at = around_.array.now + 1 + feed_->conflict_cycles;
  }
  become(Activity::awaiting_stream);
  return true;
}

void StreamEnd::finish_descriptor() {
  raise(signs_.finished_descriptor);
  ++state_.descriptors_finished;
  if (!descriptor_.suppress_tlast) state_.packet.reset();
  if (descriptor_.release) {
    const auto [tile, step] = locate(*descriptor_.release);
    const bool fills = channel_ && channel_->direction == DmaDirection::s2mm;
    fills ? around_.locks.release_filled(tile, step) : around_.locks.release(tile, step);
  }
  if (channel_ && around_.array.is_observed()) {
    raise_watchpoints(around_.array, around_.network,
                      {.tile = port_.tile,
                       .address = descriptor_.byte_address % memory_tile_own_address,
                       .bytes = std::uint64_t{4} * descriptor_.words,
                       .writes = channel_->direction == DmaDirection::s2mm});
  }
  if (descriptor_.next) return load(*descriptor_.next);
  if (state_.repeats_left > 0) {
    --state_.repeats_left;
    return load(dma().queue_descriptor.get(state_.task));
  }
  ++around_.array.finished_tasks;
  if (DmaRegisters::queue_issue_token.is_set(state_.task)) ++state_.tokens;
  // The first generation has no event for a task, only one for running out of them.
  if (around_.array.geometry().traits().has_dma_tasks || waiting_tasks() == 0) raise(signs_.finished_task);
  become(Activity::idle);
}

void StreamEnd::set_moving(bool moving) {
  const bool held_by_memory = !is_scripted_ && state_.ready_at > around_.array.now + 1;
  become(moving ? Activity::moving : held_by_memory ? Activity::awaiting_memory : Activity::awaiting_stream);
}

void StreamEnd::pace() {
  if (!is_paced()) return;
  const std::uint64_t wait = state_.pace_fraction + feed_->pace;
  state_.ready_at = around_.array.now + 1 + (wait >> Feed::pace_shift);
  state_.pace_fraction = wait % Feed::full_pace;
}

void StreamEnd::count_words(std::uint64_t words) {
  words = std::min<std::uint64_t>(words, state_.words_left);
  state_.words_left -= static_cast<std::uint32_t>(words);
  state_.words_moved += words;
}

bool StreamEnd::send_header() {
  state_.header_due = false;
  return std::exchange(state_.header_leads, false);
}

std::optional<std::uint8_t> StreamEnd::packet_id() const {
  return state_.packet || !descriptor_.packet ? state_.packet : std::optional(descriptor_.packet->id);
}

void StreamEnd::meet_tlast() {
  if (finishes_on_tlast_ && is_open()) state_.words_left = 0;
}

void StreamEnd::compare(const State& earlier, Period& period) const {
  period.require(state_.activity == earlier.activity && state_.tasks_begun == earlier.tasks_begun &&
                 state_.descriptor == earlier.descriptor && state_.loaded == earlier.loaded &&
                 state_.header_due == earlier.header_due && state_.header_leads == earlier.header_leads &&
                 state_.packet == earlier.packet && state_.last_sender == earlier.last_sender);
  period.awaits(earlier.ready_at, state_.ready_at);
  period.falls(earlier.repeats_left, state_.repeats_left);
  if (state_.descriptors_finished == earlier.descriptors_finished) {
    period.falls(earlier.words_left, state_.words_left);
  } else {
    period.require(state_.words_left == earlier.words_left);
  }
}

void StreamEnd::skip(const State& earlier, const Period& period) {
  period.postpone(earlier.ready_at, state_.ready_at);
  period.extend(earlier.repeats_left, state_.repeats_left);
  period.extend(earlier.words_left, state_.words_left);
  period.extend(earlier.words_moved, state_.words_moved);
  period.extend(earlier.descriptors_finished, state_.descriptors_finished);
}

std::size_t StreamEnd::receive(std::span<const std::uint32_t> packet) {
  const std::size_t words = std::min<std::size_t>(packet.size(), state_.words_left);
  const std::uint64_t written = descriptor_.words - state_.words_left;
  HostMemory& memory = around_.array.host_memory;
  if (is_scripted_ && descriptor_.byte_address < HostMemory::largest_buffer) {
    std::ranges::copy(packet.first(words), std::back_inserter(memory.design_trace[port_]));
  } else {
    memory.write(descriptor_.byte_address + 4 * written, packet.first(words));
  }
  count_words(words);
  const bool ends_early = words == packet.size() && around_.array.geometry().traits().has_dma_tasks &&
                          finish_on_tlast.is_set(around_.array.read(port_.tile, dma().control(*channel_)));
  if (ends_early) state_.words_left = 0;
  advance();
  return words;
}

bool StreamEnd::has_room_for_task() const { return state_.queue.size() < queue_places; }

void StreamEnd::queue_task(std::uint32_t task) {
  if (has_room_for_task()) {
    state_.queue.push_back(task);
  } else {
    state_.queue_overflowed = true;
  }
}

void StreamEnd::read_control() {
  const std::uint32_t control = around_.array.read(port_.tile, dma().control(*channel_));
  const Field enable = dma().channel_enable;
  const Field hold = kind() == TileKind::interface ? interface_channel_pause : tile_channel_reset;
  finishes_on_tlast_ = is_scripted_ && finish_on_tlast.is_set(control);
  paused_ = hold.is_set(control) || (enable.width != 0 && !enable.is_set(control));
}

void StreamEnd::control_written() {
  read_control();
  const std::uint32_t control = around_.array.read(port_.tile, dma().control(*channel_));
  const Field enable = dma().channel_enable;
  const bool disabled = enable.width != 0 && !enable.is_set(control);
  if (!disabled && (kind() == TileKind::interface || !tile_channel_reset.is_set(control))) return;
  state_.queue.clear();
  state_.packet.reset();
  static_cast<void>(send_header());
  become(Activity::idle);
}

std::uint32_t StreamEnd::status_register() const {
  const ChannelStatusFields status = dma().status(*channel_);
  const Activity activity = state_.activity;
  const auto queued = static_cast<std::uint32_t>(std::min<std::uint64_t>(waiting_tasks(), queue_places));
  const bool busy = activity != Activity::idle;
  const bool starting = !busy && queued > 0 && !paused_;
  const bool invalid = activity == Activity::halted && !dma().packed_status;
  return status.state.put(busy       ? channel_running
                          : starting ? channel_starting
                                     : 0) |
         status.running.put(busy || starting) | status.stalled_on_lock.put(activity == Activity::awaiting_lock) |
         status.stalled_on_stream.put(activity == Activity::awaiting_stream) | status.queue_size.put(queued) |
         status.queue_overflow.put(state_.queue_overflowed) | descriptor_invalid.put(invalid) |
         status.current_descriptor.put(starting && !state_.queue.empty() ? state_.queue.front() : state_.descriptor);
}

std::uint32_t StreamEnd::write_count() const { return write_count_field.get(descriptor_.words - state_.words_left); }

void StreamEnd::rewire() {
  if (!channel_ || !around_.array.is_observed()) return;
  const TileArray& array = around_.array;
  const Causes& causes = causes_of(array.generation(), dma_module_of(kind()));
  const auto direction = static_cast<unsigned>(channel_->direction);
  signs_ = {};
  for (unsigned selector = 0; selector < 2; ++selector) {
    const unsigned selected = kind() == TileKind::memory
                                  ? array.read(port_.tile, dma_event_selection(channel_->direction, selector))
                                  : selector;
    if (selected != channel_->number) continue;
    const ChannelCauses& events = causes.channels.at(direction).at(selector);
    signs_.started_task.insert(events.started_task);
    signs_.started_descriptor.insert(events.started_descriptor);
    signs_.finished_descriptor.insert(events.finished_descriptor);
    signs_.finished_task.insert(events.finished_task);
    signs_.lock_stall.insert(events.lock_stall);
    signs_.stream_stall.insert(events.stream_stall);
    signs_.memory_stall.insert(events.memory_stall);
  }
  // Each channel has its conflicts in banks of its own; in a core tile bank 0 is the core's.
  const unsigned bank = 2U * channel_->number + direction + (kind() == TileKind::core ? 1 : 0);
  const unsigned spare_bank = bank + 2U * dma().channels;
  const bool has_spare = kind() == TileKind::memory && spare_bank < memory_tile_banks;
  signs_.banks = {event_after(causes.first_bank_conflict, bank),
                  event_after(causes.first_bank_conflict, has_spare ? spare_bank : bank)};
  show();
}

void StreamEnd::raise(const EventSet& events) {
  if (events.any()) around_.network.pulse(unit_, events);
}

void StreamEnd::become(Activity activity) {
  if (std::exchange(state_.activity, activity) != activity && channel_ && around_.array.is_observed()) show();
}

void StreamEnd::show() {
  EventSet high;
  if (state_.activity == Activity::awaiting_lock) high = signs_.lock_stall;
  if (state_.activity == Activity::awaiting_stream) high = signs_.stream_stall;
  if (state_.activity == Activity::awaiting_memory) {
    high = signs_.memory_stall | EventSet{signs_.banks[state_.descriptor % 2]};
  }
  const EventSet banks{signs_.banks[0], signs_.banks[1]};
  around_.network.set_levels(unit_, signs_.lock_stall | signs_.stream_stall | signs_.memory_stall | banks, high);
}

}  // namespace aieutil::sim
