#include <array>
#include <atomic>

#include "host_trace/tracing.hpp"

namespace aieutil::testing {
namespace {

/// A queue of work at 500 MHz, which has got as far as the test says.
class QueueClock final : public host_trace::DeviceClock {
 public:
  std::uint64_t queued = 0;
  std::atomic<std::uint64_t> done = 0;

  void record(std::size_t point) override { points_.at(point) = queued; }
  bool reached(std::size_t point) override { return points_.at(point) <= done; }
  std::uint64_t read(std::size_t point) override { return points_.at(point); }
  double megahertz() override { return 500; }

 private:
  std::array<std::uint64_t, host_trace::device_points> points_{};
};

TEST_CASE("a device span lasts what the tile's timer counted") {
  const Tracing tracing;
  std::uint64_t cycles = 7000;
  host_trace::TileTimer timer([&] { return cycles; }, 1250);
  {
    AIEUTIL_TRACE_DEVICE_SCOPE(0, "graph", timer);
    AIEUTIL_TRACE_DEVICE_BEGIN(0, "kernel", timer);
    cycles += 1250;
    AIEUTIL_TRACE_DEVICE_END("kernel", timer);
    cycles += 2500;
  }
  const ReadBack read = tracing.stop_and_read();
  REQUIRE(read.names() == "graph kernel ");
  CHECK(read.spans[0].end - read.spans[0].begin == microseconds(3));
  CHECK(read.spans[1].number == 1250);
}

TEST_CASE("the end of a device span waits for the device, asleep or spinning") {
  for (const auto wait : {host_trace::DeviceWait::sleep, host_trace::DeviceWait::spin}) {
    const Tracing tracing({.device_wait = wait});
    CHECK(host_trace::device_wait() == wait);
    QueueClock clock;
    AIEUTIL_TRACE_DEVICE_BEGIN(0, "work", clock);
    clock.queued = 500;
    std::thread device([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      clock.done = 500;
    });
    AIEUTIL_TRACE_DEVICE_END("work", clock);
    CHECK(clock.done == 500);
    device.join();
    CHECK(tracing.stop_and_read().spans.at(0).number == 500);
  }
}

TEST_CASE("async device spans are collected when done; exhaustion and those never collected are counted") {
  const Tracing tracing;
  QueueClock clock;
  for (int span = 0; span < 430; ++span) {
    AIEUTIL_TRACE_DEVICE_SCOPE_ASYNC(0, "work", clock);
    clock.queued += 10;
  }
  clock.done = 4000;
  on_new_thread([&] { AIEUTIL_TRACE_DEVICE_COLLECT_ASYNC(clock); });
  AIEUTIL_TRACE_DEVICE_BEGIN_ASYNC(0, "late", clock);
  AIEUTIL_TRACE_DEVICE_RECORD_ASYNC("late", clock);
  const ReadBack read = tracing.stop_and_read();
  CHECK(read.spans.size() == 400);
  CHECK(read.trace.processes.at(0).lost_device_spans == 5 + 25 + 1);
}

TEST_CASE("a device span that is still open when tracing stops is counted as lost, once") {
  QueueClock clock;
  for (const unsigned open : {1U, 0U}) {
    const Tracing tracing;
    if (open != 0) AIEUTIL_TRACE_DEVICE_BEGIN(0, "work", clock);
    CHECK(tracing.stop_and_read().trace.processes.at(0).lost_device_spans == open);
  }
  AIEUTIL_TRACE_DEVICE_END("work", clock);
}

}  // namespace
}  // namespace aieutil::testing
