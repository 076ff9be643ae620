#include <doctest/doctest.h>

#include "array/register_image.hpp"
#include "formats/compiled/compiled_files.hpp"
#include "formats/compiled/elf.hpp"
#include "support/checks.hpp"
#include "support/compiled_writer.hpp"
#include "support/design_builder.hpp"
#include "support/packed_bytes.hpp"

namespace aieutil::compiled {
namespace {

using namespace testing;

struct NamedBytes {
  std::string name;
  std::string bytes;
};

CompiledDesign read_files(const std::vector<NamedBytes>& files) {
  std::vector<SharedSource> sources;
  sources.reserve(files.size());
  for (const NamedBytes& file : files) sources.push_back(memory_source(file.name, file.bytes));
  return read_compiled_design(sources);
}

std::string refusal_of(const std::vector<NamedBytes>& files) {
  return error_from([&] { return read_files(files); });
}

/// Its program is long enough for a CDO command's second length word.
CompiledDesign sample(std::string_view board = "npu2") {
  return one_core_design(board, std::vector<std::uint32_t>(300, 0x01020304));
}

const RegisterWrites& writes_of(const CompiledDesign& design) { return design.configurations.at(0).writes; }

std::string stream_of(const CompiledDesign& design, StreamFormat format = StreamFormat::version_0_1) {
  return instruction_bytes(design.geometry, design.sequences.at(0), format);
}

TEST_CASE("a register image keeps the last write, and tells what is unwritten from what is unknown") {
  constexpr Tile tile = tile_at(1, 2);
  RegisterImage image;
  image.apply({.tile = tile, .offset = Offset{0x20078}, .words = {0x04030201, 0, 9}, .unknown_words = 1});
  image.mask_write(tile, Offset{0x20080}, 0xF0, 0xAB);
  image.mask_write(tile, Offset{0x20084}, 1, 1);
  CHECK(image.known(tile, Offset{0x20080}) == 0xA9U);
  CHECK(image.known(tile, Offset{0x2007C}) == 0U);
  CHECK(!image.known(tile, Offset{0x20074}));
  CHECK(!image.known(tile_at(2, 1), Offset{0x20078}));
  CHECK(image.is_unknown(tile, Offset{0x20084}));
  CHECK(image.written(tile, Offset{0}, 0x40000).size() == 4);
  CHECK(image.tiles() == std::vector{tile});
  const std::vector<std::uint32_t> program = image.program(tile);
  CHECK(image.program_bytes(tile) == 0x88);
  REQUIRE(program.size() == 0x84 / 4);
  CHECK((program[0] == 0 && program[0x78 / 4] == 0x04030201 && program[0x80 / 4] == 0xA9));
  image.write(tile, Offset{0x20084}, 7);
  CHECK(image.known(tile, Offset{0x20084}) == 7U);
}

TEST_CASE("CDO commands are read as the format lays them out") {
  const std::string commands = packed(4, {0x111,                         // Padding.
                                          0x00020103, 0x0221F010, 2,     // A write to (1,2).
                                          0x00040101, 1, 2, 3, 4,        // A poll.
                                          0x00030102, 0x00232000, 1, 1,  // A masked write to (0,2).
                                          0x00040105, 0, 0x001A0000, 5, 6});
  const std::string header = packed(4, {4, 0x4F4443, 0x200, 18, ~(4U + 0x4F4443 + 0x200 + 18)});
  CHECK(writes_of(read_files({{"init.bin", header + commands}})) ==
        RegisterWrites{{.tile = tile_at(1, 2), .offset = Offset{0x1F010}, .words = {2}},
                       {.tile = tile_at(0, 2), .offset = Offset{0x32000}, .words = {1}, .mask = 1},
                       {.tile = tile_at(0, 1), .offset = Offset{0xA0000}, .words = {5, 6}}});
}

TEST_CASE("an xclbin, a PDI and loose CDO files give the same writes") {
  const CompiledDesign design = sample("npu1");
  const RegisterWrites& writes = writes_of(design);
  const CompiledDesign from_xclbin = read_files({{"a.xclbin", xclbin_bytes(design)}});
  CHECK(writes_of(from_xclbin) == writes);
  CHECK(from_xclbin.partition == Partition{ArrayColumn{1}, 1});
  CHECK(writes_of(read_files({{"a.pdi", pdi_bytes(design.geometry, writes)}})) == writes);

  const auto part = [&](long first, long end) {
    return cdo_bytes(design.geometry, RegisterWrites(writes.begin() + first, writes.begin() + end));
  };
  const auto count = static_cast<long>(writes.size());
  const std::vector<NamedBytes> loose{
      {"aie_cdo_enable.bin", part(9, count)}, {"aie_cdo_init.bin", part(4, 9)}, {"aie_cdo_elfs.bin", part(0, 4)}};
  CHECK(writes_of(read_files(loose)) == writes);
  CHECK(writes_of(read_files({loose[0], {"a.xclbin", xclbin_bytes(design)}})) == writes);
  CHECK(refusal_of({loose[1], {"b_cdo_init.bin", part(0, 4)}}) == Containing{"CDO files of the same kind"});
}

TEST_CASE("the words that a regrouped PDI lacks are unknown") {
  const Geometry geometry = find_board("npu2")->geometry;
  const RegisterWrites writes{{.tile = tile_at(0, 2), .offset = Offset{0x400}, .words = {0, 0, 0}},
                              {.tile = tile_at(0, 2), .offset = Offset{0x32000}, .words = {1}, .mask = 1},
                              {.tile = tile_at(7, 1), .offset = Offset{0xA0000}, .words = {1, 2, 3, 4, 5, 6, 7, 8}}};
  RegisterWrites wanted = writes;
  wanted[2].words = {1, 2, 3};
  wanted[2].unknown_words = 5;
  const std::string pdi = regrouped_pdi_bytes(geometry, writes);
  CHECK(writes_of(read_files({{"a.pdi", pdi}})) == wanted);
  CHECK(refusal_of({{"a.pdi", pdi.substr(0, pdi.size() - 4)}}) == Containing{"cut short"});
  CHECK(refusal_of({{"a.pdi", pdi}, {"b.pdi", pdi_bytes(geometry, writes)}}).empty());

  const RegisterWrite zeros{.tile = tile_at(0, 1), .words = std::vector<std::uint32_t>(0xFFFF)};
  CHECK(refusal_of({{"a.pdi", regrouped_pdi_bytes(geometry, RegisterWrites(130, zeros))}}) ==
        Containing{"more words than any design has"});
}

TEST_CASE("NPU1 is told from NPU2 only where a file says so") {
  CompiledDesign design = sample();
  const NamedBytes xclbin{"a.xclbin", xclbin_bytes(design)};
  CHECK(!read_files({xclbin}).generation_is_known);
  const auto is_npu2 = [&](const std::vector<NamedBytes>& files) {
    const CompiledDesign read = read_files(files);
    return read.generation_is_known && read.geometry == design.geometry;
  };
  CHECK(is_npu2({xclbin, {"core_0_2.elf", core_elf_bytes(3, {}, {})}}));
  CHECK(!is_npu2({xclbin, {"core_0_2.elf", core_elf_bytes(2, {}, {})}}));
  std::string stream = stream_of(design);
  for (const int generation : {4, 8, 9}) {
    stream[2] = static_cast<char>(generation);
    CHECK(is_npu2({xclbin, {"insts.bin", stream}}));
  }
  CHECK(refusal_of({{"two.bin", stream}, {"one.bin", stream_of(sample("npu1"))}}) ==
        "one.bin was built for npu1, and two.bin is for npu2; give the files of one build");
  design.partition.width = 8;
  CHECK(is_npu2({{"a.xclbin", xclbin_bytes(design)}}));
}

TEST_CASE("Versal's files give their array by their addresses") {
  for (const std::string_view board : {"vck190", "vek280"}) {
    DesignBuilder builder(board);
    builder.route(tile_at(6, 0), 0, tile_at(6, 4), 1);
    const CompiledDesign design = design_of(builder, builder);
    for (const std::string& bytes : {xclbin_bytes(design), cdo_bytes(design.geometry, writes_of(design))}) {
      const CompiledDesign read = read_files({{"a", bytes}});
      CHECK(read.geometry == design.geometry);
      CHECK(writes_of(read) == writes_of(design));
    }
  }
}

TEST_CASE("an instruction stream reads the same in every version, as text and in an ELF file") {
  DesignBuilder run("npu2");
  run.host_transfer(3, {DmaDirection::mm2s, 1}, 2, 4, 64, true, 3);
  run.write(tile_at(7, 5), Offset{0x1F000}, {5}, 0x3F);
  run.add(RegisterPoll{.tile = tile_at(1, 1), .offset = Offset{0xC0010}, .mask = 0x3F, .value = 2});
  run.add(OtherOperation{.code = 6, .may_change_registers = false});
  run.add(OtherOperation{.code = 0x90});
  run.add(RegisterWrite{.tile = tile_at(3, 0), .offset = Offset{0x1D004}, .unknown_words = 1});
  run.add(ConfigurationLoad{.id = 2});
  run.add(AddressPatch{.tile = tile_at(3, 0), .offset = Offset{0x1D024}, .argument = 1, .addend = 4096});
  run.add(TokenWait{.tile = tile_at(3, 0), .channel = {DmaDirection::mm2s, 1}, .columns = 2});
  const CompiledDesign design{.geometry = run.geometry(), .sequences = {run.sequence()}};
  for (const std::string& bytes : {stream_of(design), stream_of(design, StreamFormat::version_1_0),
                                   hexadecimal_lines(stream_of(design)), control_elf_bytes(design)}) {
    const CompiledDesign read = read_files({{"insts", bytes}});
    CHECK(read.sequences.at(0).instructions == run.sequence().instructions);
    CHECK(read.partition == Partition{ArrayColumn{0}, 8});
  }
}

TEST_CASE("operations 5, 9 and 10 are passed by their lengths, and 7 is a poll") {
  const std::string stream =
      packed(4, {0x06040100, 0x108, 4, 72, 5, 9, 77, 10, 77, 77, 77, 7, 0, 0x0021F000, 0, 1, 0x3F, 28});
  const std::vector<Instruction> read = read_files({{"insts.bin", stream}}).sequences.at(0).instructions;
  REQUIRE(read.size() == 4);
  CHECK(read[2] == Instruction{2, OtherOperation{.code = 10, .may_change_registers = false}});
  CHECK(read[3] == Instruction{3, RegisterPoll{tile_at(0, 2), Offset{0x1F000}, 0x3F, 1}});
}

TEST_CASE("in the oldest format one instruction writes and patches a descriptor") {
  const CompiledDesign design = sample("npu1");
  std::vector<Instruction> wanted = design.sequences[0].instructions;
  const std::array<std::uint32_t, 7> indices{0, 0, 1, 2, 2, 3, 4};
  for (std::size_t at = 0; at < wanted.size(); ++at) wanted[at].index = indices.at(at);
  const std::string text = hexadecimal_lines(stream_of(design, StreamFormat::early));
  CHECK(read_files({{"a.seq", text}}).sequences.at(0).instructions == wanted);
}

TEST_CASE("a full ELF begins with main, whose loads find their configurations") {
  CompiledDesign design = sample();
  design.configurations.insert(design.configurations.begin(), Configuration{});
  design.sequences[0].name = "add_two:run";
  design.sequences.push_back({.name = "main:sequence", .instructions = {{0, ConfigurationLoad{.id = 2}}}});
  const CompiledDesign read = read_files({{"aie.elf", control_elf_bytes(design)}});
  REQUIRE(read.sequences.size() == 2);
  CHECK(read.sequences[0].name == "main:sequence");
  CHECK(read.sequences[1].name == "add_two:run");
  REQUIRE(read.configurations.size() == 2);
  CHECK(first_configuration(read, read.sequences.data()) == &read.configurations[1]);
  CHECK(read.configurations[1].writes == design.configurations[1].writes);
}

TEST_CASE("a core's ELF file gives its code and symbols") {
  const std::vector<std::uint32_t> code{0x64636261, 0x68676665};
  const SharedSource file = memory_source("core.elf", core_elf_bytes(2, code, {{"work", 4, 4}, {"in", 0x70400}}));
  CHECK(kind_of_file(file) == FileKind::core_elf);
  const Elf elf(*file);
  CHECK(elf.segments().at(0).bytes.view() == "abcdefgh");
  const std::vector<ElfSymbol> symbols = elf.symbols();
  REQUIRE(symbols.size() == 3);
  CHECK((symbols[1].name == "work" && symbols[1].type == ElfSymbol::function && symbols[1].size == 4));
  CHECK((symbols[2].name == "in" && symbols[2].value == 0x70400));
}

TEST_CASE("a file that is cut anywhere is refused with an offset") {
  const CompiledDesign design = sample();
  for (const std::string& whole :
       {xclbin_bytes(design), pdi_bytes(design.geometry, writes_of(design)),
        cdo_bytes(design.geometry, writes_of(design)), stream_of(design), control_elf_bytes(design)}) {
    for (std::size_t size = 21; size < whole.size(); size += 43) {
      CHECK(refusal_of({{"cut", whole.substr(0, size)}}) == Containing{"at offset "});
    }
  }
}

TEST_CASE("damage is named where it lies") {
  const CompiledDesign design = sample("npu1");
  const auto with = [](std::string bytes, std::size_t at, std::uint32_t word) {
    return bytes.replace(at, 4, packed(4, {word}));
  };
  const std::string pdi = pdi_bytes(design.geometry, writes_of(design));
  CHECK(refusal_of({{"a.pdi", with(pdi, 0xD4, 3)}}) ==
        Containing{"a.pdi: at offset 0xd0: the checksum of the partition header is wrong"});
  CHECK(refusal_of({{"a.pdi", with(pdi, 0x168, 0x00010103)}}) ==
        Containing{"at offset 0x168: command 0x103 cannot have 1 words"});
  CHECK(refusal_of({{"a.pdi", with(pdi, 0x16C, 0x00900000)}}) ==
        Containing{"at offset 0x16c: address 0x900000 is in tile (0,9), and the array has 5 columns and 6 rows"});
  CHECK(refusal_of({{"i.bin", with(stream_of(design), 16, 11)}}) ==
        Containing{"i.bin: at offset 0x10: operation 0xb is not known"});
  CHECK(refusal_of({{"i.bin", with(stream_of(design), 8, 3)}}) == Containing{"the header's 3 operations end here"});
  CHECK(refusal_of({{"i.txt", hexadecimal_lines(with(stream_of(design), 28, 2))}}) ==
        "i.txt: at word 4: an operation cannot be 2 bytes long");
}

TEST_CASE("files that configure the array differently are refused") {
  const CompiledDesign other = one_core_design("npu2", {1, 2});
  CHECK(refusal_of({{"b.pdi", pdi_bytes(other.geometry, writes_of(other))}, {"a.xclbin", xclbin_bytes(sample())}}) ==
        "b.pdi configures the array differently from a.xclbin; give the files of one build");
}

}  // namespace
}  // namespace aieutil::compiled
