#include <doctest/doctest.h>

#include <aieutil/host_trace.hpp>

TEST_CASE("without the switch no macro evaluates its arguments") {
  unsigned evaluated = 0;
  AIEUTIL_TRACE_INIT({.level = ++evaluated});
  AIEUTIL_TRACE_ENABLE(++evaluated);
  AIEUTIL_TRACE_SCOPE(++evaluated, "scope", ++evaluated);
  AIEUTIL_TRACE_MARK(++evaluated, AIEUTIL_TRACE_TAG("a", "b"), AIEUTIL_TRACE_PAYLOAD(++evaluated));
  AIEUTIL_TRACE_ASYNC_BEGIN(0, "async", ++evaluated);
  if (evaluated == 0) AIEUTIL_TRACE_FLUSH(++evaluated);
  CHECK(evaluated == 0);
  CHECK_FALSE(aieutil::host_trace::is_on(0));
}
