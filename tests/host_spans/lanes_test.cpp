#include "analysis/timeline/sources/lanes.hpp"

#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

TEST_CASE("spans that overlap never share a row, even if one comes out of order") {
  host_spans::Lanes lanes;
  const auto place = [&](std::int64_t begin, std::int64_t end) {
    return lanes.place({.begin = timeline::Tick{begin}, .end = timeline::Tick{end}});
  };
  CHECK(place(10, 20) == 0);
  CHECK(place(15, 30) == 1);
  CHECK(place(40, 50) == 0);
  // Row 1 is free by now, but was not then.
  CHECK(place(5, 18) == 2);
  CHECK(place(12, 60) == 3);
  CHECK(place(18, 45) == 2);
  CHECK(place(41, 42) == 1);
}

}  // namespace
}  // namespace aieutil::testing
