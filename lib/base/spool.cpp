#include "base/spool.hpp"

namespace aieutil {

void SpoolOutput::write(std::string_view bytes) {
  constexpr std::size_t most_held = 1 << 20;
  held_ += bytes;
  if (held_.size() >= most_held) spill();
}

void SpoolOutput::spill() {
  if (!scratch_) scratch_ = open_scratch_file();
  write_all(scratch_.get(), held_, "a scratch file in " + scratch_folder());
  held_.clear();
}

SharedSource SpoolOutput::finish() {
  if (!scratch_) return memory_source(name_, std::move(held_));
  spill();
  return file_source(name_, std::move(scratch_));
}

}  // namespace aieutil
