// What is found of a core from its machine code and the registers, against what MLIR says of it.

#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "formats/design/design_file.hpp"
#include "support/checks.hpp"
#include "support/compiled_writer.hpp"
#include "support/core_assembler.hpp"
#include "support/design_builder.hpp"
#include "support/files.hpp"

namespace aieutil::testing {
namespace {

/// "input 0 from (0,1)", for each.
std::string links_text(const CoreDesign& core) {
  std::multiset<std::string> texts;
  for (const CoreLink& link : core.links) {
    texts.insert(fmt::format("{} {} {}", link.direction ? name_of(*link.direction) : "lock",
                             link.channel ? std::to_string(*link.channel) : "-",
                             link.peer ? to_string(*link.peer) : "-"));
  }
  return join(std::vector(texts.begin(), texts.end()), ", ");
}

Design design_of_files(const compiled::CompiledDesign& built) {
  return read_design({memory_source("final.xclbin", xclbin_bytes(built))}, {}, built.geometry);
}

Design design_running(std::string_view program) {
  return design_of_files(one_core_design("npu1", assemble(Generation::aie_ml, program).words));
}

TEST_CASE("calls are weighed through a long inner loop, and the buffer taken after it is found") {
  const CoreDesign core = design_running(
                              "forever; repeat 100000; acquire 49 -1; call add; release 48 1; end; "
                              "acquire 50 -1; call store; release 51 1; end; kernel add; kernel store")
                              .cores.at(0);
  CHECK(links_text(core) == "input 0 (0,1), output 0 (0,0)");
  CHECK(core.links.at(0).buffers == 2);
  REQUIRE(core.calls.size() == 2);
  CHECK(*core.calls[0].weight / *core.calls[1].weight == doctest::Approx(100000).epsilon(0.3));
}

TEST_CASE("nothing is claimed of a core whose path depends on data") {
  const CoreDesign core =
      design_running("forever; acquire 49 -1; call add; branch_on_data; release 48 1; end; kernel add").cores.at(0);
  CHECK(core.links.empty());
  CHECK(core.calls.empty());
}

TEST_CASE("a FIFO in shared memory links two cores") {
  DesignBuilder design("npu1");
  design.set_lock(tile_at(0, 2), 4, 3);
  design.set_program(tile_at(0, 2), assemble(Generation::aie_ml, "forever; acquire 52 -1; release 53 1; end").words);
  design.set_program(tile_at(0, 3), assemble(Generation::aie_ml, "forever; acquire 5 -1; release 4 1; end").words);
  const Design found = design_of_files(design_of(design, DesignBuilder("npu1")));
  CHECK(links_text(found.cores.at(0)) == "output - (0,3)");
  CHECK(links_text(found.cores.at(1)) == "input - (0,2)");
  CHECK(found.cores.at(1).links.at(0).buffers == 3);
}

TEST_CASE("real binaries give the slots, calls and buffers of their MLIR") {
  for (const char* name : {"npu1-chess-traced", "npu1-one-core", "npu2-chess-one-core", "npu1-gemm-shared-locks"}) {
    const std::optional<std::string> folder = designs_path(name);
    if (!folder) return;
    CAPTURE(name);
    std::vector<SharedSource> files;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
      const std::filesystem::path& path = entry.path();
      if (path.extension() == ".elf" || path.extension() == ".xclbin" || path.stem() == "insts")
        files.push_back(open_source(path));
    }
    const Design binary = read_design(files);
    const Design text = read_design({open_source(*folder + "/design.mlir")});
    REQUIRE(binary.cores.size() == text.cores.size());
    for (std::size_t index = 0; index < text.cores.size(); ++index) {
      CHECK(binary.cores[index].kernels() == text.cores[index].kernels());
      CHECK(links_text(binary.cores[index]) == links_text(text.cores[index]));
      CHECK(names_of(binary.cores[index].links) == names_of(text.cores[index].links));
    }
    REQUIRE(binary.trace_units.size() == text.trace_units.size());
    for (std::size_t index = 0; index < text.trace_units.size(); ++index) {
      for (std::size_t slot = 0; slot < trace_slots; ++slot) {
        CHECK(binary.trace_units[index].slots.at(slot).id == text.trace_units[index].slots.at(slot).id);
        CHECK(binary.trace_units[index].slots.at(slot).label == text.trace_units[index].slots.at(slot).label);
      }
    }
  }
}

}  // namespace
}  // namespace aieutil::testing
