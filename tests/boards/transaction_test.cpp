#include "boards/transaction.hpp"

#include <cstring>
#include <vector>

#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

std::vector<std::uint32_t> words_of(const std::string& bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace

TEST_CASE("a transaction has the layout of format 0.1, with columns counted from the partition") {
  boards::TransactionWriter writer(find_board("npu1")->geometry, {ArrayColumn{1}, 4});
  writer.write(tile_at(2, 3), Offset{0x340D0}, UINT32_MAX, 0x7A0000);
  writer.write(tile_at(1, 0), Offset{0x1F004}, 0xC0, 0x7F);
  writer.write(tile_at(1, 0), Offset{0x1F004}, 0, 0x7F);
  writer.write_descriptor(tile_at(1, 0), 15, {.byte_address = 0x1000, .words = 2048}, 4);
  // clang-format off
  CHECK(words_of(writer.bytes()) == std::vector<std::uint32_t>{
      0x06030100, 0x0104, 4, 168,
      0, 0, 0x023340D0, 0, 0x7A0000, 24,
      3, 0, 0x1F004, 0, 0x40, 0xC0, 32, 0,
      1, 0, 0x1D1E0, 48, 2048, 0, 0, 0, 0, 0, 0, 0x02000000,
      129, 48, 0, 0, 0, 0, 0x1D1E4, 0, 4, 0, 0x1000, 0});
  // clang-format on
}

TEST_CASE("a transaction is refused for Versal, and for a tile outside the design's columns") {
  const Geometry versal = find_board("vek280")->geometry;
  CHECK(error_from([&] { boards::TransactionWriter(versal, versal.whole_array()); }) == Containing{"only Ryzen AI"});
  boards::TransactionWriter writer(find_board("npu2")->geometry, {ArrayColumn{0}, 4});
  CHECK(words_of(writer.bytes()).front() == 0x06040100);
  CHECK(error_from([&] { writer.write(tile_at(4, 2), Offset{0}, 1, 1); }) == Containing{"(4,2)"});
}

}  // namespace aieutil::testing
