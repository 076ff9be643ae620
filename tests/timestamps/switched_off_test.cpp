#include <doctest/doctest.h>

#include <aieutil/kernel_stamps.hpp>

TEST_CASE("without its flag a stamp evaluates nothing and touches no buffer") {
  unsigned evaluated = 0;
  unsigned untouched = 7;
  AIEUTIL_STAMP(++evaluated);
  AIEUTIL_STAMP_OPEN(&untouched, ++evaluated);
  AIEUTIL_STAMP_TO(&untouched, ++evaluated);
  CHECK(evaluated == 0);
  CHECK(untouched == 7);
}
