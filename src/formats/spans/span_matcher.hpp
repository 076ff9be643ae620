#pragma once

#include <map>
#include <unordered_map>

#include "formats/spans/reader.hpp"

namespace aieutil::host_spans {

/// Gives each text one place in `HostTrace::names`.
using NamePlaces = std::unordered_map<std::string, std::uint32_t>;

/// A queue of spans by their begin. Of two that begin together, one that has not ended comes first.
class EarliestFirst {
 public:
  [[nodiscard]] std::size_t size() const { return heap_.size(); }
  [[nodiscard]] bool has_any_before(Nanoseconds time) const { return !heap_.empty() && heap_.front().begin < time; }
  void push(HostSpan span);
  [[nodiscard]] HostSpan pop();

 private:
  std::vector<HostSpan> heap_;
};

/// Makes spans of the events of one process, the last of `HostTrace::processes`.
class SpanMatcher final : public BlockListener {
 public:
  SpanMatcher(HostTrace& trace, NamePlaces& places, SpanListener& listener)
      : trace_(trace), places_(places), listener_(listener) {}

  void name(std::uint16_t id, std::string_view text) override;
  void thread(const host_trace::file::EventsHead& head) override;
  bool event(const host_trace::Event& event) override;
  void losses(const host_trace::file::Losses& losses) override;
  void others(std::uint32_t count) override { others_ = count; }
  void passed(Nanoseconds time) override;

  /// The process has started tracing, perhaps not for the first time.
  void begin_trace();
  /// No event in the parts after this one is earlier than `earliest_later`.
  void begin_part(Nanoseconds earliest_later) { earliest_later_ = earliest_later; }
  /// What the blocks of this trace say of the others that belong with it.
  [[nodiscard]] std::uint32_t others() const { return others_; }
  [[nodiscard]] Nanoseconds last_event() const { return last_event_; }
  /// At the end, and wherever a stretch of the file is missing: nothing before is matched with anything after.
  void close_all();
  /// Hands over the async and device spans that still wait.
  void finish();

 private:
  struct ThreadState {
    std::uint32_t place = 0;
    Nanoseconds last_event;
    /// Outermost first. An entry of the kind `lost` stands for `number` spans whose begins were lost.
    std::vector<HostSpan> open;
  };

  void check_room() const;
  void open(HostSpan span);
  void end_span(HostSpan end);
  void skip_gap(const host_trace::Event& gap, HostSpan lost);
  /// Gives up on the `count` innermost open spans.
  void abandon(ThreadState& thread, std::uint64_t count);
  void match_async(HostSpan event);
  void put_in_order(HostSpan span);

  HostTrace& trace_;
  NamePlaces& places_;
  SpanListener& listener_;
  /// By the file's number for it; `UINT32_MAX` until it is defined.
  std::vector<std::uint32_t> names_;
  std::map<std::uint32_t, ThreadState> threads_;
  ThreadState* thread_ = nullptr;
  Nanoseconds last_event_;
  Nanoseconds earliest_later_;
  host_trace::file::Losses earlier_losses_{};
  std::uint32_t others_ = 0;
  /// Begins are not `ended`, and ends are. An end may stand in the file before its begin, from another thread.
  EarliestFirst async_events_;
  /// By name and id.
  std::map<std::pair<std::uint32_t, std::uint64_t>, HostSpan> open_async_;
  EarliestFirst overlapping_;
  std::size_t open_on_threads_ = 0;
};

}  // namespace aieutil::host_spans
