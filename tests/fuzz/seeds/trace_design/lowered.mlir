module {
  aie.device(npu2) {
    %tile = aie.tile(0, 2) loc("a//b.mlir":1:1)
    %core = aie.core(%tile) {
      func.call @scale(%0) : (memref<4xi32>) -> ()
    }
    memref.global "private" constant @slots : memref<2xi32> = dense<[0x5450, 0]>
    aie.runtime_sequence() {
      func.call @not_a_kernel() : () -> ()
      aiex.npu.write32 {address = 213216 : ui32, column = 0 : i32, row = 2 : i32, value = 1 : ui32}
      // aiex.npu.write32 {address = 213220 : ui32, column = 0 : i32, row = 2 : i32, value = 1 : ui32}
      %address = arith.constant 213216 : i32
      %c-1 = arith.constant -2142559711 : i32
      aiex.npu.write32(%address, %c-1) {column = 0 : i32, row = 2 : i32} : i32, i32
      aiex.npu.write32 {address = 0x23FF00 : ui32, value = 33 : ui32}
      aiex.npu.maskwrite32 {address = 0x2340E0 : ui32, mask = 0x7F000000 : ui32, value = 0x1A7F7F7F : ui32}
      aiex.npu.write32 {address = 0x234018 : ui32, value = 23 : ui32}
      aiex.npu.write32 {address = 0x2140E0 : ui32, value = 109 : ui32}
      %table = memref.get_global @slots : memref<2xi32>
      aiex.npu.blockwrite(%table) {address = 0x1940E0 : ui32} : memref<2xi32>
    }
  }
}
