#include <doctest/doctest.h>

#include <filesystem>

#include "base/text.hpp"
#include "compiled/sample_build.hpp"
#include "formats/compiled/folder_listing.hpp"
#include "support/checks.hpp"

namespace aieutil::testing {
namespace {

struct Builds : ScratchFolder {
  /// The files that the paths stand for, without this folder's name.
  [[nodiscard]] std::string files_of(std::vector<std::string> paths) const {
    for (std::string& each : paths) each = path_of(each);
    std::string text;
    const std::string refusal = error_from([&] { text = join(compiled::files_of_build(paths), " "); });
    if (!refusal.empty()) text = refusal;
    for (std::size_t at = 0; (at = text.find(path() + "/")) != std::string::npos;) text.erase(at, path().size() + 1);
    return text;
  }
};

TEST_CASE_FIXTURE(Builds, "a build folder gives its xclbin, instructions, MLIR and programs, and nothing stale") {
  write_build(*this, "app/build");
  write("app/build/core_0_2.elf", core_elf_bytes(2, std::vector<std::uint32_t>{9}, {}));
  write("app/build/core_0_3.elf", core_elf_bytes(2, std::vector<std::uint32_t>{1}, {}));
  write("app/build/trace.txt", "00220001\n");
  write("app/build/aie.mlir", "aie.device(npu1) {}");
  const std::string wanted =
      "app/build/final.xclbin app/build/insts.bin app/build/aie.mlir.prj/input_with_addresses.mlir "
      "app/build/aie.mlir.prj/core_0_2.elf";
  CHECK(files_of({"app/build"}) == wanted);
  CHECK(files_of({"app"}) == wanted);
  CHECK(files_of({"app/build/aie.mlir.prj"}) == Containing{"app/build/aie.mlir.prj/design.pdi "});
  std::filesystem::remove(path_of("app/build/aie.mlir.prj/core_0_2.elf"));
  CHECK(files_of({"app/build"}).find(".elf") == std::string::npos);
}

TEST_CASE_FIXTURE(Builds, "several builds are listed, and a file of one chooses it") {
  write_build(*this, "b", "_32", {3, 2});
  write_build(*this, "b", "_64", {6, 4});
  CHECK(files_of({"b"}) ==
        "b holds 2 builds; give one of these as well as the folder: b/final_32.xclbin, b/final_64.xclbin");
  const std::string project = " b/aie_64.mlir.prj/input_with_addresses.mlir b/aie_64.mlir.prj/core_0_2.elf";
  CHECK(files_of({"b", "b/final_64.xclbin"}) == "b/final_64.xclbin b/insts_64.bin" + project);
  CHECK(files_of({"b", "b/insts_64.bin"}) == "b/insts_64.bin b/final_64.xclbin" + project);
  // The other build's instructions are no substitute.
  std::filesystem::remove(path_of("b/insts_64.bin"));
  CHECK(files_of({"b", "b/final_64.xclbin"}) == "b/final_64.xclbin" + project);
}

TEST_CASE_FIXTURE(Builds, "a cache of builds is listed too") {
  write_build(*this, "cache/1f", "", {1, 1});
  write_build(*this, "cache/e0", "", {2, 2});
  CHECK(files_of({"cache"}) ==
        Containing{"2 builds; give one of these as well as the folder: cache/1f/final.xclbin, "});
  CHECK(files_of({"cache", "cache/e0/final.xclbin"}) == files_of({"cache/e0"}));
}

TEST_CASE_FIXTURE(Builds, "a folder serves a copy of its xclbin, and is refused with another") {
  write_build(*this, "a", "", {1, 1});
  write_build(*this, "b", "", {2, 2});
  write("copy.xclbin", read_file(path_of("a/final.xclbin")));
  CHECK(files_of({"a", "copy.xclbin"}) == Containing{"copy.xclbin a/insts.bin a/aie.mlir.prj/input"});
  CHECK(files_of({"a", "a/aie.mlir.prj"}) == files_of({"a"}));
  CHECK(files_of({"a", "b"}) == "b holds another build than a/final.xclbin; give the files of one build");
  CHECK(files_of({"copy.xclbin", "b/aie.mlir.prj"}) == Containing{"holds another build than copy.xclbin"});
}

TEST_CASE_FIXTURE(Builds, "one instruction stream in two forms is taken once, and two streams are asked about") {
  write_build(*this, "b");
  compiled::CompiledDesign run = one_core_design("npu1", {1});
  run.configurations.clear();
  write("b/insts.elf", control_elf_bytes(run));
  CHECK(files_of({"b"}) == Containing{"b/final.xclbin b/insts.bin b/aie"});
  run.sequences[0].instructions.pop_back();
  write("b/insts.elf", control_elf_bytes(run));
  CHECK(files_of({"b"}) == Containing{"holds 2 instruction streams"});
  CHECK(files_of({"b", "b/insts.elf"}) == Containing{"b/insts.elf b/final.xclbin b/aie"});
}

TEST_CASE_FIXTURE(Builds, "Vitis's Work folder gives its metadata, three CDO files and its programs") {
  DesignBuilder builder("vek280");
  builder.route(tile_at(6, 0), 0, tile_at(6, 3), 0);
  builder.set_program(tile_at(6, 3), {5, 6});
  write("Work/ps/cdo/aie_cdo_init.bin", cdo_bytes(builder.geometry(), builder.configuration().writes));
  for (const std::string stage : {"elfs", "enable", "debug", "reset"}) {
    write("Work/ps/cdo/aie_cdo_" + stage + ".bin", cdo_bytes(builder.geometry(), {}));
  }
  write("Work/ps/c_rts/aie_control_config.json", "{}");
  write("Work/aie/6_0/Release/6_0", core_elf_bytes(0, std::vector<std::uint32_t>{5, 6}, {}));
  CHECK(files_of({"Work"}) ==
        "Work/ps/cdo/aie_cdo_elfs.bin Work/ps/cdo/aie_cdo_enable.bin Work/ps/cdo/aie_cdo_init.bin "
        "Work/ps/c_rts/aie_control_config.json Work/aie/6_0/Release/6_0");

  // An xclbin that is named beside the folder does not push its CDO files out.
  write("a.xclbin", xclbin_bytes(compiled::CompiledDesign{.geometry = builder.geometry(),
                                                          .configurations = {builder.configuration()}}));
  CHECK(files_of({"a.xclbin", "Work"}) == Containing{"Work/ps/cdo/aie_cdo_init.bin"});
}

TEST_CASE_FIXTURE(Builds, "a folder without a binary gives its MLIR, or is refused") {
  write("b/notes.txt", "hello");
  CHECK(files_of({"b"}) == Containing{"b holds no design"});
  write("b/aie.mlir", one_core_mlir);
  CHECK(files_of({"b"}) == "b/aie.mlir");
}

}  // namespace
}  // namespace aieutil::testing
