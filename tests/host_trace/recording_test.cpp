#include <atomic>
#include <cstdlib>
#include <new>

#include "host_trace/tracing.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

// A sanitizer has its own operator new, and calls this for every allocation.
#ifdef AIEUTIL_SANITIZED_HEAP
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*bytes*/) { ++allocations; }
#else
void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* const memory = std::malloc(std::max<std::size_t>(bytes, 1))) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
#endif

namespace aieutil::testing {
namespace {

using host_spans::SpanKind;
using host_trace::Channel;
using host_trace::channel_mask;

TEST_CASE("scopes, spans and marks nest, and their times are CLOCK_MONOTONIC's") {
  const Tracing tracing;
  const Nanoseconds before = host_monotonic_time();
  Nanoseconds inside;
  {
    // clang-format off
    AIEUTIL_TRACE_SCOPE(0, "outer"); AIEUTIL_TRACE_SCOPE(5, AIEUTIL_TRACE_TAG("same", "line"));
    // clang-format on
    AIEUTIL_TRACE_BEGIN(31, "inner");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    inside = host_monotonic_time();
    AIEUTIL_TRACE_MARK(0, "mark");
    AIEUTIL_TRACE_END(31, "inner");
  }
  const Nanoseconds after = host_monotonic_time();
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.names() == "mark inner same.line outer ");
  CHECK(read.findings().empty());
  CHECK(read.spans[1].channel == 31);
  const Nanoseconds slack = microseconds(20);
  CHECK(read.spans[3].begin > before - slack);
  CHECK(read.spans[1].begin < inside - milliseconds(1));
  CHECK(read.spans[1].end > inside - slack);
  CHECK(read.spans[3].end < after + slack);
}

TEST_CASE("an event is kept if its channel is on and its level is not above the channel's") {
  const Tracing tracing({.channels = channel_mask(1), .level = 20});
  int evaluated = 0;
  AIEUTIL_TRACE_MARK(Channel(0, 0), "off", ++evaluated);
  AIEUTIL_TRACE_MARK(Channel(1, 20), "at-level");
  AIEUTIL_TRACE_MARK(Channel(1, 21), "above");
  AIEUTIL_TRACE_MARK(1, "default-is-30");
  AIEUTIL_TRACE_ENABLE(host_trace::all_channels, 50);
  AIEUTIL_TRACE_MARK(Channel(2, 50), "enabled");
  AIEUTIL_TRACE_MARK(32, "no-such-channel");
  {
    AIEUTIL_TRACE_SCOPE(2, "still-ended");
    AIEUTIL_TRACE_DISABLE(channel_mask(2));
    AIEUTIL_TRACE_MARK(2, "disabled");
  }
  CHECK(tracing.stop_and_read().names() == "at-level enabled still-ended ");
  CHECK(evaluated == 0);
}

TEST_CASE("payloads come back as they were given, and long text is cut") {
  const Tracing tracing;
  AIEUTIL_TRACE_MARK(0, "a", INT64_MIN);
  AIEUTIL_TRACE_MARK(0, "b", AIEUTIL_TRACE_PAYLOAD(0.25));
  AIEUTIL_TRACE_MARK(0, "c", std::string(100, 'x'));
  { AIEUTIL_TRACE_SCOPE(0, "d", "text"); }
  AIEUTIL_TRACE_BEGIN(0, "e");
  AIEUTIL_TRACE_END(0, "e", 0);
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.spans.size() == 5);
  CHECK(std::get<std::int64_t>(read.spans[0].payload) == INT64_MIN);
  CHECK(std::get<double>(read.spans[1].payload) == 0.25);
  CHECK(std::get<std::string>(read.spans[2].payload) == std::string(64, 'x'));
  CHECK(std::get<std::string>(read.spans[3].payload) == "text");
  CHECK(std::get<std::int64_t>(read.spans[4].payload) == 0);
}

TEST_CASE("async spans overlap, and end on another thread") {
  const Tracing tracing;
  AIEUTIL_TRACE_MARK(0, "start");
  on_new_thread([] {
    for (unsigned id = 1; id <= 3; ++id) AIEUTIL_TRACE_ASYNC_BEGIN(0, "frame", id, "text");
  });
  AIEUTIL_TRACE_ASYNC_END(0, "frame", 1);
  AIEUTIL_TRACE_ASYNC_END(0, "frame", 2);
  AIEUTIL_TRACE_ASYNC_END(0, "frame", 9);
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.names() == "start frame frame frame? ");
  CHECK(read.spans[2].number == 2);
  CHECK(read.spans[2].begin < read.spans[1].end);
  CHECK(read.trace.stray_ends == 1);
}

TEST_CASE("async spans are matched as the file streams, though their ends stand blocks and parts before their begins") {
  constexpr std::uint64_t count = 20'000;
  const Tracing tracing({.flush_events = host_trace::most_buffer_events, .max_file_bytes = 80'000});
  // The buffer of the thread that recorded first is written first.
  on_new_thread([] {
    AIEUTIL_TRACE_ASYNC_BEGIN(0, "job", 0);
    AIEUTIL_TRACE_FLUSH(true);
    std::atomic<int> stage = 0;
    std::thread beginner([&] {
      for (std::uint64_t id = 1; id < count; ++id) AIEUTIL_TRACE_ASYNC_BEGIN(0, "job", id);
      stage = 1;
      // Its end would wake the writer.
      while (stage != 2) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
    while (stage != 1) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (std::uint64_t id = 0; id < count; ++id) AIEUTIL_TRACE_ASYNC_END(0, "job", id);
    stage = 2;
    beginner.join();
  });
  const ReadBack read = tracing.stop_and_read();
  CHECK(tracing.files().size() > 2);
  CHECK(read.findings().empty());
  CHECK(read.trace.stray_ends == 0);
  CHECK(read.spans.size() == count);
  CHECK(std::ranges::all_of(read.spans, &host_spans::HostSpan::ended));
  CHECK(std::ranges::is_sorted(read.spans, {}, &host_spans::HostSpan::begin));
}

TEST_CASE("a boot mark carries the time since boot, whichever channels are on") {
  const Tracing tracing({.channels = host_trace::no_channels});
  const Nanoseconds before = host_monotonic_time();
  AIEUTIL_TRACE_BOOT_MARK("ready");
  const Nanoseconds after = host_monotonic_time();
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.names() == "ready ");
  CHECK(read.spans[0].kind == SpanKind::boot_mark);
  CHECK(std::cmp_greater_equal(read.spans[0].number, before.value));
  CHECK(std::cmp_less_equal(read.spans[0].number, after.value));
}

TEST_CASE("recording allocates nothing, even for a thread's first event or a new name") {
  const Tracing tracing({.flush_events = 10});
  host_trace::TileTimer timer([] { return 0; }, 1000);
  std::size_t allocated = 1;
  on_new_thread([&] {
    const std::size_t before = allocations;
    for (unsigned round = 0; round < 100; ++round) {
      AIEUTIL_TRACE_SCOPE(0, "scope", "some text");
      AIEUTIL_TRACE_DEVICE_SCOPE(0, "device", timer);
      AIEUTIL_TRACE_ASYNC_BEGIN(0, "async", round);
    }
    allocated = allocations - before;
  });
  CHECK(allocated == 0);
  CHECK(allocations > 0);
}

TEST_CASE(
    "recording goes on while the writer is stuck, every lost event is counted, and no span bridges the gap wrongly") {
  const Tracing tracing({.buffer_events = 32});
  std::atomic<int> stage = 0;
  AIEUTIL_TRACE_REGISTER_CALLBACK([&](const host_trace::Batch&) {
    if (int first = 0; stage.compare_exchange_strong(first, 1)) stage.notify_all();
    stage.wait(1);
  });
  on_new_thread([&] {
    AIEUTIL_TRACE_SCOPE(0, "outer");
    AIEUTIL_TRACE_BEGIN(0, "work");
    AIEUTIL_TRACE_FLUSH(false);
    stage.wait(0);
    for (int mark = 0; mark < 100; ++mark) AIEUTIL_TRACE_MARK(0, "m");
    AIEUTIL_TRACE_END(0, "work");
    AIEUTIL_TRACE_BEGIN(0, "work");
    stage = 2;
    stage.notify_all();
    AIEUTIL_TRACE_FLUSH(true);
    AIEUTIL_TRACE_END(0, "work");
  });
  const ReadBack read = tracing.stop_and_read();
  CHECK(read.names().ends_with("m work? (lost) outer "));
  CHECK(read.trace.processes.at(0).lost_events == 100 - 32 + 2);
  CHECK(read.trace.processes.at(0).events == 2 + 32 + 2);
  CHECK(host_trace::statistics().lost_events == 70);
  CHECK(read.findings() == "lost ");
}

TEST_CASE("with many threads recording, flushing and switching channels, each event is written or counted") {
  const Tracing tracing({.flush_events = 100, .buffer_events = 1024});
  constexpr unsigned threads = 6;
  constexpr unsigned rounds = 5000;
  std::vector<std::thread> workers;
  workers.reserve(threads);
  for (unsigned worker = 0; worker < threads; ++worker) {
    workers.emplace_back([] {
      for (unsigned round = 0; round < rounds; ++round) {
        AIEUTIL_TRACE_SCOPE(0, "round", round);
        if (round % 1000 == 0) AIEUTIL_TRACE_FLUSH(true);
        round % 2 == 0 ? AIEUTIL_TRACE_DISABLE(channel_mask(1)) : AIEUTIL_TRACE_ENABLE(channel_mask(1));
      }
    });
  }
  for (std::thread& worker : workers) worker.join();
  const ReadBack read = tracing.stop_and_read();
  CHECK(read.trace.processes.at(0).events + read.trace.processes.at(0).lost_events == 2 * threads * rounds);
  CHECK(read.trace.threads.size() == threads);
  CHECK(read.trace.stray_ends == 0);
}

TEST_CASE("the buffers of threads that have ended serve later ones") {
  const Tracing tracing;
  for (std::size_t thread = 0; thread < host_trace::most_threads + 20; ++thread) {
    on_new_thread([] { AIEUTIL_TRACE_MARK(0, "m"); });
    if (thread % 100 == 0) AIEUTIL_TRACE_FLUSH(true);
  }
  CHECK(tracing.stop_and_read().spans.size() == host_trace::most_threads + 20);
}

TEST_CASE("a thread may record in its last destructors, after it has given up its buffer") {
  const Tracing tracing;
  pthread_key_t key{};
  ::pthread_key_create(&key, [](void* /*value*/) { AIEUTIL_TRACE_MARK(0, "last"); });
  on_new_thread([&] {
    AIEUTIL_TRACE_MARK(0, "first");
    ::pthread_setspecific(key, &key);
  });
  ::pthread_key_delete(key);
  const ReadBack read = tracing.stop_and_read();
  CHECK(read.names() == "first last ");
  CHECK(read.findings().empty());
}

TEST_CASE("tracing can stop and start again while another thread records") {
  std::atomic<bool> done = false;
  std::thread recorder([&] {
    while (!done) {
      AIEUTIL_TRACE_SCOPE(0, "busy");
      std::this_thread::yield();
    }
  });
  for (int round = 0; round < 10; ++round) {
    const Tracing tracing;
    AIEUTIL_TRACE_MARK(0, "once");
    const ReadBack read = tracing.stop_and_read();
    CHECK(std::ranges::count(read.spans, SpanKind::mark, &host_spans::HostSpan::kind) == 1);
  }
  done = true;
  recorder.join();
}

}  // namespace
}  // namespace aieutil::testing
