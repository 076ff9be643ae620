// What a host span costs its thread, beside the bare floor and LTTng-UST, in one run with the file being written.
// LTTng is measured only inside a session, which with-lttng.sh provides. Exits with 1 if a target is missed.
#define AIEUTIL_TRACE
#include <fmt/core.h>
#include <unistd.h>

#include <aieutil/host_trace.hpp>
#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <vector>

#ifdef AIEUTIL_HAVE_LTTNG
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "benchmarks/host_trace_lttng.hpp"
#endif

namespace {

namespace trace = aieutil::host_trace;

constexpr int rounds = 101;
constexpr int spans_per_round = 100'000;

std::array<trace::detail::Slot, 4096> floor_ring;

/// Two clock reads and two stores, into a ring that stays in the cache and that nobody reads.
[[gnu::noinline]] void floor_spans() {
  for (std::size_t event = 0; event < 2 * spans_per_round; event += 2) {
    floor_ring[event % floor_ring.size()] = {trace::detail::read_ticks(), 1};
    floor_ring[(event + 1) % floor_ring.size()] = {trace::detail::read_ticks(), 2};
    __asm__ volatile("" : : "r"(floor_ring.data()) : "memory");
  }
}

template <unsigned channel>
[[gnu::noinline]] void our_spans() {
  for (int span = 0; span < spans_per_round; ++span) {
    AIEUTIL_TRACE_SCOPE(channel, "span");
  }
}

#ifdef AIEUTIL_HAVE_LTTNG
[[gnu::noinline]] void lttng_spans() {
  for (int span = 0; span < spans_per_round; ++span) {
    lttng_ust_tracepoint(aieutil_bench, begin);
    lttng_ust_tracepoint(aieutil_bench, end);
  }
}
#endif

double nanoseconds_on(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

struct Case {
  const char* name;
  void (*run)();
  /// Processor time for each span: the recording thread's, and with all that the writing thread spent.
  std::vector<double> thread;
  std::vector<double> process;

  void measure() {
    const double process_before = nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID);
    const double thread_before = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
    run();
    thread.push_back((nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) - thread_before) / spans_per_round);
    AIEUTIL_TRACE_FLUSH(true);
    process.push_back((nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID) - process_before) / spans_per_round);
  }
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

bool verdict(bool met, std::string_view target) {
  fmt::print("{}: {}\n", met ? "met" : "MISSED", target);
  return met;
}

}  // namespace

int main() {
  const std::string path = std::filesystem::temp_directory_path() / fmt::format("aieutil-bench-{}.spans", ::getpid());
  if (!AIEUTIL_TRACE_INIT({.path = path, .channels = trace::channel_mask(0)})) return 1;
  std::vector<Case> cases{{"floor", floor_spans}, {"aieutil", our_spans<0>}, {"aieutil, channel off", our_spans<1>}};
#ifdef AIEUTIL_HAVE_LTTNG
  if (lttng_ust_tracepoint_enabled(aieutil_bench, begin)) cases.push_back({"LTTng-UST", lttng_spans});
#endif
  for (int round = 0; round < rounds; ++round) {
    for (Case& each : cases) each.measure();
  }
  AIEUTIL_TRACE_STOP();

  const double floor = median(cases[0].thread);
  fmt::print("{:<22}{:>12}{:>12}{:>22}\n", "", "ns a span", "x floor", "ns with the writer");
  for (const Case& each : cases) {
    fmt::print("{:<22}{:>12.2f}{:>12.2f}{:>22.2f}\n", each.name, median(each.thread), median(each.thread) / floor,
               median(each.process));
  }
  const trace::Statistics statistics = trace::statistics();
  fmt::print("{} events written in {} bytes, {} lost\n", statistics.written_events, std::filesystem::file_size(path),
             statistics.lost_events);
  std::filesystem::remove(path);
  bool met = verdict(statistics.lost_events == 0, "no event is lost");
  met &= verdict(median(cases[1].thread) <= 1.5 * floor, "a span costs at most 1.5 times the floor");
  met &= verdict(median(cases[2].thread) < 2, "a channel that is off costs under 2 ns");
  if (cases.size() > 3) {
    met &= verdict(median(cases[1].thread) < median(cases[3].thread), "a span costs less than LTTng-UST's");
  } else {
    fmt::print(
        "not measured: LTTng-UST; install liblttng-ust-dev and run this through tests/benchmarks/with-lttng.sh\n");
  }
  return met ? 0 : 1;
}
