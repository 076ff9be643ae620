#include <algorithm>
#include <unordered_map>

#include "analysis/spans/report.hpp"
#include "base/text.hpp"

namespace aieutil::host_spans {
namespace {

Nanoseconds length_of(const HostSpan& span) { return span.end - span.begin; }

void add_saturating(Nanoseconds& sum, Nanoseconds more) { sum = std::min(sum + more, Nanoseconds{2 * latest_tick}); }

/// How often each length occurred. That keeps percentiles exact in memory that grows only with the distinct lengths.
class LengthCounts {
 public:
  void add(std::uint64_t length) {
    ++recent_[length];
    if (recent_.size() < most_recent) return;
    file_recent();
    if (filed_.size() >= 2 * merged_) merge();
  }

  Spread spread() {
    file_recent();
    merge();
    return spread_of(filed_);
  }

 private:
  /// A hash table is quick for lengths that recur, but takes three times the memory of a list.
  static constexpr std::size_t most_recent = 1 << 15;

  void file_recent() {
    for (const auto& [length, count] : recent_) filed_.push_back({length, count});
    recent_.clear();
  }

  void merge() {
    std::ranges::sort(filed_, {}, &Counted::key);
    merged_ = 0;
    for (const Counted& entry : filed_) {
      if (merged_ != 0 && filed_[merged_ - 1].key == entry.key)
        filed_[merged_ - 1].count += entry.count;
      else
        filed_[merged_++] = entry;
    }
    filed_.resize(merged_);
  }

  std::unordered_map<std::uint64_t, std::uint64_t> recent_;
  std::vector<Counted> filed_;
  /// How many were left by the last merge.
  std::size_t merged_ = 0;
};

class Summariser final : public SpanListener {
 public:
  explicit Summariser(const std::optional<TileActivity>& activity) : activity_(activity) {}

  void span(const HostSpan& span) override {
    origin_ = std::min(origin_.value_or(span.begin), span.begin);
    if (span.kind == SpanKind::lost) return;
    if (span.name >= by_name_.size()) by_name_.resize(span.name + 1);
    NameTally& name = by_name_[span.name];
    if (span.kind == SpanKind::mark || span.kind == SpanKind::boot_mark) return add_mark(span, name.marks);
    add_span(span, name.spans.at(static_cast<std::size_t>(span.kind)));
  }

  void conclude(HostSpanReport& report) {
    report.origin = origin_;
    for (std::size_t name = 0; name < by_name_.size(); ++name) {
      for (auto& [summary, counts] : by_name_[name].spans) {
        if (summary.count + summary.not_ended == 0) continue;
        summary.name = report.trace.names[name];
        if (summary.count != 0) summary.lengths = std::exchange(counts, {}).spread();
        report.spans.push_back(std::move(summary));
      }
      MarkSummary& marks = by_name_[name].marks;
      marks.name = report.trace.names[name];
      if (marks.count != 0) report.marks.push_back(std::move(marks));
    }
    std::ranges::stable_sort(report.spans, std::greater{}, &SpanSummary::total);
    std::ranges::stable_sort(report.marks, {}, &MarkSummary::first);
    std::ranges::sort_heap(longest_, is_longer);
    report.longest = std::move(longest_);
  }

 private:
  struct SpanTally {
    SpanSummary summary;
    LengthCounts counts;
  };
  struct NameTally {
    /// By kind: thread, async and device.
    std::array<SpanTally, 3> spans;
    MarkSummary marks;
  };

  static bool is_longer(const SingleSpan& left, const SingleSpan& right) {
    return std::pair(length_of(left.span), right.span.begin) > std::pair(length_of(right.span), left.span.begin);
  }

  static void add_mark(const HostSpan& mark, MarkSummary& summary) {
    if (summary.count++ != 0 && summary.first <= mark.begin) return;
    summary.first = mark.begin;
    summary.uptime.reset();
    if (mark.kind == SpanKind::boot_mark) summary.uptime = Nanoseconds{static_cast<std::int64_t>(mark.number)};
  }

  void add_span(const HostSpan& span, SpanTally& tally) {
    SpanSummary& summary = tally.summary;
    summary.kind = span.kind;
    summary.channel = span.channel;
    ++(span.ended ? summary.count : summary.not_ended);
    if (!span.ended) return;
    add_saturating(summary.total, length_of(span));
    tally.counts.add(static_cast<std::uint64_t>(length_of(span).value));
    if (activity_ && !activity_->covers(span.begin, span.end)) ++summary.beyond_recording;
    const std::optional<BusyShare> share = activity_ ? activity_->within(span.begin, span.end) : std::nullopt;
    if (share) {
      BusyShare& sum = summary.tiles ? *summary.tiles : summary.tiles.emplace();
      for (const auto part : {&BusyShare::busy, &BusyShare::before, &BusyShare::after})
        add_saturating(sum.*part, *share.*part);
    }
    keep_if_long(span, share);
  }

  /// The heap's front is the shortest that is kept.
  void keep_if_long(const HostSpan& span, const std::optional<BusyShare>& share) {
    if (longest_.size() == HostSpanReport::most_single_spans) {
      if (length_of(span) <= length_of(longest_.front().span)) return;
      std::ranges::pop_heap(longest_, is_longer);
      longest_.pop_back();
    }
    longest_.push_back({.span = span, .tiles = share});
    std::ranges::push_heap(longest_, is_longer);
  }

  const std::optional<TileActivity>& activity_;
  std::optional<Nanoseconds> origin_;
  std::vector<NameTally> by_name_;
  std::vector<SingleSpan> longest_;
};

void note_unmatched(HostSpanReport& report) {
  std::uint64_t not_ended = 0;
  for (const SpanSummary& span : report.spans) not_ended += span.not_ended;
  if (not_ended + report.trace.stray_ends == 0) return;
  report.trace.findings.push_back(
      {FindingKind::unmatched, fmt::format("the times leave out {} with no end and {} with no begin",
                                           count_of(not_ended, "span"), count_of(report.trace.stray_ends, "end"))});
}

}  // namespace

std::uint64_t HostSpanReport::sum_of(std::uint64_t HostProcess::*count) const {
  std::uint64_t sum = 0;
  for (const HostProcess& process : trace.processes) sum += process.*count;
  return sum;
}

HostSpanReport analyse(const TimedParts& parts, const Context& context, const ReportOptions& options) {
  const std::optional<ClockMap> clocks = ClockMap::fit(parts.clock_samples, context.clock);
  const std::optional<TileActivity> activity = clocks ? TileActivity::measure(parts, options, *clocks) : std::nullopt;
  Summariser summariser(activity);
  HostSpanReport report;
  read_host_trace(parts.host_traces, report.trace, summariser);
  summariser.conclude(report);
  if (clocks) report.alignment = clocks->alignment();
  if (activity) report.basis = activity->basis();
  // The trace was read only within that range.
  if (options.cycles && report.basis && report.basis->measure == BusyMeasure::calls) report.basis->lower_bound = true;
  note_unmatched(report);
  return report;
}

bool has_findings(const HostSpanReport& report) {
  return std::ranges::any_of(report.trace.findings, &Finding::is_loss);
}

}  // namespace aieutil::host_spans
