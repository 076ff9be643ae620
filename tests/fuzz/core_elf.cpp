// A core's ELF file: symbols, C++ names and DWARF lines, through to the name of every PC.

#include "formats/compiled/core_file.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [size](const SharedSource& source) {
    const compiled::Elf elf(*source);
    const CoreProgram program = compiled::read_core_program(elf);
    for (std::uint32_t pc = 0; pc < 1024; pc += 16) {
      if (const auto position = program.position_of(pc, pc / 2)) std::ignore = to_string(*position);
    }
    std::ignore = compiled::buffers_of(elf, find_board(size % 2 == 0 ? "npu1" : "vck190")->geometry, tile_at(1, 2));
    std::ignore = compiled::code_of(elf);
  });
}
