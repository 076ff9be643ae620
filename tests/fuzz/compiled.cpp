// An xclbin, a PDI, a CDO, an instruction stream or an ELF file; or several, with "\n--\n" between them. What is read
// must be described in every form.
#include "base/json.hpp"
#include "formats/compiled/belonging.hpp"
#include "formats/design/design_file.hpp"
#include "render/reports/design.hpp"
#include "render/writers/terminal_page.hpp"
#include "support/fuzzing.hpp"

using namespace aieutil;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return testing::fuzz_reader(data, size, [size](const SharedSource& source) {
    constexpr std::string_view between = "\n--\n";
    const std::string bytes = source->head(size);
    std::vector<SharedSource> files;
    for (std::size_t at = 0; at <= size; at += files.back()->size() + between.size()) {
      files.push_back(memory_source("core_0_2.elf", bytes.substr(at, bytes.find(between, at) - at)));
    }
    if (compiled::elf_kind(*files.back()) != compiled::ElfKind::other) {
      const compiled::Elf elf(*files.back());
      static_cast<void>(elf.symbols());
      static_cast<void>(compiled::is_program_of(elf, RegisterImage(), tile_at(0, 2)));
    }
    const overview::DesignReport report = overview::describe(read_design(files));
    StringOutput output;
    TerminalPage page(output, {.verbose = true});
    print(report, page);
    output.write(dump_json(report_json(report)));
    write_dot(report, output);
  });
}
