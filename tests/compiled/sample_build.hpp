#pragma once

#include <string>

#include "base/json.hpp"
#include "formats/design/design_file.hpp"
#include "render/reports/design.hpp"
#include "support/compiled_writer.hpp"
#include "support/design_builder.hpp"
#include "support/files.hpp"

namespace aieutil::testing {

/// What `one_core_design` would be lowered from.
constexpr std::string_view one_core_mlir = R"(aie.device(npu1_1col) {
  %shim = aie.tile(0, 0)  %mem = aie.tile(0, 1)  %core = aie.tile(0, 2)
  %a = aie.buffer(%mem) {address = 0 : i32, sym_name = "raw_cons_buff_0"} : memref<64xi32>
  %b = aie.buffer(%mem) {address = 256 : i32, sym_name = "raw_cons_buff_1"} : memref<64xi32>
  %c = aie.buffer(%core) {address = 1024 : i32, sym_name = "in_cons_buff_0"} : memref<8x16xbf16>
  %d = aie.buffer(%core) {address = 1280 : i32, sym_name = "in_cons_buff_1"} : memref<8x16xbf16>
  %e = aie.buffer(%core) {address = 2048 : i32, sym_name = "out_buff_0"} : memref<128xi8>
  %f = aie.buffer(%core) {address = 2176 : i32, sym_name = "out_buff_1"} : memref<128xi8>
  %scratch = aie.buffer(%core) {address = 4096 : i32} : memref<1000xi8>
  %free = aie.lock(%core, 0) {init = 2 : i32, sym_name = "in_cons_prod_lock"}
  %full = aie.lock(%core, 1) {init = 0 : i32}
  aie.flow(%mem, DMA : 0, %core, DMA : 0)
  aie.mem(%core) { aie.dma_bd(%c : memref<8x16xbf16>, 0, 128) {bd_id = 0 : i32} }
  aie.core(%core) { func.call @scale() : () -> () }
})";

/// Writes `final<ending>.xclbin`, `insts<ending>.bin` and the compiler's working folder into `folder`.
inline void write_build(const ScratchFolder& scratch, const std::string& folder, const std::string& ending = "",
                        const std::vector<std::uint32_t>& program = {1, 2, 3, 4}) {
  const compiled::CompiledDesign design = one_core_design("npu1", program);
  const std::string project = folder + "/aie" + ending + ".mlir.prj/";
  scratch.write(folder + "/final" + ending + ".xclbin", xclbin_bytes(design));
  scratch.write(folder + "/insts" + ending + ".bin", instruction_bytes(design.geometry, design.sequences[0]));
  scratch.write(project + "design.pdi", pdi_bytes(design.geometry, design.configurations[0].writes));
  scratch.write(project + "input_with_addresses.mlir", one_core_mlir);
  scratch.write(project + "core_0_2.elf", core_elf_bytes(2, program, {{"core_0_2", 0, 8}, {"scale", 8, 8}}));
}

/// The design report, as its JSON reads.
inline Json described(const Design& design) {
  const overview::DesignReport report = overview::describe(design);
  return Json::parse(dump_json(report_json(report)));
}

}  // namespace aieutil::testing
