// XRT's aie_profile_*.csv. What is read must render in every format.
#include "support/fuzzing.hpp"
#include "support/profile_rig.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    if (!profile::looks_like_xrt_csv(*source)) return;
    const testing::RenderedProfile rendered(profile::analyse({.source = source}, {}, {}));
  });
}
