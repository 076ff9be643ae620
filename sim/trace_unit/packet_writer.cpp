#include "sim/trace_unit/packet_writer.hpp"

namespace aieutil::sim {

void PacketWriter::put(std::uint32_t frame, unsigned bits) {
  if (used_bits_ + bits > 32) close_word();
  used_bits_ = static_cast<std::uint8_t>(used_bits_ + bits);
  open_[words_] |= frame << (32U - used_bits_);
  if (used_bits_ == 32) close_word();
}

void PacketWriter::close_word() {
  open_[words_] |= bits(0, 32U - used_bits_).get(filler_);
  used_bits_ = 0;
  if (++words_ < open_.size()) return;
  finished.push_back(open_);
  open_ = {};
  words_ = 0;
}

void PacketWriter::close_packet() {
  while (words_ != 0 || used_bits_ != 0) close_word();
}

}  // namespace aieutil::sim
