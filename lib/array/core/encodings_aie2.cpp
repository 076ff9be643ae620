// The instructions of AIE2, as far as they bear on scalar registers. The encodings and latencies follow the definitions
// in Xilinx/llvm-aie (llvm/lib/Target/AIE/aie2). instruction_set.hpp describes the lines.

#include "array/core/instruction_set.hpp"

namespace aieutil::scalar {

std::string_view aie2_encodings() {
  return R"(
bundle 2 7fff/1
bundle 4 3f/9 vec@6:26
bundle 4 f800003f/19 lda@6:21
bundle 4 f800003f/8000019 st@6:21
bundle 4 f800007f/10000019 alu@7:20
bundle 4 f800001f/18000019 mv@5:22
bundle 4 f80007ff/38000019 ldb@11:16
bundle 6 f8000000001f/5 ldb@27:16 mv@5:22
bundle 6 f8000000003f/80000000005 ldb@27:16 st@6:21
bundle 6 f8000000007f/100000000005 ldb@27:16 alu@7:20
bundle 6 1f/d lda@27:21 mv@5:22
bundle 6 3f/15 lng@6:42
bundle 6 3f/35 lda@27:21 st@6:21
bundle 6 7f/1d lda@27:21 alu@7:20
bundle 6 7f/3d st@27:21 alu@7:20
bundle 6 7ff/7d lda@27:21 ldb@11:16
bundle 8 7fc00000fff/3 st@43:21 mv@12:22
bundle 8 7fc0000000000fff/43 lng@12:42
bundle 8 ffc0000000000fff/843 alu@34:20 mv@12:22
bundle 8 7f/13 lda@43:21 ldb@27:16 alu@7:20
bundle 8 7f/53 ldb@27:16 st@43:21 alu@7:20
bundle 8 f80007ff0000003f/23 ldb@43:16 vec@6:26
bundle 8 7ff0000003f/400000023 lda@43:21 vec@6:26
bundle 8 ffc000030000003f/100000023 alu@34:20 vec@6:26
bundle 8 7ff0000003f/200000023 st@43:21 vec@6:26
bundle 8 f800001f0000003f/600000023 mv@37:22 vec@6:26
bundle 8 3f/33 lda@43:21 ldb@27:16 st@6:21
bundle 10 7ff0000003f/10000000b ldb@43:16 st@59:21 vec@6:26
bundle 10 1f0000003f/20000000b lda@59:21 mv@37:22 vec@6:26
bundle 10 1f0000003f/40000000b st@59:21 mv@37:22 vec@6:26
bundle 10 f8000000001f0000003f/60000000b ldb@59:16 mv@37:22 vec@6:26
bundle 10 3f0000003f/90000000b lda@59:21 st@38:21 vec@6:26
bundle 10 7ff0000003f/1d0000000b lda@59:21 ldb@43:16 vec@6:26
bundle 10 f800000000010000003f/1b lng@33:42 vec@6:26
bundle 10 f800000000010000003f/10000001b alu@55:20 mv@33:22 vec@6:26
bundle 10 7c000030000003f/2b lda@59:21 alu@34:20 vec@6:26
bundle 10 7c000030000003f/10000002b st@59:21 alu@34:20 vec@6:26
bundle 10 f80007c000030000003f/20000002b ldb@59:16 alu@34:20 vec@6:26
bundle 10 f80007c0000000000fff/3b ldb@59:16 lng@12:42
bundle 10 7c0000000000fff/bb lda@59:21 lng@12:42
bundle 10 7c0000000000fff/13b st@59:21 lng@12:42
bundle 10 3c00000fff/2bb lda@59:21 st@38:21 mv@12:22
bundle 10 7fc00000fff/6bb ldb@43:16 st@59:21 mv@12:22
bundle 10 f80007c0000000000fff/83b ldb@59:16 alu@34:20 mv@12:22
bundle 10 7c0000000000fff/8bb lda@59:21 alu@34:20 mv@12:22
bundle 10 7c0000000000fff/93b st@59:21 alu@34:20 mv@12:22
bundle 10 7fc00000fff/ebb lda@59:21 ldb@43:16 mv@12:22
bundle 10 3ff800007f/7b lda@59:21 st@38:21 alu@7:20
bundle 12 10000003f/7 lda@75:21 lng@33:42 vec@6:26
bundle 12 10000003f/100000007 lda@75:21 alu@55:20 mv@33:22 vec@6:26
bundle 12 10000003f/17 st@75:21 lng@33:42 vec@6:26
bundle 12 10000003f/100000017 st@75:21 alu@55:20 mv@33:22 vec@6:26
bundle 12 30000003f/27 lda@75:21 st@54:21 alu@34:20 vec@6:26
bundle 12 7c000030000003f/100000027 ldb@59:16 st@75:21 alu@34:20 vec@6:26
bundle 12 1f0000003f/200000027 lda@75:21 ldb@59:16 mv@37:22 vec@6:26
bundle 12 1f0000003f/600000027 ldb@59:16 st@75:21 mv@37:22 vec@6:26
bundle 12 80000000001f0000003f/a00000027 ldb@80:16 lng@37:42 vec@6:26
bundle 12 3f0000003f/e00000027 lda@75:21 ldb@59:16 st@38:21 vec@6:26
bundle 12 80000000001f0000003f/1a00000027 ldb@80:16 alu@59:20 mv@37:22 vec@6:26
bundle 12 7c000030000003f/300000027 lda@75:21 ldb@59:16 alu@34:20 vec@6:26
bundle 12 7c0000000000fff/37 ldb@59:16 st@75:21 lng@12:42
bundle 12 fff/77 lda@75:21 st@54:21 lng@12:42
bundle 12 7c0000000000fff/b7 lda@75:21 ldb@59:16 lng@12:42
bundle 12 3c00000fff/f7 lda@75:21 ldb@59:16 st@38:21 mv@12:22
bundle 12 7c0000000001fff/137 lda@75:21 ldb@59:16 st@13:21 alu@34:20
bundle 12 7c0000000000fff/837 ldb@59:16 st@75:21 alu@34:20 mv@12:22
bundle 12 fff/877 lda@75:21 st@54:21 alu@34:20 mv@12:22
bundle 12 7c0000000000fff/8b7 lda@75:21 ldb@59:16 alu@34:20 mv@12:22
bundle 14 10000003f/f lda@91:21 ldb@75:16 lng@33:42 vec@6:26
bundle 14 10000003f/10000000f lda@91:21 ldb@75:16 alu@55:20 mv@33:22 vec@6:26
bundle 14 10000003f/1f ldb@75:16 st@91:21 lng@33:42 vec@6:26
bundle 14 10000003f/10000001f ldb@75:16 st@91:21 alu@55:20 mv@33:22 vec@6:26
bundle 14 6000000000003f/2f lda@91:21 ldb@75:16 st@32:21 alu@55:20 vec@6:26
bundle 14 3fffc000000000003f/4000000000002f lda@91:21 st@70:21 mv@32:22 vec@6:26
bundle 14 1000007ff/7f lda@91:21 ldb@75:16 st@11:21 lng@33:42
bundle 14 1000007ff/10000007f lda@91:21 ldb@75:16 st@11:21 alu@55:20 mv@33:22
bundle 16 8000001/0 lda@91:21 ldb@112:16 st@70:21 lng@28:42 vec@1:26
bundle 16 8000001/8000000 lda@91:21 ldb@112:16 st@70:21 alu@50:20 mv@28:22 vec@1:26
kept r16 r17 r18 r19 r20 r21 r22 r23 p6 p7 sp
class R r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15 r16 r17 r18 r19 r20 r21 r22 r23 r24 r25 r26 r27 r28 r29
class R r30 r31
class P p0 p1 p2 p3 p4 p5 p6 p7
class M m0 m1 m2 m3 m4 m5 m6 m7
class DJ dj0 dj1 dj2 dj3 dj4 dj5 dj6 dj7
class DC dc0 dc1 dc2 dc3 dc4 dc5 dc6 dc7
class DC3 dc0+dc4 dc1+dc5 dc2+dc6 dc3+dc7
class ALU_TO r0 lc r1 - r2 - r3 - r4 - r5 - r6 - r7 - r8 - r9 - r10 - r11 - r12 - r13 - r14 - r15 - r16 - r17 - r18 -
class ALU_TO r19 - r20 - r21 - r22 - r23 - r24 - r25 - r26 - r27 - r28 - r29 - r30 - r31
class HIGH r16 r17 r18 r19 r20 r21 r22 r23
class PAIR r16+r17 r18+r19 r20+r21 r22+r23 r24+r25 r26+r27 r28+r29 r30+r31
class MOVE_TO r0 ? m0 p0 r1 carry m1 ls r2 ? m2 ? r3 ? m3 - r4 ? m4 p1 r5 ? m5 ? r6 ? m6 - r7 ? m7 - r8 ? dn0 p2 r9 ?
class MOVE_TO dn1 lr r10 ? dn2 ? r11 ? dn3 - r12 ? dn4 p3 r13 ? dn5 ? r14 ? dn6 - r15 ? dn7 - r16 ? dj0 p4 r17 ? dj1
class MOVE_TO le r18 ? dj2 ? r19 ? dj3 - r20 ? dj4 p5 r21 - dj5 lc r22 ? dj6 - r23 - dj7 - r24 - dc0 p6 r25 - dc1 sp
class MOVE_TO r26 - dc2 ? r27 - dc3 - r28 - dc4 p7 r29 - dc5 - r30 - dc6 - r31 - dc7
class MEMORY r0 - m0 - r1 lr m1 - r2 - m2 - r3 p0 m3 - r4 - m4 - r5 - m5 - r6 - m6 - r7 p1 m7 - r8 - dn0 - r9 - dn1 -
class MEMORY r10 - dn2 - r11 p2 dn3 - r12 - dn4 - r13 - dn5 - r14 - dn6 - r15 p3 dn7 - r16 - dj0 - r17 - dj1 - r18 -
class MEMORY dj2 - r19 p4 dj3 - r20 - dj4 - r21 - dj5 - r22 - dj6 - r23 p5 dj7 - r24 - dc0 - r25 - dc1 - r26 - dc2 -
class MEMORY r27 p6 dc3 - r28 - dc4 - r29 - dc5 - r30 - dc6 - r31 p7 dc7
class LDA_TO r0 - m0 - r1 - m1 - r2 - m2 - r3 p0 m3 - r4 - m4 - r5 lc m5 - r6 - m6 - r7 p1 m7 - r8 - dn0 - r9 - dn1 -
class LDA_TO r10 - dn2 - r11 p2 dn3 - r12 - dn4 - r13 - dn5 - r14 - dn6 - r15 p3 dn7 - r16 - dj0 - r17 - dj1 - r18 -
class LDA_TO dj2 - r19 p4 dj3 - r20 - dj4 - r21 - dj5 - r22 - dj6 - r23 p5 dj7 - r24 - dc0 - r25 - dc1 - r26 - dc2 -
class LDA_TO r27 p6 dc3 - r28 - dc4 - r29 - dc5 - r30 - dc6 - r31 p7 dc7
slot lda
nop 1fffff/0 other
st.s8.3d 27f07/400 store a=R@3:5 p=P@18:3 i=? 1=DC3@15:2 bytes=1 late=1
st.s8.index 7f07/4400 store a=R@3:5 p=P@18:3 o=DJ@15:3 bytes=1 late=1
st.s16.3d 27f07/c00 store a=R@3:5 p=P@18:3 i=? 1=DC3@15:2 bytes=2 late=1
st.s16.index 7f07/4c00 store a=R@3:5 p=P@18:3 o=DJ@15:3 bytes=2 late=1
st.s8.step.imm 3f07/1400 store a=R@3:5 p=P@18:3 i=s@14:4 bytes=1 late=1
st.s16.step.imm 3f07/1c00 store a=R@3:5 p=P@18:3 i=s@14:4 bytes=2 late=1
st.s8.step.m 7f07/2400 store a=R@3:5 p=P@18:3 i=M@15:3 bytes=1 late=1
st.s8.2d 7f07/6400 store a=R@3:5 p=P@18:3 i=? 1=DC@15:3 bytes=1 late=1
st.s16.step.m 7f07/2c00 store a=R@3:5 p=P@18:3 i=M@15:3 bytes=2 late=1
st.s16.2d 7f07/6c00 store a=R@3:5 p=P@18:3 i=? 1=DC@15:3 bytes=2 late=1
st.s8.offset 7f07/3400 store a=R@3:5 p=P@18:3 o=s@15:3 bytes=1 late=1
st.s16.offset 7f07/3c00 store a=R@3:5 p=P@18:3 o=s@15:3 bytes=2 late=1
mov.ss 1fff07/600 stream_read 7=R@3:5
mov.ss.nb 1fff07/100600 stream_read 7=R@3:5
lda.tm 3ff07/e00 bus_read 7=R@3:5
padda.3d 270cf/c6 other p=P@18:3 i=? 1=DC3@15:2
padda.step.m 70cf/20c6 other p=P@18:3 i=M@15:3
padda.2d 70cf/60c6 other p=P@18:3 i=? 1=DC@15:3
padda.sp.step.imm cf/ca other p=sp i=s@8:13*32
padda.step.imm cf/ce other p=P@18:3 i=s@8:10*4
lda.s8.3d 27f07/7 load_signed d=R@3:5 p=P@18:3 i=? 1=DC3@15:2 bytes=1 latency=7
lda.s8.index 7f07/4007 load_signed d=R@3:5 p=P@18:3 o=DJ@15:3 bytes=1 latency=7
lda.u8.3d 27f07/407 load d=R@3:5 p=P@18:3 i=? 1=DC3@15:2 bytes=1 latency=7
lda.u8.index 7f07/4407 load d=R@3:5 p=P@18:3 o=DJ@15:3 bytes=1 latency=7
lda.s16.3d 27f07/807 load_signed d=R@3:5 p=P@18:3 i=? 1=DC3@15:2 bytes=2 latency=7
lda.s16.index 7f07/4807 load_signed d=R@3:5 p=P@18:3 o=DJ@15:3 bytes=2 latency=7
lda.u16.3d 27f07/c07 load d=R@3:5 p=P@18:3 i=? 1=DC3@15:2 bytes=2 latency=7
lda.u16.index 7f07/4c07 load d=R@3:5 p=P@18:3 o=DJ@15:3 bytes=2 latency=7
lda.s8.step.imm 3f07/1007 load_signed d=R@3:5 p=P@18:3 i=s@14:4 bytes=1 latency=7
lda.u8.step.imm 3f07/1407 load d=R@3:5 p=P@18:3 i=s@14:4 bytes=1 latency=7
lda.s16.step.imm 3f07/1807 load_signed d=R@3:5 p=P@18:3 i=s@14:4 bytes=2 latency=7
lda.u16.step.imm 3f07/1c07 load d=R@3:5 p=P@18:3 i=s@14:4 bytes=2 latency=7
lda.s8.step.m 7f07/2007 load_signed d=R@3:5 p=P@18:3 i=M@15:3 bytes=1 latency=7
lda.s8.2d 7f07/6007 load_signed d=R@3:5 p=P@18:3 i=? 1=DC@15:3 bytes=1 latency=7
lda.u8.step.m 7f07/2407 load d=R@3:5 p=P@18:3 i=M@15:3 bytes=1 latency=7
lda.u8.2d 7f07/6407 load d=R@3:5 p=P@18:3 i=? 1=DC@15:3 bytes=1 latency=7
lda.s16.step.m 7f07/2807 load_signed d=R@3:5 p=P@18:3 i=M@15:3 bytes=2 latency=7
lda.s16.2d 7f07/6807 load_signed d=R@3:5 p=P@18:3 i=? 1=DC@15:3 bytes=2 latency=7
lda.u16.step.m 7f07/2c07 load d=R@3:5 p=P@18:3 i=M@15:3 bytes=2 latency=7
lda.u16.2d 7f07/6c07 load d=R@3:5 p=P@18:3 i=? 1=DC@15:3 bytes=2 latency=7
lda.s8.offset 7f07/3007 load_signed d=R@3:5 p=P@18:3 o=s@15:3 bytes=1 latency=7
lda.u8.offset 7f07/3407 load d=R@3:5 p=P@18:3 o=s@15:3 bytes=1 latency=7
lda.s16.offset 7f07/3807 load_signed d=R@3:5 p=P@18:3 o=s@15:3 bytes=2 latency=7
lda.u16.offset 7f07/3c07 load d=R@3:5 p=P@18:3 o=s@15:3 bytes=2 latency=7
mova.imm 301/1 move d=LDA_TO@1:7 a=s@10:11
lda.3d 27f01/201 load d=MEMORY@1:7 p=P@18:3 i=? 1=DC3@15:2 bytes=4 latency=7
lda.step.m 7f01/2201 load d=MEMORY@1:7 p=P@18:3 i=M@15:3 bytes=4 latency=7
lda.index 7f01/4201 load d=MEMORY@1:7 p=P@18:3 o=DJ@15:3 bytes=4 latency=7
lda.2d 7f01/6201 load d=MEMORY@1:7 p=P@18:3 i=? 1=DC@15:3 bytes=4 latency=7
lda.offset f01/a01 load d=MEMORY@1:7 p=P@18:3 o=s@12:6*4 bytes=4 latency=7
lda.step.imm 701/601 load d=MEMORY@1:7 p=P@18:3 i=s@11:7*4 bytes=4 latency=7
lda.stack 101/101 load d=MEMORY@1:7 p=sp o=s@9:12*4 bytes=4 latency=7
vlda.3d 27007/4 other p=P@18:3 i=? 1=DC3@15:2
vlda.fixed 7007/4004 other
vlda.step.imm 3007/1004 other p=P@18:3 i=s@14:4*32
vlda.step.m 7007/2004 other p=P@18:3 i=M@15:3
vlda.2d 7007/6004 other p=P@18:3 i=? 1=DC@15:3
vlda.fixed 7007/3004 other
vmov.scd 1fff07/7004 cascade_read
vlda.3d 27107/100 other p=P@18:3 i=? 1=DC3@15:2
vlda.fixed 7107/4100 other
vlda.step.imm 3107/1100 other p=P@18:3 i=s@14:4*32
vlda.step.m 7107/2100 other p=P@18:3 i=M@15:3
vlda.2d 7107/6100 other p=P@18:3 i=? 1=DC@15:3
vlda.fixed 7107/3100 other
vlda.3d 27f07/200 other p=P@18:3 i=? 1=DC3@15:2
vlda.fixed 7f07/4200 other
vlda.step.imm 3f07/1200 other p=P@18:3 i=s@14:4*32
vlda.step.m 7f07/2200 other p=P@18:3 i=M@15:3
vlda.2d 7f07/6200 other p=P@18:3 i=? 1=DC@15:3
vlda.fixed 7f07/3200 other
vmov.scd 1fff03/2 cascade_read
vlda.3d 27f03/202 other p=P@18:3 i=? 1=DC3@15:2
vlda.step.m 7f03/2202 other p=P@18:3 i=M@15:3
vlda.fixed 7f03/4202 other
vlda.2d 7f03/6202 other p=P@18:3 i=? 1=DC@15:3
vlda.fixed f03/a02 other
vlda.step.imm 703/602 other p=P@18:3 i=s@11:7*32
vlda.fixed 103/102 3ff07/20007 other
vlda.3d 27f3f/203 27f07/207 other p=P@18:3 i=? 1=DC3@15:2
vlda.step.m 7f3f/2203 7f07/2207 other p=P@18:3 i=M@15:3
vlda.fixed 7f3f/4203 7f07/4207 other
vlda.2d 7f3f/6203 7f07/6207 other p=P@18:3 i=? 1=DC@15:3
vlda.fixed f3f/a03 f07/a07 other
vlda.step.imm 73f/603 other p=P@18:3 i=s@11:7*16
vlda.step.imm 707/607 other p=P@18:3 i=s@11:7*32
vlda.fixed 13f/103 107/107 other
slot ldb
nop ffff/0 other
paddb.sp.step.imm 63/60 other p=sp i=s@2:3+7:9*32
paddb.2d 3e3/261 other p=P@13:3 i=? 1=DC@10:3
paddb.step.m 3e3/161 other p=P@13:3 i=M@10:3
paddb.3d 13e3/361 other p=P@13:3 i=? 1=DC3@10:2
paddb.step.imm 63/62 other p=P@13:3 i=s@2:3+7:6*4
vldb.packed 9ff/100 be3/b00 fe3/d00 other ~=P@13:3
vldb.fixed 381/80 other
vldb.step.m 381/180 other p=P@13:3 i=M@10:3
vldb.2d 381/280 other p=P@13:3 i=? 1=DC@10:3
vldb.3d 1381/380 other p=P@13:3 i=? 1=DC3@10:2
vldb.packed f83/900 other ~=P@13:3
vldb.3d 1383/1 other p=P@13:3 i=? 1=DC3@10:2
vldb.fixed 383/201 other
vldb.step.imm 183/81 other p=P@13:3 i=s@9:4*32
vldb.step.m 381/101 other p=P@13:3 i=M@10:3
vldb.2d 383/301 other p=P@13:3 i=? 1=DC@10:3
vldb.fixed 381/181 303/3 other
vldb.2d 383/203 other p=P@13:3 i=? 1=DC@10:3
vldb.fixed 383/283 other
vldb.3d 1383/303 other p=P@13:3 i=? 1=DC3@10:2
vector 781/200 other
slot st
nop 1fffff/0 other
mov.ms.nb 1fff01/187800 stream_write
mov.ms 180707/400 1c0707/80400 stream_write
mov.ms.nb 180707/100400 1c0707/180400 stream_write
mov.ms 1b8f07/404 1f8f07/80404 stream_write
mov.ms.nb 1b8f07/100404 1f8f07/180404 stream_write
st.tm 3ff01/27800 bus_write a=MEMORY@1:7 p=P@18:3
st.3d 27f01/200 store a=MEMORY@1:7 p=P@18:3 i=? 1=DC3@15:2 bytes=4
st.step.m 7f01/2200 store a=MEMORY@1:7 p=P@18:3 i=M@15:3 bytes=4
st.index 7f01/4200 store a=MEMORY@1:7 p=P@18:3 o=DJ@15:3 bytes=4
st.2d 7f01/6200 store a=MEMORY@1:7 p=P@18:3 i=? 1=DC@15:3 bytes=4
st.offset f01/a00 store a=MEMORY@1:7 p=P@18:3 o=s@12:6*4 bytes=4
st.step.imm 701/600 store a=MEMORY@1:7 p=P@18:3 i=s@11:7*4 bytes=4
st.stack 101/100 store a=MEMORY@1:7 p=sp o=s@9:12*4 bytes=4
padds.3d 270cf/c5 other p=P@18:3 i=? 1=DC3@15:2
padds.step.m 70cf/20c5 other p=P@18:3 i=M@15:3
padds.2d 70cf/60c5 other p=P@18:3 i=? 1=DC@15:3
padds.step.imm cf/cd other p=P@18:3 i=s@8:10*4
vmov.mcd 1fff03/1f002 cascade_write
vst.3d 2700f/2 store p=P@18:3 i=? 1=DC3@15:2 bytes=32
vst.index 700f/4002 store p=P@18:3 o=DJ@15:3 bytes=32
vst.step.imm 300f/1002 store p=P@18:3 i=s@14:4*32 bytes=32
vst.step.m 700f/2002 store p=P@18:3 i=M@15:3 bytes=32
vst.2d 700f/6002 store p=P@18:3 i=? 1=DC@15:3 bytes=32
vst.offset 700f/3002 store p=P@18:3 o=s@15:3*32 bytes=32
vst.3d 2730f/a store p=P@18:3 i=? 1=DC3@15:2 bytes=32
vst.index 730f/400a store p=P@18:3 o=DJ@15:3 bytes=32
vst.step.imm 330f/100a store p=P@18:3 i=s@14:4*32 bytes=32
vst.step.m 730f/200a store p=P@18:3 i=M@15:3 bytes=32
vst.2d 730f/600a store p=P@18:3 i=? 1=DC@15:3 bytes=32
vst.offset 730f/300a store p=P@18:3 o=s@15:3*32 bytes=32
vst.3d 27007/6 store p=P@18:3 i=? 1=DC3@15:2 bytes=32
vst.index 7007/4006 store p=P@18:3 o=DJ@15:3 bytes=32
vst.step.imm 3007/1006 store p=P@18:3 i=s@14:4*32 bytes=32
vst.step.m 7007/2006 store p=P@18:3 i=M@15:3 bytes=32
vst.2d 7007/6006 store p=P@18:3 i=? 1=DC@15:3 bytes=32
vst.offset 7007/3006 store p=P@18:3 o=s@15:3*32 bytes=32
vst.3d 27f3f/22a store p=P@18:3 i=? 1=DC3@15:2 bytes=16
vst.step.m 7f3f/222a store p=P@18:3 i=M@15:3 bytes=16
vst.index 7f3f/422a store p=P@18:3 o=DJ@15:3 bytes=16
vst.2d 7f3f/622a store p=P@18:3 i=? 1=DC@15:3 bytes=16
vst.offset f3f/a2a store p=P@18:3 o=s@12:6*16 bytes=16
vst.step.imm 73f/62a store p=P@18:3 i=s@11:7*16 bytes=16
vst.stack 13f/12a store p=sp o=n@9:12*16 bytes=16
vst.3d 27f03/201 store p=P@18:3 i=? 1=DC3@15:2 bytes=32
vst.step.m 7f03/2201 store p=P@18:3 i=M@15:3 bytes=32
vst.index 7f03/4201 store p=P@18:3 o=DJ@15:3 bytes=32
vst.2d 7f03/6201 store p=P@18:3 i=? 1=DC@15:3 bytes=32
vst.offset f03/a01 store p=P@18:3 o=s@12:6*32 bytes=32
vst.step.imm 703/601 store p=P@18:3 i=s@11:7*32 bytes=32
vst.stack 103/101 store p=sp o=n@9:12*32 bytes=32
vst.128.3d 27f07/203 store p=P@18:3 i=? 1=DC3@15:2 bytes=16
vst.128.step.m 7f07/2203 store p=P@18:3 i=M@15:3 bytes=16
vst.128.index 7f07/4203 store p=P@18:3 o=DJ@15:3 bytes=16
vst.128.2d 7f07/6203 store p=P@18:3 i=? 1=DC@15:3 bytes=16
vst.128.offset f07/a03 store p=P@18:3 o=? bytes=16
vst.128.step.imm 707/603 store p=P@18:3 i=? bytes=16
vst.128.stack 107/103 store p=sp o=? bytes=16
vst.3d 27f07/207 store p=P@18:3 i=? 1=DC3@15:2 bytes=32
vst.step.m 7f07/2207 store p=P@18:3 i=M@15:3 bytes=32
vst.index 7f07/4207 store p=P@18:3 o=DJ@15:3 bytes=32
vst.2d 7f07/6207 store p=P@18:3 i=? 1=DC@15:3 bytes=32
vst.offset f07/a07 store p=P@18:3 o=s@12:6*32 bytes=32
vst.3d 27f07/407 store p=P@18:3 i=? 1=DC3@15:2 bytes=32
vst.index 7f07/4407 store p=P@18:3 o=DJ@15:3 bytes=32
vst.step.imm 3f07/1407 store p=P@18:3 i=s@14:4*32 bytes=32
vst.step.m 7f07/2407 store p=P@18:3 i=M@15:3 bytes=32
vst.2d 7f07/6407 store p=P@18:3 i=? 1=DC@15:3 bytes=32
vst.offset 7f07/3407 store p=P@18:3 o=s@15:3*32 bytes=32
vst.step.imm 707/607 store p=P@18:3 i=s@11:7*32 bytes=32
vst.stack 107/107 store p=sp o=n@9:12*32 bytes=32
vector f00f/7002 1f00f/f002 f30f/f00a f007/7006 other
mov.ms 1bff01/7800 1fff01/87800 stream_write
mov.ms.nb 1bff01/107800 stream_write
vector f303/1 ff07/7 other
slot alu
nop fffff/0 other
j.reg ffc7f/8 jump t=P@7:3
done fffff/10 done
jnzd 7f/18 jump_decrement d=R@10:5 a=R@15:5 t=P@7:3 1=carry
event 3ffff/20 event a=u@18:2
jl.reg ffc7f/28 call d=lr t=P@7:3 latency=4
ret fffff/30 return t=lr
clb 3ff/38 other 1=R@10:5
extend.s8 3ff/b8 extend_signed d=R@10:5 a=R@15:5 bytes=1
extend.u8 3ff/138 extend_unsigned d=R@10:5 a=R@15:5 bytes=1
eqz 3ff/1b8 is_zero d=R@10:5 a=R@15:5
abs 3ff/238 abs d=R@10:5 a=R@15:5 1=carry
movx.control 7ff/40 other
clz 3ff/78 clz d=R@10:5 a=R@15:5
extend.s16 3ff/f8 extend_signed d=R@10:5 a=R@15:5 bytes=2
extend.u16 3ff/178 extend_unsigned d=R@10:5 a=R@15:5 bytes=2
nez 3ff/1f8 not_zero d=R@10:5 a=R@15:5
add 1f/1 add d=R@10:5 a=R@15:5 b=R@5:5
and 1f/9 and d=R@10:5 a=R@15:5 b=R@5:5
ne 1f/11 ne d=R@10:5 a=R@15:5 b=R@5:5
ltu 1f/19 ltu d=R@10:5 a=R@15:5 b=R@5:5
movx.imm 7/2 move d=ALU_TO@9:6 a=s@3:6+15:5
sub 1f/3 sub d=R@10:5 a=R@15:5 b=R@5:5
or 1f/b or d=R@10:5 a=R@15:5 b=R@5:5
ge 1f/13 ge d=R@10:5 a=R@15:5 b=R@5:5
lshl 1f/1b shift_logical d=R@10:5 a=R@15:5 b=R@5:5
rel.imm 3c1f/4 release a=u@14:6 b=R@5:5
acq.imm 3c1f/404 acquire a=u@14:6 b=R@5:5
rel.cond.imm 3c1f/804 release a=u@14:6 b=R@5:5 c=r26
acq.cond.imm 3c1f/c04 acquire a=u@14:6 b=R@5:5 c=r26
rel.reg 3c1f/2004 release a=R@15:5 b=R@5:5
acq.reg 3c1f/2404 acquire a=R@15:5 b=R@5:5
rel.cond.reg 3c1f/2804 release a=R@15:5 b=R@5:5 c=r26
acq.cond.reg 3c1f/2c04 acquire a=R@15:5 b=R@5:5 c=r26
sel.eqz 1f/c select_zero d=R@10:5 a=R@15:5 b=R@5:5 c=r27
divs 1f/14 divide_step d=R@10:5 a=R@15:5 b=R@5:5 c=r31
sel.nez 1f/1c select_nonzero d=R@10:5 a=R@15:5 b=R@5:5 c=r27
adc 1f/5 add_carry d=R@10:5 a=R@15:5 b=R@5:5
xor 1f/d xor d=R@10:5 a=R@15:5 b=R@5:5
lt 1f/15 lt d=R@10:5 a=R@15:5 b=R@5:5
ashl 1f/1d shift_signed d=R@10:5 a=R@15:5 b=R@5:5
add.imm 7/6 add d=R@10:5 a=R@15:5 b=s@3:7
sbc 1f/7 sub_carry d=R@10:5 a=R@15:5 b=R@5:5
eq 1f/f eq d=R@10:5 a=R@15:5 b=R@5:5
geu 1f/17 geu d=R@10:5 a=R@15:5 b=R@5:5
mul 1f/1f mul d=R@10:5 a=R@15:5 b=R@5:5 latency=2
slot mv
nop 3fffff/38 other
mov.imm 37/34 move d=MOVE_TO@15:7 a=s@3:1+6:9
mov.cntr 3c7fff/132 other 1=PAIR@15:3
mov.d1 180ff/72 move d=R@17:5 a=MOVE_TO@8:7 latency=2
mov.d3 180ff/8072 move d=R@17:5 a=MOVE_TO@8:7 latency=4
mov.d5 180ff/10072 move d=R@17:5 a=MOVE_TO@8:7 latency=6
mov ff/b2 move d=MOVE_TO@15:7 a=MOVE_TO@8:7
mov.d2 180ff/f2 move d=R@17:5 a=MOVE_TO@8:7 latency=3
mov.d4 180ff/80f2 move d=R@17:5 a=MOVE_TO@8:7 latency=5
mov.d6 180ff/100f2 move d=R@17:5 a=MOVE_TO@8:7 latency=7
add.nc.imm 33/33 add_plain d=MOVE_TO@15:7 a=R@10:5 b=s@2:2+6:4
vcompare 7bc3/1800 7003/2000 7803/3000 7fc3/3800 3c7fc3/3c00 6803/4000 3c6803/6000 7fc3/6c00 other 2=PAIR@15:3
vextract 403f/35 603f/4035 other 2=MOVE_TO@15:7
vextract 603f/6035 other 2=PAIR@19:3
vector 3f402/0 7802/1000 803f/31 3f/39 83ff/3d 81ff/13d 803f/803d other
vcompare 7bc3/1801 7fc3/3801 3c7fc3/3c01 7fc3/6c01 7003/2001 7803/3001 6803/4001 6c03/4801 other 2=HIGH@15:3
vcompare 3c6803/6001 3c6c03/6801 other 2=HIGH@15:3
vector 387ff/8036 803f/36 3f/3a 1f83f/3e 183f/83e other
vcompare 7fc3/6c02 7003/2002 other 2=HIGH@15:3
vector 21c3f/103e other
vcompare 7803/3002 6803/4002 3c6803/6002 other 2=HIGH@15:3
vector 2183f/183e other
vcompare 7bc3/1802 7fc3/3802 3c7fc3/3c02 other 2=HIGH@15:3
vector 3f403/2 7803/1002 3ec03/4c02 303/303 18003/3 38003/10003 8003/8003 other
slot lng
nop 3ffffffffff/0 other
movxm.imm 7/1 move d=MOVE_TO@15:7 a=s@3:12+22:20
j.imm 3e00001ffff/2 jump t=u@17:20
jl.imm 3e00001ffff/4 call d=lr t=u@17:20 latency=4
jz 1ffff/6 jump_zero a=R@37:5 t=u@17:20
jnz 1ffff/10006 jump_nonzero a=R@37:5 t=u@17:20
slot vec
nop 3ffffff/1e0 other
vector 0/0 other
)";
}

}  // namespace aieutil::scalar
