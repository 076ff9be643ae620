// One core scales a vector, written as mlir-aie leaves a design in build/*.prj/input_with_addresses.mlir.
// It has a mistake. `aieutil check scale.mlir` names it.
module {
  aie.device(npu1_1col) {
    func.func private @scale(memref<256xi16>, memref<256xi32>)
    %host = aie.tile(0, 0)
    %tile = aie.tile(0, 2)
    %in_buff_0 = aie.buffer(%tile) {address = 1024 : i32, sym_name = "in_buff_0"} : memref<256xi16>
    %out_buff_0 = aie.buffer(%tile) {address = 2048 : i32, sym_name = "out_buff_0"} : memref<256xi32>
    %in_empty = aie.lock(%tile, 0) {init = 1 : i32, sym_name = "in_empty"}
    %in_full = aie.lock(%tile, 1) {init = 0 : i32, sym_name = "in_full"}
    %out_empty = aie.lock(%tile, 2) {init = 1 : i32, sym_name = "out_empty"}
    %out_full = aie.lock(%tile, 3) {init = 0 : i32, sym_name = "out_full"}
    aie.flow(%host, DMA : 0, %tile, DMA : 0)
    aie.flow(%tile, DMA : 0, %host, DMA : 0)
    aie.shim_dma_allocation @in(%host, MM2S, 0)
    aie.shim_dma_allocation @out(%host, S2MM, 0)

    %core = aie.core(%tile) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %for_ever = arith.constant 9223372036854775807 : index
      scf.for %i = %c0 to %for_ever step %c1 {
        aie.use_lock(%in_full, AcquireGreaterEqual, 1)
        aie.use_lock(%out_empty, AcquireGreaterEqual, 1)
        func.call @scale(%in_buff_0, %out_buff_0) : (memref<256xi16>, memref<256xi32>) -> ()
        aie.use_lock(%in_empty, Release, 1)
        aie.use_lock(%out_full, Release, 1)
      }
      aie.end
    }

    %dma = aie.mem(%tile) {
      %0 = aie.dma_start(S2MM, 0, ^receive, ^next)
    ^receive:
      aie.use_lock(%in_empty, AcquireGreaterEqual, 1)
      aie.dma_bd(%in_buff_0 : memref<256xi16>, 0, 256) {bd_id = 0 : i32, next_bd_id = 0 : i32}
      aie.use_lock(%in_full, Release, 1)
      aie.next_bd ^receive
    ^next:
      %1 = aie.dma_start(MM2S, 0, ^send, ^end)
    ^send:
      aie.use_lock(%out_full, AcquireGreaterEqual, 1)
      aie.dma_bd(%out_buff_0 : memref<256xi32>, 0, 256) {bd_id = 1 : i32, next_bd_id = 1 : i32}
      aie.use_lock(%out_empty, Release, 1)
      aie.next_bd ^send
    ^end:
      aie.end
    }

    aie.runtime_sequence(%a: memref<4608xi16>, %b: memref<4608xi32>) {
      aiex.npu.dma_memcpy_nd(%a[0, 0, 0, 0][1, 1, 1, 2304][0, 0, 0, 1]) {id = 0 : i64, metadata = @in} : memref<4608xi16>
      aiex.npu.dma_memcpy_nd(%b[0, 0, 0, 0][1, 1, 1, 4608][0, 0, 0, 1]) {id = 1 : i64, metadata = @out} : memref<4608xi32>
      aiex.npu.dma_wait {symbol = @out}
    }
  }
}
