#include "boards/transaction.hpp"

#include <cstring>
#include <vector>

#include "boards/console.hpp"

namespace aieutil::testing {
namespace {

std::vector<std::uint32_t> words_of(const std::string& bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

constexpr std::size_t buffer_bytes = 64 << 10;

/// Does what the firmware does with a transaction, and adds a buffer for each argument that it uses.
void run_transaction(const std::string& bytes, sim::Simulator& silicon, std::vector<BufferId>& buffers) {
  const DeviceStep step(silicon);
  const std::vector<std::uint32_t> words = words_of(bytes);
  const Generation generation = silicon.info().geometry->generation;
  const unsigned first_column = silicon.loaded_design()->partition.first.value;
  for (std::span<const std::uint32_t> rest = std::span(words).subspan(4); !rest.empty();) {
    const Tile tile = tile_at(first_column + (rest[2] >> 25U), rest[2] >> 20U & 31U);
    const Offset offset{rest[2] & 0xFFFFFU};
    if (rest[0] == 1) {  // A descriptor, and the patch that follows it.
      DescriptorWords fields{};
      std::ranges::copy(rest.subspan(4, 8), fields.begin());
      REQUIRE(rest[12] == 129);
      while (buffers.size() <= rest[20]) buffers.push_back(silicon.create_buffer(buffer_bytes));
      fields[1] += rest[22];
      silicon.write_descriptor(tile, static_cast<std::uint8_t>((offset.value - 0x1D000) / 32),
                               decode_descriptor(generation, TileKind::interface, fields), buffers.at(rest[20]));
    } else {
      silicon.mask_write(tile, offset, rest[0] == 3 ? rest[5] : UINT32_MAX, rest[4]);
    }
    rest = rest.subspan(rest[0] == 1 ? 24 : rest[0] == 3 ? 8 : 6);
  }
}

}  // namespace

TEST_CASE("a transaction has the layout of format 0.1") {
  const std::vector<compiled::Operation> operations{
      compiled::RegisterWrite{tile_at(1, 3), Offset{0x340D0}, {0x7A0000}},
      compiled::RegisterWrite{tile_at(0, 0), Offset{0x1F004}, {0x40}, 0xC0},
      compiled::RegisterWrite{tile_at(0, 0), Offset{0x1D1E0}, {2048, 0, 0, 0, 0, 0, 0, 0x02000000}},
      compiled::AddressPatch{tile_at(0, 0), Offset{0x1D1E4}, 4, 0x1000},
      compiled::TokenWait{tile_at(2, 0), {DmaDirection::mm2s, 1}}};
  // clang-format off
  CHECK(words_of(boards::transaction_bytes(find_board("npu1")->geometry, 4, operations)) == std::vector<std::uint32_t>{
      0x06030100, 0x0104, 5, 184,
      0, 0, 0x023340D0, 0, 0x7A0000, 24,
      3, 0, 0x1F004, 0, 0x40, 0xC0, 32, 0,
      1, 0, 0x1D1E0, 48, 2048, 0, 0, 0, 0, 0, 0, 0x02000000,
      129, 48, 0, 0, 0, 0, 0x1D1E4, 0, 4, 0, 0x1000, 0,
      128, 16, 0x020001, 0x01010100});
  // clang-format on
}

TEST_CASE("on Ryzen AI a transaction sets up a trace, and -i decodes the buffer that the application saves") {
  for (const char* board : {"npu1", "npu2"}) {
    FakeRyzen laptop(mainline_6_14, one_kernel(board).set("event_trace", true).load());
    sim::Simulator& silicon = laptop.silicon();
    const Console console(laptop.kernel);
    console.write("design.json", silicon.loaded_design()->metadata);
    console.ok(
        "configure trace --design ~/design.json --set tile_based_aie_tile_metrics=all:functions "
        "--set buffer_size=64K --dry-run -f transaction -o ~/insts.bin");
    std::vector<BufferId> buffers;
    run_transaction(read_file(console.path_of("insts.bin")), silicon, buffers);
    silicon.run();
    std::string examine = "examine --design ~/insts.bin -i";
    for (const BufferId buffer : buffers) {
      examine += " " + console.write(std::to_string(buffer.value), silicon.open_buffer(buffer)->head(buffer_bytes));
    }
    CHECK(console.pick(examine, "trace.streams.events.name") == Containing{R"(["INSTR_CALL","INSTR_RETURN")"});
  }
}

TEST_CASE("a transaction is refused for Versal, and for an operation that it cannot carry") {
  const auto refusal = [](const char* board, const compiled::Operation& operation) {
    return error_from([&] { (void)boards::transaction_bytes(find_board(board)->geometry, 1, {&operation, 1}); });
  };
  CHECK(refusal("vek280", compiled::TokenWait{}) == Containing{"only Ryzen AI"});
  CHECK(refusal("npu2", compiled::ConfigurationLoad{}) == Containing{"would wipe the trace"});
  CHECK(refusal("npu2", compiled::OtherOperation{.code = 6}) == Containing{"operation 0x6, which cannot be copied"});
}

}  // namespace aieutil::testing
