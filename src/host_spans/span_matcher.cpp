#include "host_spans/span_matcher.hpp"

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "host_spans/clock_sample.hpp"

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

}  // namespace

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
  trace_.processes.back().lost_events = losses.events;
  trace_.processes.back().lost_device_spans = losses.device_spans;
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
    case EventKind::begin: hold(thread_->open, std::move(span)); break;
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
      hold(async_events_, std::move(span));
      break;
    case EventKind::device_span:
      if (!place_device_span(event, span)) return false;
      hold(overlapping_, std::move(span));
      break;
  }
  if (event.kind != EventKind::gap) ++trace_.processes.back().events;
  thread_->last_event = time;
  last_event_ = std::max(last_event_, time);
  return true;
}

void SpanMatcher::hold(std::vector<HostSpan>& list, HostSpan span) {
  if (++held_ > most_held_events) {
    throw Error(
        "the host trace of process {} has more than the limit of {} open spans, async events and device spans; "
        "turn some channels off, or read fewer of its parts",
        trace_.processes.back().id, format_count(most_held_events));
  }
  list.push_back(std::move(span));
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
    --held_;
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
    --held_;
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
  if (lost.number != 0) hold(thread_->open, std::move(lost));
}

/// An end may stand in the file before its begin, which another thread recorded.
void SpanMatcher::match_async() {
  std::ranges::sort(async_events_, {}, [](const HostSpan& event) {
    return std::tuple(event.name, event.number, event.begin, event.ended);
  });
  for (std::size_t at = 0; at < async_events_.size(); ++at) {
    HostSpan& span = async_events_[at];
    if (span.ended) {
      ++trace_.stray_ends;
      continue;
    }
    HostSpan* const next = at + 1 < async_events_.size() ? &async_events_[at + 1] : nullptr;
    const bool same_key = next != nullptr && next->name == span.name && next->number == span.number;
    span.end = same_key ? next->begin : last_event_;
    if (same_key && next->ended) close_with(span, std::move(async_events_[++at]));
    overlapping_.push_back(std::move(span));
  }
  async_events_.clear();
}

void SpanMatcher::close_all() {
  for (auto& entry : threads_) {
    while (!entry.second.open.empty()) abandon(entry.second, UINT64_MAX);
  }
  match_async();
}

void SpanMatcher::finish() {
  close_all();
  std::ranges::stable_sort(overlapping_, {}, &HostSpan::begin);
  for (const HostSpan& span : overlapping_) listener_.span(span);
}

}  // namespace aieutil::host_spans
