// A poll log, with the set-up in its header. What is read must render in every format.
#include <cstdlib>

#include "support/fuzzing.hpp"
#include "support/profile_rig.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [](const SharedSource& source) {
    const profile::ProfileReport report = profile::analyse({.source = source}, {}, {});
    if (report.samples.size() > report.samples_taken || testing::RenderedProfile(report).text.empty()) std::abort();
  });
}
