// A kernel that stamps the start and the end of each phase. stamp_names.txt names the ids.
#include "stamped_kernel.hpp"

namespace {

enum StampId : unsigned char { scale = 1, integrate = 2 };

}  // namespace

// AIEUTIL_STAMP(id) would use the core's own buffer, which `aieutil examine -r timestamp` finds in tile memory. An
// output buffer travels with the results, and so needs no access to the tiles.
void scale_and_integrate(int32_t* samples, int32_t gain, void* stamps) {
  AIEUTIL_STAMP_TO(stamps, scale);
  for (unsigned index = 0; index < block_samples; ++index) samples[index] *= gain;
  AIEUTIL_STAMP_TO(stamps, scale);

  AIEUTIL_STAMP_TO(stamps, integrate);
  for (unsigned index = 1; index < block_samples; ++index) samples[index] += samples[index - 1];
  AIEUTIL_STAMP_TO(stamps, integrate);
}
