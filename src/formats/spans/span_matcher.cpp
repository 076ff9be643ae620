#include "formats/spans/span_matcher.hpp"

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "model/clock_sample.hpp"

namespace aieutil::host_spans {
namespace {

using host_trace::EventKind;
using host_trace::Payload;
namespace value = host_trace::value;

constexpr std::uint32_t undefined_name = UINT32_MAX;
/// How many unended spans an end may pass on the way to its begin. It keeps the reading linear.
constexpr std::size_t deepest_search = 64;

OwnedPayload owned(const Payload& payload) {
  switch (payload.type) {
    case Payload::Type::none: break;
    case Payload::Type::integer: return payload.integer;
    case Payload::Type::real: return payload.real;
    case Payload::Type::text: return std::string(payload.text);
  }
  return {};
}

void close_with(HostSpan& span, HostSpan&& end) {
  span.ended = true;
  span.end = end.end;
  if (std::holds_alternative<std::monostate>(span.payload)) span.payload = std::move(end.payload);
}

/// It starts when the host began it, and lasts as long as the device measured.
bool place_device_span(const host_trace::Event& event, HostSpan& span) {
  if (event.values[value::device_hertz] == 0 || std::cmp_greater(event.values[value::device_lead_ns], event.time_ns))
    return false;
  const Megahertz rate{static_cast<double>(event.values[value::device_hertz]) / 1e6};
  span.kind = SpanKind::device;
  span.number = event.values[value::device_cycles];
  span.begin -= Nanoseconds{static_cast<std::int64_t>(event.values[value::device_lead_ns])};
  span.end = span.begin + std::min(to_time(Cycles{span.number}, rate), Nanoseconds{latest_tick});
  return true;
}

bool is_later(const HostSpan& left, const HostSpan& right) {
  if (left.begin != right.begin) return left.begin > right.begin;
  return std::tie(left.ended, left.name, left.number) > std::tie(right.ended, right.name, right.number);
}

}  // namespace

void EarliestFirst::push(HostSpan span) {
  heap_.push_back(std::move(span));
  std::ranges::push_heap(heap_, is_later);
}

HostSpan EarliestFirst::pop() {
  std::ranges::pop_heap(heap_, is_later);
  HostSpan first = std::move(heap_.back());
  heap_.pop_back();
  return first;
}

void SpanMatcher::begin_trace() {
  close_all();
  names_.clear();
  others_ = 0;
  const HostProcess& process = trace_.processes.back();
  earlier_losses_ = {.events = process.lost_events, .device_spans = process.lost_device_spans};
}

void SpanMatcher::name(std::uint16_t id, std::string_view text) {
  const auto [place, is_new] = places_.try_emplace(std::string(text), static_cast<std::uint32_t>(trace_.names.size()));
  if (is_new) trace_.names.emplace_back(text);
  if (id >= names_.size()) names_.resize(id + 1U, undefined_name);
  names_[id] = place->second;
}

void SpanMatcher::thread(const host_trace::file::EventsHead& head) {
  const auto [state, is_new] = threads_.try_emplace(head.thread_id);
  thread_ = &state->second;
  if (!is_new) return;
  *thread_ = {.place = static_cast<std::uint32_t>(trace_.threads.size()), .last_event = Nanoseconds{head.time_ns}};
  trace_.threads.push_back({.process = static_cast<std::uint32_t>(trace_.processes.size() - 1),
                            .id = head.thread_id,
                            .name = field_text(head.thread_name)});
}

void SpanMatcher::losses(const host_trace::file::Losses& losses) {
  trace_.processes.back().lost_events = earlier_losses_.events + losses.events;
  trace_.processes.back().lost_device_spans = earlier_losses_.device_spans + losses.device_spans;
}

bool SpanMatcher::event(const host_trace::Event& event) {
  const Nanoseconds time{event.time_ns};
  if (event.name_id >= names_.size() || names_[event.name_id] == undefined_name || time < thread_->last_event)
    return false;
  HostSpan span{.channel = event.channel,
                .name = names_[event.name_id],
                .thread = thread_->place,
                .begin = time,
                .end = time,
                .payload = owned(event.payload)};
  switch (event.kind) {
    case EventKind::begin: open(std::move(span)); break;
    case EventKind::end: end_span(std::move(span)); break;
    case EventKind::gap: skip_gap(event, std::move(span)); break;
    case EventKind::mark:
    case EventKind::boot_mark:
      span.kind = event.kind == EventKind::mark ? SpanKind::mark : SpanKind::boot_mark;
      span.number = event.kind == EventKind::mark ? 0 : event.values[value::boot_uptime_ns];
      listener_.span(span);
      break;
    case EventKind::async_begin:
    case EventKind::async_end:
      span.kind = SpanKind::async;
      span.ended = event.kind == EventKind::async_end;
      span.number = event.values[value::async_id];
      check_room();
      async_events_.push(std::move(span));
      break;
    case EventKind::device_span:
      if (!place_device_span(event, span)) return false;
      put_in_order(std::move(span));
      break;
  }
  if (event.kind != EventKind::gap) ++trace_.processes.back().events;
  thread_->last_event = time;
  last_event_ = std::max(last_event_, time);
  return true;
}

void SpanMatcher::check_room() const {
  if (open_on_threads_ + open_async_.size() + async_events_.size() < most_held_events) return;
  throw Error(
      "the host trace of process {} has more than the limit of {} spans open at one time; "
      "turn some channels off, or read fewer of its parts",
      trace_.processes.back().id, format_count(most_held_events));
}

void SpanMatcher::open(HostSpan span) {
  check_room();
  ++open_on_threads_;
  thread_->open.push_back(std::move(span));
}

void SpanMatcher::abandon(ThreadState& thread, std::uint64_t count) {
  while (count != 0 && !thread.open.empty()) {
    HostSpan& span = thread.open.back();
    if (span.kind == SpanKind::lost) {
      const std::uint64_t taken = std::min(count, span.number);
      count -= taken;
      span.number -= taken;
      if (span.number != 0) return;
    } else {
      --count;
      span.ended = false;
      span.end = thread.last_event;
      listener_.span(span);
    }
    thread.open.pop_back();
    --open_on_threads_;
  }
}

void SpanMatcher::end_span(HostSpan end) {
  std::vector<HostSpan>& open = thread_->open;
  for (std::size_t passed = 0; passed < std::min(open.size(), deepest_search); ++passed) {
    const HostSpan& candidate = open[open.size() - 1 - passed];
    if (candidate.kind == SpanKind::lost) return abandon(*thread_, passed + 1);
    if (candidate.name != end.name) continue;
    abandon(*thread_, passed);
    close_with(open.back(), std::move(end));
    listener_.span(open.back());
    open.pop_back();
    --open_on_threads_;
    return;
  }
  ++trace_.stray_ends;
}

void SpanMatcher::skip_gap(const host_trace::Event& gap, HostSpan lost) {
  abandon(*thread_, gap.values[value::gap_closed]);
  lost.kind = SpanKind::lost;
  lost.begin = thread_->last_event;
  lost.number = gap.values[value::gap_events];
  listener_.span(lost);
  lost.number = gap.values[value::gap_opened];
  if (lost.number != 0) open(std::move(lost));
}

void SpanMatcher::passed(Nanoseconds time) {
  while (async_events_.has_any_before(std::min(time, earliest_later_))) match_async(async_events_.pop());
}

/// Takes the events in order of their time.
void SpanMatcher::match_async(HostSpan event) {
  const std::pair key(event.name, event.number);
  auto begun = open_async_.extract(key);
  if (begun) begun.mapped().end = event.begin;
  if (!event.ended) {
    open_async_.emplace(key, std::move(event));
  } else if (begun) {
    close_with(begun.mapped(), std::move(event));
  } else {
    ++trace_.stray_ends;
  }
  if (begun) put_in_order(std::move(begun.mapped()));
}

void SpanMatcher::put_in_order(HostSpan span) {
  overlapping_.push(std::move(span));
  if (overlapping_.size() == most_spans_put_in_order) listener_.span(overlapping_.pop());
}

void SpanMatcher::close_all() {
  for (auto entry = threads_.begin(); open_on_threads_ != 0 && entry != threads_.end(); ++entry) {
    while (!entry->second.open.empty()) abandon(entry->second, UINT64_MAX);
  }
  while (async_events_.size() != 0) match_async(async_events_.pop());
  for (auto& [key, span] : std::exchange(open_async_, {})) {
    span.end = last_event_;
    put_in_order(std::move(span));
  }
}

void SpanMatcher::finish() {
  close_all();
  while (overlapping_.size() != 0) listener_.span(overlapping_.pop());
}

}  // namespace aieutil::host_spans
