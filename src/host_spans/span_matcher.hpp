#pragma once

#include <map>
#include <unordered_map>

#include "host_spans/reader.hpp"

namespace aieutil::host_spans {

/// Gives each text one place in `HostTrace::names`.
using NamePlaces = std::unordered_map<std::string, std::uint32_t>;

/// Makes spans of the events of one process, the last of `HostTrace::processes`.
class SpanMatcher final : public BlockListener {
 public:
  SpanMatcher(HostTrace& trace, NamePlaces& places, SpanListener& listener)
      : trace_(trace), places_(places), listener_(listener) {}

  void name(std::uint16_t id, std::string_view text) override;
  void thread(const host_trace::file::EventsHead& head) override;
  bool event(const host_trace::Event& event) override;
  void losses(const host_trace::file::Losses& losses) override;

  /// At the end, and wherever a stretch of the file is missing: nothing before is matched with anything after.
  void close_all();
  /// Hands over the async and device spans.
  void finish();

 private:
  struct ThreadState {
    std::uint32_t place = 0;
    Nanoseconds last_event;
    /// Outermost first. An entry of the kind `lost` stands for `number` spans whose begins were lost.
    std::vector<HostSpan> open;
  };

  void hold(std::vector<HostSpan>& list, HostSpan span);
  void end_span(HostSpan end);
  void skip_gap(const host_trace::Event& gap, HostSpan lost);
  /// Gives up on the `count` innermost open spans.
  void abandon(ThreadState& thread, std::uint64_t count);
  void match_async();

  HostTrace& trace_;
  NamePlaces& places_;
  SpanListener& listener_;
  /// By the file's number for it; `UINT32_MAX` until it is defined.
  std::vector<std::uint32_t> names_;
  std::map<std::uint32_t, ThreadState> threads_;
  ThreadState* thread_ = nullptr;
  Nanoseconds last_event_;
  /// Begins are not `ended`, and ends are.
  std::vector<HostSpan> async_events_;
  std::vector<HostSpan> overlapping_;
  std::size_t held_ = 0;
};

}  // namespace aieutil::host_spans
