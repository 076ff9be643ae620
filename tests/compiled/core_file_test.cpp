#include "formats/compiled/core_file.hpp"

#include <set>

#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/compiled_writer.hpp"
#include "support/shell.hpp"

namespace aieutil::testing {
namespace {

/// Two functions with a gap of 128 bytes between them, and an alias of the first.
std::string elf_with_lines(std::string line_table) {
  return core_elf_bytes(2, std::vector<std::uint32_t>(160),
                        {{"main", 0x20, 0}, {"core_0_2", 0x20, 0x60}, {"_Z3firILi16EEvPii", 0x100, 0x180}},
                        std::move(line_table));
}

std::string sample_lines(unsigned version) {
  return line_table_bytes(version, {{"/home/me/src", "fir.cc"}, {"/opt/Vitis/aietools/include", "vector.hpp"}},
                          {{0x100, 0, 10}, {0x110, 1, 500}, {0x110, 0, 12}, {0x118, 0, 11}, {0x200, 1, 700}});
}

CoreProgram program_in(std::string bytes) {
  return compiled::read_core_program(compiled::Elf(*memory_source("core.elf", std::move(bytes))));
}

std::string text_of_place(const std::optional<CodePlace>& place) { return place ? to_string(*place) : "none"; }

TEST_CASE("a PC is named by function, offset and line, in every version of DWARF") {
  for (const unsigned version : {2U, 3U, 4U, 5U}) {
    const CoreProgram program = program_in(elf_with_lines(sample_lines(version)));
    CHECK(text_of_place(program.place_of(0x24)) == "core_0_2+0x4");
    CHECK(text_of_place(program.place_of(0x100)) == "fir<16> (fir.cc:10)");
    // Of a bundle's two lines, the user's.
    CHECK(text_of_place(program.place_of(0x116)) == "fir<16>+0x16 (fir.cc:12)");
    CHECK(text_of_place(program.place_of(0x1FE)) == "fir<16>+0xfe (fir.cc:11)");
    // The sequence ends at 0x201, and the function at 0x280.
    CHECK(text_of_place(program.place_of(0x27E)) == "fir<16>+0x17e (vector.hpp:700)");
    CHECK(program.place_of(0x100)->file == "/home/me/src/fir.cc");
  }
}

TEST_CASE("a gap belongs to nobody, but a sampled PC may run on past its function") {
  const CoreProgram program = program_in(elf_with_lines(""));
  for (const unsigned pc : {0U, 0x80U, 0xFFU, 0x280U}) CHECK(text_of_place(program.place_of(pc)) == "none");
  CHECK(text_of_place(program.place_of_sample(0x8C)) == "core_0_2+0x6c");
  CHECK(text_of_place(program.place_of_sample(0xC0)) == "none");
}

TEST_CASE("the lines of a function that the linker discarded name nothing") {
  const CoreProgram program =
      program_in(elf_with_lines(line_table_bytes(4, {{"src", "a.cc"}}, {{0, 0, 5}, {0x20, 0, 6}})));
  CHECK(text_of_place(program.place_of(0x24)) == "core_0_2+0x4");
}

TEST_CASE("C++ names lose their result and parameters") {
  CHECK(compiled::plain_name("_Z7f32_divjj") == "f32_div");
  CHECK(compiled::plain_name("_ZNK3dsp6Filter3runEPFviE") == "dsp::Filter::run");
  CHECK(compiled::plain_name("_ZN12_GLOBAL__N_14stepEv") == "(anonymous namespace)::step");
  CHECK(compiled::plain_name("_Z3mulIjLi4EEPT_S1_") == "mul<unsigned int, 4>");
  CHECK(compiled::plain_name("_ZN1AclEi") == "A::operator()");
  for (const char* other : {"i", "matmul_i8", "_Z", "_Z9short"}) CHECK(compiled::plain_name(other) == other);
  // Each parameter is twice as long as the one before: 2^30 times in all.
  std::string swelling = "_Z1f1AIiiE";
  for (const char digit : std::string_view("0123456789ABCDEFGHIJKLMNOPQRST"))
    swelling += fmt::format("S_IS{0}_S{0}_E", digit);
  CHECK(compiled::plain_name(swelling).starts_with("_Z1f1A"));
}

TEST_CASE("buffers are found in the core's own memory and its neighbours'") {
  const auto buffers = [](std::string_view board, Tile core, const std::vector<CoreSymbol>& symbols) {
    std::vector<std::string> found;
    const compiled::Elf elf(*memory_source("core.elf", core_elf_bytes(2, std::vector<std::uint32_t>(4), symbols)));
    for (const BufferName& each : compiled::buffers_of(elf, find_board(board)->geometry, core)) {
      found.push_back(fmt::format("{} {} {:#x}", each.name, to_string(each.tile), each.address));
    }
    return join(found, ", ");
  };
  CHECK(buffers("npu1", tile_at(1, 3),
                {{"own", 0x70400},
                 {"s", 0x40010},
                 {"w", 0x50020},
                 {"n", 0x60030},
                 {"_sp_start", 0x70000},
                 {"label", 0x40}}) == "own (1,3) 0x400, s (1,2) 0x10, w (0,3) 0x20, n (1,4) 0x30");
  // On the first generation, odd rows have their memory in the east and even rows in the west.
  CHECK(buffers("vck190", tile_at(5, 1), {{"a", 0x38004}, {"b", 0x28008}}) == "a (5,1) 0x4, b (4,1) 0x8");
  CHECK(buffers("vck190", tile_at(5, 2), {{"a", 0x38004}, {"b", 0x28008}}) == "a (6,2) 0x4, b (5,2) 0x8");
}

TEST_CASE("a damaged line table is refused with its offset") {
  const std::string whole = sample_lines(4);
  for (std::size_t size = 1; size < whole.size(); size += 7) {
    CHECK(error_from([&] { return program_in(elf_with_lines(whole.substr(0, size))); }) ==
          Containing{"core.elf: at offset 0x"});
  }
  const auto error_with = [&](std::size_t at, char byte) {
    return error_from([&] { return program_in(elf_with_lines(std::string(whole).replace(at, 1, 1, byte))); });
  };
  CHECK(error_with(4, 9) == Containing{"DWARF version 9"});
  CHECK(error_with(14, 0) == Containing{"cannot be 0"});
  CHECK(error_from([] {
          return program_in(elf_with_lines(line_table_bytes(2, {{"a", "b"}}, {{0x20, 3, 1}})));
        }) == Containing{"file 4"});
}

TEST_CASE("the functions and lines of real files are those that readelf and c++filt give") {
  const std::optional<std::string> folder = designs_path("");
  const Shell shell;
  if (!folder || !shell.has_tools("readelf c++filt")) return;
  for (const char* name :
       {"npu1-one-core/core_0_2.elf", "npu1-chess-traced/core_0_2.elf", "versal-aie1-dwarf/24_0.elf"}) {
    const std::string path = *folder + "/" + name;
    const CoreProgram program = program_in(read_file(path));
    std::string functions;
    for (const ProgramFunction& each : program.functions)
      functions += fmt::format("{:08x} {} {}\n", each.start, each.size, each.name);
    CHECK(functions == shell.ok(fmt::format("readelf -sW {} | awk '$4 == \"FUNC\" && $3 > 0 {{print $2, $3, $8}}' | "
                                            "LC_ALL=C sort | c++filt -p",
                                            shell_word(path))));
    const std::string rows =
        "\n" + shell.ok(fmt::format(
                   "readelf -wL -W {} 2> /dev/null | awk '$3 ~ /^0/ && $2 != \"-\" {{print $3, $1, $2}}' | sort -u",
                   shell_word(path)));
    std::set<std::string_view> addresses;
    for (const std::string_view row : split(rows, '\n')) {
      if (!row.empty()) addresses.insert(row.substr(0, row.find(' ')));
    }
    CHECK(program.lines.size() == addresses.size());
    for (const ProgramLine& row : program.lines) {
      const std::string& file = program.files.at(row.file);
      CHECK(rows == Containing{fmt::format("\n{} {} {}\n", row.start == 0 ? "0" : fmt::format("{:#x}", row.start),
                                           file.substr(file.rfind('/') + 1), row.line)});
    }
  }
}

}  // namespace
}  // namespace aieutil::testing
