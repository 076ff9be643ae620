// The instructions of AIE2P, as far as they bear on scalar registers. The encodings and latencies follow the
// definitions in Xilinx/llvm-aie (llvm/lib/Target/AIE/aie2p). instruction_set.hpp describes the lines.

#include "array/core/instruction_set.hpp"

namespace aieutil::scalar {

std::string_view aie2p_encodings() {
  return R"(
bundle 2 f/0
bundle 4 3f/8 vec@6:26
bundle 4 f800001f/18000018 mv@5:22
bundle 4 f800007f/18 lda@7:20
bundle 4 f800007f/8000018 st@7:20
bundle 4 f800007f/10000018 alu@7:20
bundle 4 f80003ff/38000018 ldb@10:17
bundle 6 3f/4 lng@6:42
bundle 6 3f/14 lda@28:20 mv@6:22
bundle 6 3f/24 alu@28:20 mv@6:22
bundle 6 ff/c lda@28:20 st@8:20
bundle 6 ff/2c lda@28:20 alu@8:20
bundle 6 ff/5c st@28:20 alu@8:20
bundle 6 7ff/3c lda@28:20 ldb@11:17
bundle 6 7000003f/34 ldb@31:17 mv@6:22
bundle 6 700000ff/1c ldb@31:17 alu@8:20
bundle 6 700000ff/4c ldb@31:17 st@8:20
bundle 8 7f/12 lda@44:20 ldb@27:17 alu@7:20
bundle 8 7f/32 lda@44:20 ldb@27:17 st@7:20
bundle 8 7f/52 ldb@27:17 st@44:20 alu@7:20
bundle 8 ffc00000fff/2 st@44:20 mv@12:22
bundle 8 fff0000003f/200000022 st@44:20 vec@6:26
bundle 8 fff0000003f/400000022 lda@44:20 vec@6:26
bundle 8 f800001f0000003f/600000022 mv@37:22 vec@6:26
bundle 8 f80003ff0000003f/22 ldb@42:17 vec@6:26
bundle 8 ffc000030000003f/100000022 alu@34:20 vec@6:26
bundle 10 800001f0000003f/20000000a lda@60:20 mv@37:22 vec@6:26
bundle 10 800001f0000003f/40000000a st@60:20 mv@37:22 vec@6:26
bundle 10 800007c00000fff/2ba lda@60:20 st@39:20 mv@12:22
bundle 10 800007f0000003f/90000000a lda@60:20 st@39:20 vec@6:26
bundle 10 800007ff800007f/7a lda@60:20 st@39:20 alu@7:20
bundle 10 80003fc00000fff/6ba ldb@42:17 st@60:20 mv@12:22
bundle 10 80003fc00000fff/eba lda@60:20 ldb@42:17 mv@12:22
bundle 10 80003ff0000003f/10000000a ldb@42:17 st@60:20 vec@6:26
bundle 10 80003ff0000003f/1d0000000a lda@60:20 ldb@42:17 vec@6:26
bundle 10 fc0000000000fff/ba lda@60:20 lng@12:42
bundle 10 fc0000000000fff/13a st@60:20 lng@12:42
bundle 10 fc0000000000fff/8ba lda@60:20 alu@34:20 mv@12:22
bundle 10 fc0000000000fff/93a st@60:20 alu@34:20 mv@12:22
bundle 10 fc000030000003f/2a lda@60:20 alu@34:20 vec@6:26
bundle 10 fc000030000003f/10000002a st@60:20 alu@34:20 vec@6:26
bundle 10 f0000000001f0000003f/60000000a ldb@59:17 mv@37:22 vec@6:26
bundle 10 f00007c0000000000fff/3a ldb@59:17 lng@12:42
bundle 10 f00007c0000000000fff/83a ldb@59:17 alu@34:20 mv@12:22
bundle 10 f00007c000030000003f/20000002a ldb@59:17 alu@34:20 vec@6:26
bundle 10 f800000000010000003f/1a lng@33:42 vec@6:26
bundle 10 f800000000010000003f/10000001a alu@55:20 mv@33:22 vec@6:26
bundle 12 1f0000003f/200000026 lda@76:20 ldb@59:17 mv@37:22 vec@6:26
bundle 12 1f0000003f/600000026 ldb@59:17 st@76:20 mv@37:22 vec@6:26
bundle 12 1f0000003f/a00000026 ldb@79:17 lng@37:42 vec@6:26
bundle 12 1f0000003f/1a00000026 ldb@79:17 alu@59:20 mv@37:22 vec@6:26
bundle 12 7c00000fff/f6 lda@76:20 ldb@59:17 st@39:20 mv@12:22
bundle 12 400003f0000003f/e00000026 lda@76:20 ldb@59:17 st@38:20 vec@6:26
bundle 12 7c0000000000fff/36 ldb@59:17 st@76:20 lng@12:42
bundle 12 7c0000000000fff/b6 lda@76:20 ldb@59:17 lng@12:42
bundle 12 7c0000000000fff/836 ldb@59:17 st@76:20 alu@34:20 mv@12:22
bundle 12 7c0000000000fff/8b6 lda@76:20 ldb@59:17 alu@34:20 mv@12:22
bundle 12 7c0000000003fff/136 lda@76:20 ldb@59:17 st@14:20 alu@34:20
bundle 12 7c000030000003f/100000026 ldb@59:17 st@76:20 alu@34:20 vec@6:26
bundle 12 7c000030000003f/300000026 lda@76:20 ldb@59:17 alu@34:20 vec@6:26
bundle 12 800000000010000003f/6 lda@76:20 lng@33:42 vec@6:26
bundle 12 800000000010000003f/16 st@76:20 lng@33:42 vec@6:26
bundle 12 800000000010000003f/100000006 lda@76:20 alu@55:20 mv@33:22 vec@6:26
bundle 12 800000000010000003f/100000016 st@76:20 alu@55:20 mv@33:22 vec@6:26
bundle 12 8000040000000000fff/76 lda@76:20 st@55:20 lng@12:42
bundle 12 8000040000000000fff/876 lda@76:20 st@55:20 alu@34:20 mv@12:22
bundle 12 800004000030000003f/26 lda@76:20 st@55:20 alu@34:20 vec@6:26
bundle 14 10000003f/e lda@92:20 ldb@75:17 lng@33:42 vec@6:26
bundle 14 10000003f/1e ldb@75:17 st@92:20 lng@33:42 vec@6:26
bundle 14 10000003f/10000000e lda@92:20 ldb@75:17 alu@55:20 mv@33:22 vec@6:26
bundle 14 10000003f/10000001e ldb@75:17 st@92:20 alu@55:20 mv@33:22 vec@6:26
bundle 14 100000fff/7e lda@92:20 ldb@75:17 st@12:20 lng@33:42
bundle 14 100000fff/10000007e lda@92:20 ldb@75:17 st@12:20 alu@55:20 mv@33:22
bundle 14 6000010000003f/2e lda@92:20 ldb@75:17 st@33:20 alu@55:20 vec@6:26
bundle 14 ffffc000000000003f/4000000000002e lda@92:20 st@72:20 mv@32:22 vec@6:26
bundle 16 400000000008000001/1 lda@108:20 ldb@91:17 st@71:20 lng@28:42 vec@1:26
bundle 16 400000000008000001/8000001 lda@108:20 ldb@91:17 st@71:20 alu@50:20 mv@28:22 vec@1:26
kept r8 r9 r10 r11 r12 r13 r14 r15 p6 p7 sp
class R r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15 r16 r17 r18 r19 r20 r21 r22 r23 r24 r25 r26 r27 r28 r29
class R r30 r31
class P p0 p1 p2 p3 p4 p5 p6 p7
class M m0 m1 m2 m3 m4 m5 m6 m7
class DJ dj0 dj1 dj2 dj3 dj4 dj5 dj6 dj7
class DC dc0 dc1 dc2 dc3 dc4 dc5 dc6 dc7
class DC3 dc0+dc4 dc1+dc5 dc2+dc6 dc3+dc7
class ALU_TO r0 lc r1 - r2 - r3 - r4 - r5 - r6 - r7 - r8 - r9 - r10 - r11 - r12 - r13 - r14 - r15 - r16 - r17 - r18 -
class ALU_TO r19 - r20 - r21 - r22 - r23 - r24 - r25 - r26 - r27 - r28 - r29 - r30 - r31
class HIGH r16 r17 r18 r19 r20 r21 r22 r23 r24 r25 r26 r27 r28 r29 r30 r31
class PAIR r0+r1 r2+r3 r4+r5 r6+r7 r8+r9 r10+r11 r12+r13 r14+r15 r16+r17 r18+r19 r20+r21 r22+r23 r24+r25 r26+r27
class PAIR r28+r29 r30+r31
class FIFO p0+r24 p1+r25
class MOVE_TO m0 r0 carry ? dn0 r1 p0 ? dj0 r2 ? ? dc0 r3 ? ls m1 r4 ? ? dn1 r5 p1 ? dj1 r6 ? ? dc1 r7 ? - m2 r8 ? ?
class MOVE_TO dn2 r9 p2 ? dj2 r10 ? ? dc2 r11 ? - m3 r12 ? ? dn3 r13 p3 le dj3 r14 ? ? dc3 r15 ? - m4 r16 ? ? dn4 r17
class MOVE_TO p4 ? dj4 r18 ? ? dc4 r19 ? sp m5 r20 ? ? dn5 r21 p5 lc dj5 r22 ? ? dc5 r23 ? - m6 r24 ? ? dn6 r25 p6 ?
class MOVE_TO dj6 r26 ? ? dc6 r27 ? - m7 r28 ? ? dn7 r29 p7 lr dj7 r30 - ? dc7 r31 ?
class MOVE_FROM m0 r0 carry ? dn0 r1 p0 ? dj0 r2 ? ? dc0 r3 ? lr m1 r4 ? ? dn1 r5 p1 ? dj1 r6 ? ? dc1 r7 ? - m2 r8 ? ?
class MOVE_FROM dn2 r9 p2 ? dj2 r10 ? ? dc2 r11 ? sp m3 r12 ? ? dn3 r13 p3 lc dj3 r14 ? ? dc3 r15 ? - m4 r16 ? ? dn4
class MOVE_FROM r17 p4 ? dj4 r18 ? ? dc4 r19 ? ls m5 r20 ? ? dn5 r21 p5 ? dj5 r22 ? ? dc5 r23 ? - m6 r24 ? ? dn6 r25
class MOVE_FROM p6 ? dj6 r26 ? ? dc6 r27 ? - m7 r28 ? ? dn7 r29 p7 le dj7 r30 - ? dc7 r31 ?
class MEMORY m0 ? r0 p0 dn0 ? r1 lr dj0 ? r2 - dc0 ? r3 - m1 ? r4 p1 dn1 ? r5 - dj1 ? r6 - dc1 ? r7 - m2 ? r8 p2 dn2 ?
class MEMORY r9 - dj2 ? r10 - dc2 ? r11 - m3 ? r12 p3 dn3 ? r13 - dj3 ? r14 - dc3 ? r15 - m4 ? r16 p4 dn4 ? r17 - dj4
class MEMORY ? r18 - dc4 ? r19 - m5 ? r20 p5 dn5 ? r21 - dj5 ? r22 - dc5 ? r23 - m6 - r24 p6 dn6 - r25 - dj6 - r26 -
class MEMORY dc6 - r27 - m7 - r28 p7 dn7 - r29 - dj7 - r30 - dc7 - r31
class LDA_TO r0 - m0 - r1 - dn0 - r2 - dj0 - r3 p0 dc0 - r4 - m1 - r5 lc dn1 - r6 - dj1 - r7 p1 dc1 - r8 - m2 - r9 -
class LDA_TO dn2 - r10 - dj2 - r11 p2 dc2 - r12 - m3 - r13 - dn3 - r14 - dj3 - r15 p3 dc3 - r16 - m4 - r17 - dn4 - r18
class LDA_TO - dj4 - r19 p4 dc4 - r20 - m5 - r21 - dn5 - r22 - dj5 - r23 p5 dc5 - r24 - m6 - r25 - dn6 - r26 - dj6 -
class LDA_TO r27 p6 dc6 - r28 - m7 - r29 - dn7 - r30 - dj7 - r31 p7 dc7
class ST_TO dc0 dj0 dn0 m0 p0 - - - dc1 dj1 dn1 m1 p1 - - - dc2 dj2 dn2 m2 p2 - - - dc3 dj3 dn3 m3 p3 - - - dc4 dj4
class ST_TO dn4 m4 p4 - - - dc5 dj5 dn5 m5 p5 - - - dc6 dj6 dn6 m6 p6 - - - dc7 dj7 dn7 m7 p7
class ST_FROM r0 dc0 p0 - r1 dj0 - - r2 dn0 - - r3 m0 - - r4 dc1 p1 - r5 dj1 - - r6 dn1 - - r7 m1 - - r8 dc2 p2 - r9
class ST_FROM dj2 - - r10 dn2 - - r11 m2 - - r12 dc3 p3 - r13 dj3 - - r14 dn3 - - r15 m3 - - r16 dc4 p4 - r17 dj4 - -
class ST_FROM r18 dn4 - - r19 m4 - - r20 dc5 p5 - r21 dj5 - - r22 dn5 - - r23 m5 - - r24 dc6 p6 - r25 dj6 - - r26 dn6
class ST_FROM - - r27 m6 - - r28 dc7 p7 - r29 dj7 - - r30 dn7 - - r31 m7
slot lda
nop 3ff/2cf other
mova.imm 3/0 move d=LDA_TO@2:7 a=s@9:11
lda.index 380f/d load d=MEMORY@4:7 p=P@17:3 o=DJ@14:3 bytes=4 latency=7
lda.offset 180f/80d load d=MEMORY@4:7 p=P@17:3 o=s@13:4*4 bytes=4 latency=7
lda.step.m 380f/100d load d=MEMORY@4:7 p=P@17:3 i=M@14:3 bytes=4 latency=7
lda.step.imm 180f/180d load d=MEMORY@4:7 p=P@17:3 i=s@13:4*4 bytes=4 latency=7
lda.2d 380f/200d load d=MEMORY@4:7 p=P@17:3 i=? 1=DC@14:3 bytes=4 latency=7
lda.3d 380f/300d load d=MEMORY@4:7 p=P@17:3 i=? 1=DC3@14:2 bytes=4 latency=7
lda.stack f/2 load d=MEMORY@4:7 p=sp o=n@11:9*4 bytes=4 latency=7
lda.s8.index 383f/5 load_signed d=R@6:5 p=P@17:3 o=DJ@14:3 bytes=1 latency=7
lda.s8.offset 183f/805 load_signed d=R@6:5 p=P@17:3 o=s@13:4 bytes=1 latency=7
lda.s8.step.m 383f/1005 load_signed d=R@6:5 p=P@17:3 i=M@14:3 bytes=1 latency=7
lda.s8.step.imm 183f/1805 load_signed d=R@6:5 p=P@17:3 i=s@13:4 bytes=1 latency=7
lda.s8.2d 383f/2005 load_signed d=R@6:5 p=P@17:3 i=? 1=DC@14:3 bytes=1 latency=7
lda.s8.3d 383f/3005 load_signed d=R@6:5 p=P@17:3 i=? 1=DC3@14:2 bytes=1 latency=7
lda.u8.index 383f/15 load d=R@6:5 p=P@17:3 o=DJ@14:3 bytes=1 latency=7
lda.u8.offset 183f/815 load d=R@6:5 p=P@17:3 o=s@13:4 bytes=1 latency=7
lda.u8.step.m 383f/1015 load d=R@6:5 p=P@17:3 i=M@14:3 bytes=1 latency=7
lda.u8.step.imm 183f/1815 load d=R@6:5 p=P@17:3 i=s@13:4 bytes=1 latency=7
lda.u8.2d 383f/2015 load d=R@6:5 p=P@17:3 i=? 1=DC@14:3 bytes=1 latency=7
lda.u8.3d 383f/3015 load d=R@6:5 p=P@17:3 i=? 1=DC3@14:2 bytes=1 latency=7
lda.s16.index 383f/25 load_signed d=R@6:5 p=P@17:3 o=DJ@14:3 bytes=2 latency=7
lda.s16.offset 183f/825 load_signed d=R@6:5 p=P@17:3 o=s@13:4*2 bytes=2 latency=7
lda.s16.step.m 383f/1025 load_signed d=R@6:5 p=P@17:3 i=M@14:3 bytes=2 latency=7
lda.s16.step.imm 183f/1825 load_signed d=R@6:5 p=P@17:3 i=s@13:4*2 bytes=2 latency=7
lda.s16.2d 383f/2025 load_signed d=R@6:5 p=P@17:3 i=? 1=DC@14:3 bytes=2 latency=7
lda.s16.3d 383f/3025 load_signed d=R@6:5 p=P@17:3 i=? 1=DC3@14:2 bytes=2 latency=7
lda.u16.index 383f/35 load d=R@6:5 p=P@17:3 o=DJ@14:3 bytes=2 latency=7
lda.u16.offset 183f/835 load d=R@6:5 p=P@17:3 o=s@13:4*2 bytes=2 latency=7
lda.u16.step.m 383f/1035 load d=R@6:5 p=P@17:3 i=M@14:3 bytes=2 latency=7
lda.u16.step.imm 183f/1835 load d=R@6:5 p=P@17:3 i=s@13:4*2 bytes=2 latency=7
lda.u16.2d 383f/2035 load d=R@6:5 p=P@17:3 i=? 1=DC@14:3 bytes=2 latency=7
lda.u16.3d 383f/3035 load d=R@6:5 p=P@17:3 i=? 1=DC3@14:2 bytes=2 latency=7
st.s8.index 383f/e store a=R@6:5 p=P@17:3 o=DJ@14:3 bytes=1 late=1
st.s8.offset 183f/80e store a=R@6:5 p=P@17:3 o=s@13:4 bytes=1 late=1
st.s8.step.m 383f/100e store a=R@6:5 p=P@17:3 i=M@14:3 bytes=1 late=1
st.s8.step.imm 183f/180e store a=R@6:5 p=P@17:3 i=s@13:4 bytes=1 late=1
st.s8.2d 383f/200e store a=R@6:5 p=P@17:3 i=? 1=DC@14:3 bytes=1 late=1
st.s8.3d 383f/300e store a=R@6:5 p=P@17:3 i=? 1=DC3@14:2 bytes=1 late=1
st.s16.index 383f/2e store a=R@6:5 p=P@17:3 o=DJ@14:3 bytes=2 late=1
st.s16.offset 183f/82e store a=R@6:5 p=P@17:3 o=s@13:4*2 bytes=2 late=1
st.s16.step.m 383f/102e store a=R@6:5 p=P@17:3 i=M@14:3 bytes=2 late=1
st.s16.step.imm 183f/182e store a=R@6:5 p=P@17:3 i=s@13:4*2 bytes=2 late=1
st.s16.2d 383f/202e store a=R@6:5 p=P@17:3 i=? 1=DC@14:3 bytes=2 late=1
st.s16.3d 383f/302e store a=R@6:5 p=P@17:3 i=? 1=DC3@14:2 bytes=2 late=1
padda.step.m 3bff/10cf other p=P@17:3 i=M@14:3
padda.step.imm 1bff/18cf other p=P@17:3 i=s@13:4*64
padda.2d 3bff/20cf other p=P@17:3 i=? 1=DC@14:3
padda.3d 3bff/30cf other p=P@17:3 i=? 1=DC3@14:2
lda.tm.index 383f/27 bus_read 7=R@6:5
lda.tm.offset 183f/827 bus_read 7=R@6:5
lda.tm.step.m 383f/1027 bus_read p=P@17:3 i=M@14:3 7=R@6:5
lda.tm.step.imm 183f/1827 bus_read p=P@17:3 i=s@13:4*4 7=R@6:5
lda.tm.2d 383f/2027 bus_read p=P@17:3 i=? 7=R@6:5 1=DC@14:3
lda.tm.3d 383f/3027 bus_read p=P@17:3 i=? 7=R@6:5 1=DC3@14:2
mov.ss 8003f/7 stream_read 7=R@6:5
mov.ss.nb 8003f/80007 stream_read 7=R@6:5
vmov.scd.step 383f/283b cascade_read ~=r31
vmov.scd 83f/3b 383f/83b cascade_read
vlda.fifo 7f/17 other ~=FIFO@17:1 1=DC@14:3 1=DC3@14:2
vlda.fixed 39ff/4f 19ff/84f other
vlda.step.m 39ff/104f other p=P@17:3 i=M@14:3
vlda.step.imm 19ff/184f other p=P@17:3 i=s@13:4*16
vlda.2d 39ff/204f other p=P@17:3 i=? 1=DC@14:3
vlda.3d 39ff/304f other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 1ff/14f 382f/3 182f/803 other
vlda.step.m 382f/1003 other p=P@17:3 i=M@14:3
vlda.step.imm 183f/1803 other p=P@17:3 i=s@13:4*16
vlda.2d 382f/2003 other p=P@17:3 i=? 1=DC@14:3
vlda.3d 382f/3003 other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 3f/23 other
vlda.step.imm 181f/1813 other p=P@17:3 i=s@13:4*32
vlda.fixed 387f/57 187f/857 other
vlda.step.m 387f/1057 other p=P@17:3 i=M@14:3
vlda.step.imm 187f/1857 other p=P@17:3 i=s@13:4*64
vlda.2d 387f/2057 other p=P@17:3 i=? 1=DC@14:3
vlda.3d 387f/3057 other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 3807/1 1807/801 other
vlda.step.m 3807/1001 other p=P@17:3 i=M@14:3
vlda.step.imm 1807/1801 other p=P@17:3 i=s@13:4*32
vlda.2d 3807/2001 other p=P@17:3 i=? 1=DC@14:3
vlda.3d 3807/3001 other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 380f/6 180f/806 other
vlda.step.m 380f/1006 other p=P@17:3 i=M@14:3
vlda.step.imm 180f/1806 other p=P@17:3 i=s@13:4*64
vlda.2d 380f/2006 other p=P@17:3 i=? 1=DC@14:3
vlda.3d 380f/3006 other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 380f/a 180f/80a other
vlda.step.m 380f/100a other p=P@17:3 i=M@14:3
vlda.step.imm 180f/180a other p=P@17:3 i=s@13:4*32
vlda.2d 380f/200a other p=P@17:3 i=? 1=DC@14:3
vlda.3d 380f/300a other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 381f/1e 181f/81e other
vlda.step.m 381f/101e other p=P@17:3 i=M@14:3
vlda.step.imm 181f/181e other p=P@17:3 i=s@13:4*64
vlda.2d 381f/201e other p=P@17:3 i=? 1=DC@14:3
vlda.3d 381f/301e other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 383f/33 183f/833 other
vlda.step.m 383f/1033 other p=P@17:3 i=M@14:3
vlda.2d 383f/2033 other p=P@17:3 i=? 1=DC@14:3
vlda.3d 383f/3033 other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 2f/b 383f/2b 183f/82b other
vlda.step.m 383f/102b other p=P@17:3 i=M@14:3
vlda.step.imm 183f/182b other p=P@17:3 i=s@13:4*64
vlda.2d 383f/202b other p=P@17:3 i=? 1=DC@14:3
vlda.3d 383f/302b other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 38ff/f 18ff/80f other
vlda.step.m 38ff/100f other p=P@17:3 i=M@14:3
vlda.step.imm 18ff/180f other p=P@17:3 i=s@13:4*64
vlda.2d 38ff/200f other p=P@17:3 i=? 1=DC@14:3
vlda.3d 38ff/300f other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed ff/8f 387f/37 187f/837 other
vlda.step.m 387f/1037 other p=P@17:3 i=M@14:3
vlda.step.imm 187f/1837 other p=P@17:3 i=s@13:4*64
vlda.2d 387f/2037 other p=P@17:3 i=? 1=DC@14:3
vlda.3d 387f/3037 other p=P@17:3 i=? 1=DC3@14:2
vlda.fixed 7f/77 other
slot ldb
nop 3f7/4 other
paddb.step.m 7ff/2e4 other p=P@14:3 i=M@11:3
paddb.step.imm 3ff/3e4 other p=P@14:3 i=s@10:4*64
paddb.2d 7ff/4e4 other p=P@14:3 i=? 1=DC@11:3
paddb.3d 7ff/6e4 other p=P@14:3 i=? 1=DC3@11:2
vldb.fifo f/5 other ~=FIFO@14:1 1=DC@11:3 1=DC3@11:2
vldb.fixed 704/0 304/100 other
vldb.step.m 704/200 other p=P@14:3 i=M@11:3
vldb.step.imm 307/300 other p=P@14:3 i=s@10:4*16
vldb.2d 704/400 other p=P@14:3 i=? 1=DC@11:3
vldb.3d 704/600 other p=P@14:3 i=? 1=DC3@11:2
vldb.step.imm 307/301 307/302 other p=P@14:3 i=s@10:4*32
vldb.step.imm 307/303 other p=P@14:3 i=s@10:4*64
vldb.fixed 70f/d 30f/10d other
vldb.step.m 70f/20d other p=P@14:3 i=M@11:3
vldb.step.imm 30f/30d other p=P@14:3 i=s@10:4*64
vldb.2d 70f/40d other p=P@14:3 i=? 1=DC@11:3
vldb.3d 70f/60d other p=P@14:3 i=? 1=DC3@11:2
vector 507/104 707/504 307/204 other
slot st
nop 3ff/2b6 other
movs 7f/16 move d=ST_TO@14:6 a=ST_FROM@7:7
st.index 380f/3 store a=MEMORY@4:7 p=P@17:3 o=DJ@14:3 bytes=4
st.offset 180f/803 store a=MEMORY@4:7 p=P@17:3 o=s@13:4*4 bytes=4
st.step.m 380f/1003 store a=MEMORY@4:7 p=P@17:3 i=M@14:3 bytes=4
st.step.imm 180f/1803 store a=MEMORY@4:7 p=P@17:3 i=s@13:4*4 bytes=4
st.2d 380f/2003 store a=MEMORY@4:7 p=P@17:3 i=? 1=DC@14:3 bytes=4
st.3d 380f/3003 store a=MEMORY@4:7 p=P@17:3 i=? 1=DC3@14:2 bytes=4
st.stack f/b store a=MEMORY@4:7 p=sp o=n@11:9*4 bytes=4
padds.step.m 3bff/10b6 other p=P@17:3 i=M@14:3
padds.step.imm 1bff/18b6 other p=P@17:3 i=s@13:4*64
padds.2d 3bff/20b6 other p=P@17:3 i=? 1=DC@14:3
padds.3d 3bff/30b6 other p=P@17:3 i=? 1=DC3@14:2
st.tm.index 383f/3d bus_write a=R@6:5 p=P@17:3 o=DJ@14:3
st.tm.offset 183f/83d bus_write a=R@6:5 p=P@17:3 o=s@13:4*4
st.tm.step.m 383f/103d bus_write a=R@6:5 p=P@17:3 i=M@14:3
st.tm.step.imm 183f/183d bus_write a=R@6:5 p=P@17:3 i=s@13:4*4
st.tm.2d 383f/203d bus_write a=R@6:5 p=P@17:3 i=? 1=DC@14:3
st.tm.3d 383f/303d bus_write a=R@6:5 p=P@17:3 i=? 1=DC3@14:2
mov.ms 9000f/4 9800f/10004 stream_write
mov.ms.nb 9000f/80004 9800f/90004 stream_write
vmov.mcd 1800f/18004 cascade_write
vst.fifo 7f/6 store ~=p2 ~=r26 1=DC@14:3 1=DC3@14:2
vst.index 39ff/36 store p=P@17:3 o=DJ@14:3 bytes=16
vst.offset 19ff/836 store p=P@17:3 o=s@13:4*16 bytes=16
vst.step.m 39ff/1036 store p=P@17:3 i=M@14:3 bytes=16
vst.step.imm 19ff/1836 store p=P@17:3 i=s@13:4*16 bytes=16
vst.2d 39ff/2036 store p=P@17:3 i=? 1=DC@14:3 bytes=16
vst.3d 39ff/3036 store p=P@17:3 i=? 1=DC3@14:2 bytes=16
vst.stack 1ff/136 store p=sp o=n@11:9*16 bytes=16
vst.index 383f/1c store p=P@17:3 o=DJ@14:3 bytes=16
vst.offset 183f/81c store p=P@17:3 o=s@13:4*16 bytes=16
vst.step.m 383f/101c store p=P@17:3 i=M@14:3 bytes=16
vst.step.imm 183f/181c store p=P@17:3 i=s@13:4*16 bytes=16
vst.2d 383f/201c store p=P@17:3 i=? 1=DC@14:3 bytes=16
vst.3d 383f/301c store p=P@17:3 i=? 1=DC3@14:2 bytes=16
vst.stack 3f/3c store p=sp o=n@11:9*16 bytes=16
vst.index 381f/5 store p=P@17:3 o=DJ@14:3 bytes=32
vst.offset 181f/805 store p=P@17:3 o=s@13:4*32 bytes=32
vst.step.m 381f/1005 store p=P@17:3 i=M@14:3 bytes=32
vst.step.imm 181f/1805 store p=P@17:3 i=s@13:4*32 bytes=32
vst.2d 381f/2005 store p=P@17:3 i=? 1=DC@14:3 bytes=32
vst.3d 381f/3005 store p=P@17:3 i=? 1=DC3@14:2 bytes=32
vst.index 387f/46 store p=P@17:3 o=DJ@14:3 bytes=64
vst.offset 187f/846 store p=P@17:3 o=s@13:4*64 bytes=64
vst.step.m 387f/1046 store p=P@17:3 i=M@14:3 bytes=64
vst.step.imm 187f/1846 store p=P@17:3 i=s@13:4*64 bytes=64
vst.2d 387f/2046 store p=P@17:3 i=? 1=DC@14:3 bytes=64
vst.3d 387f/3046 store p=P@17:3 i=? 1=DC3@14:2 bytes=64
vst.index 382f/d store p=P@17:3 o=DJ@14:3 bytes=64
vst.offset 182f/80d store p=P@17:3 o=s@13:4*64 bytes=64
vst.step.m 382f/100d store p=P@17:3 i=M@14:3 bytes=64
vst.step.imm 182f/180d store p=P@17:3 i=s@13:4*64 bytes=64
vst.2d 382f/200d store p=P@17:3 i=? 1=DC@14:3 bytes=64
vst.3d 382f/300d store p=P@17:3 i=? 1=DC3@14:2 bytes=64
vst.index 3847/40 store p=P@17:3 o=DJ@14:3 bytes=64
vst.offset 1847/840 store p=P@17:3 o=s@13:4*64 bytes=64
vst.step.m 3847/1040 store p=P@17:3 i=M@14:3 bytes=64
vst.step.imm 1847/1840 store p=P@17:3 i=s@13:4*64 bytes=64
vst.2d 3847/2040 store p=P@17:3 i=? 1=DC@14:3 bytes=64
vst.3d 3847/3040 store p=P@17:3 i=? 1=DC3@14:2 bytes=64
vst.index 3847/0 store p=P@17:3 o=DJ@14:3 bytes=32
vst.offset 1847/800 store p=P@17:3 o=s@13:4*32 bytes=32
vst.step.m 3847/1000 store p=P@17:3 i=M@14:3 bytes=32
vst.step.imm 1847/1800 store p=P@17:3 i=s@13:4*32 bytes=32
vst.2d 3847/2000 store p=P@17:3 i=? 1=DC@14:3 bytes=32
vst.3d 3847/3000 store p=P@17:3 i=? 1=DC3@14:2 bytes=32
vst.index 3807/1 store p=P@17:3 o=DJ@14:3 bytes=32
vst.offset 1807/801 store p=P@17:3 o=s@13:4*32 bytes=32
vst.step.m 3807/1001 store p=P@17:3 i=M@14:3 bytes=32
vst.step.imm 1807/1801 store p=P@17:3 i=s@13:4*32 bytes=32
vst.2d 3807/2001 store p=P@17:3 i=? 1=DC@14:3 bytes=32
vst.3d 3807/3001 store p=P@17:3 i=? 1=DC3@14:2 bytes=32
vst.index 3807/2 store p=P@17:3 o=DJ@14:3 bytes=64
vst.offset 1807/802 store p=P@17:3 o=s@13:4*64 bytes=64
vst.step.m 3807/1002 store p=P@17:3 i=M@14:3 bytes=64
vst.step.imm 1807/1802 store p=P@17:3 i=s@13:4*64 bytes=64
vst.2d 3807/2002 store p=P@17:3 i=? 1=DC@14:3 bytes=64
vst.3d 3807/3002 store p=P@17:3 i=? 1=DC3@14:2 bytes=64
vst.index 383f/15 store p=P@17:3 o=DJ@14:3 bytes=32
vst.offset 183f/815 store p=P@17:3 o=s@13:4*32 bytes=32
vst.step.m 383f/1015 store p=P@17:3 i=M@14:3 bytes=32
vst.step.imm 183f/1815 store p=P@17:3 i=s@13:4*32 bytes=32
vst.2d 383f/2015 store p=P@17:3 i=? 1=DC@14:3 bytes=32
vst.3d 383f/3015 store p=P@17:3 i=? 1=DC3@14:2 bytes=32
vst.stack 3f/35 store p=sp o=n@11:9*32 bytes=32
vst.stack 3f/2d store p=sp o=n@11:9*64 bytes=64
vst.index 38ff/56 store p=P@17:3 o=DJ@14:3 bytes=64
vst.offset 18ff/856 store p=P@17:3 o=s@13:4*64 bytes=64
vst.step.m 38ff/1056 store p=P@17:3 i=M@14:3 bytes=64
vst.step.imm 18ff/1856 store p=P@17:3 i=s@13:4*64 bytes=64
vst.2d 38ff/2056 store p=P@17:3 i=? 1=DC@14:3 bytes=64
vst.3d 38ff/3056 store p=P@17:3 i=? 1=DC3@14:2 bytes=64
vst.stack ff/d6 store p=sp o=n@11:9*64 bytes=64
vst.index 387f/26 store p=P@17:3 o=DJ@14:3 bytes=64
vst.offset 187f/826 store p=P@17:3 o=s@13:4*64 bytes=64
vst.step.m 387f/1026 store p=P@17:3 i=M@14:3 bytes=64
vst.step.imm 187f/1826 store p=P@17:3 i=s@13:4*64 bytes=64
vst.2d 387f/2026 store p=P@17:3 i=? 1=DC@14:3 bytes=64
vst.3d 387f/3026 store p=P@17:3 i=? 1=DC3@14:2 bytes=64
vst.stack 7f/66 store p=sp o=n@11:9*64 bytes=64
vector 1f/c other
slot alu
nop 70ff/0 other
add 1f/1 add d=R@10:5 a=R@15:5 b=R@5:5
sub 1f/3 sub d=R@10:5 a=R@15:5 b=R@5:5
adc 1f/5 add_carry d=R@10:5 a=R@15:5 b=R@5:5
sbc 1f/7 sub_carry d=R@10:5 a=R@15:5 b=R@5:5
and 1f/9 and d=R@10:5 a=R@15:5 b=R@5:5
or 1f/b or d=R@10:5 a=R@15:5 b=R@5:5
xor 1f/d xor d=R@10:5 a=R@15:5 b=R@5:5
eq 1f/f eq d=R@10:5 a=R@15:5 b=R@5:5
ne 1f/11 ne d=R@10:5 a=R@15:5 b=R@5:5
ge 1f/13 ge d=R@10:5 a=R@15:5 b=R@5:5
lt 1f/15 lt d=R@10:5 a=R@15:5 b=R@5:5
geu 1f/17 geu d=R@10:5 a=R@15:5 b=R@5:5
ltu 1f/19 ltu d=R@10:5 a=R@15:5 b=R@5:5
lshl 1f/1b shift_logical d=R@10:5 a=R@15:5 b=R@5:5
ashl 1f/1d shift_signed d=R@10:5 a=R@15:5 b=R@5:5
mul 1f/1f mul d=R@10:5 a=R@15:5 b=R@5:5 latency=2
clb 3ff/20 other 1=R@10:5
clz 3ff/60 clz d=R@10:5 a=R@15:5
extend.s8 3ff/a0 extend_signed d=R@10:5 a=R@15:5 bytes=1
extend.s16 3ff/e0 extend_signed d=R@10:5 a=R@15:5 bytes=2
extend.u8 3ff/120 extend_unsigned d=R@10:5 a=R@15:5 bytes=1
extend.u16 3ff/160 extend_unsigned d=R@10:5 a=R@15:5 bytes=2
eqz 3ff/1a0 is_zero d=R@10:5 a=R@15:5
nez 3ff/1e0 not_zero d=R@10:5 a=R@15:5
abs 3ff/220 abs d=R@10:5 a=R@15:5 1=carry
popcount 3ff/260 popcount d=R@10:5 a=R@15:5
add.imm 7/6 add d=R@10:5 a=R@15:5 b=s@3:7
movx.imm 7/2 move d=ALU_TO@9:6 a=s@3:6+15:5
sel.eqz 1f/4 select_zero d=R@10:5 a=R@15:5 b=R@5:5 c=r27
sel.nez 1f/14 select_nonzero d=R@10:5 a=R@15:5 b=R@5:5 c=r27
mac 1f/c mul_add d=R@10:5 a=R@15:5 b=R@5:5 c=R@10:5 latency=2 late=1
msc 1f/1c mul_sub d=R@10:5 a=R@15:5 b=R@5:5 c=R@10:5 latency=2 late=1
divs 1f/18 divide_step d=R@10:5 a=R@15:5 b=R@5:5 c=r31
float.root 23f/8 33f/208 other 4=R@10:5
float.convert 3f/28 other ~=R@10:5
rel.imm 2c1f/10 release a=u@14:6 b=R@5:5
rel.reg 2c1f/2010 release a=R@15:5 b=R@5:5
rel.cond.imm 2c1f/810 release a=u@14:6 b=R@5:5 c=r26
rel.cond.reg 2c1f/2810 release a=R@15:5 b=R@5:5 c=r26
acq.imm 2c1f/410 acquire a=u@14:6 b=R@5:5
acq.reg 2c1f/2410 acquire a=R@15:5 b=R@5:5
acq.cond.imm 2c1f/c10 acquire a=u@14:6 b=R@5:5 c=r26
acq.cond.reg 2c1f/2c10 acquire a=R@15:5 b=R@5:5 c=r26
jnzd 7f/40 jump_decrement d=R@10:5 a=R@15:5 t=P@7:3 1=carry
done 707f/1000 done
event 707f/2000 event a=u@18:2
j.reg 707f/4000 jump t=P@7:3
ret 707f/5000 return t=lr
jl.reg 707f/6000 call d=lr t=P@7:3 latency=4
movx.control 307f/3000 other
slot mv
nop 1fff/1a57 other
mov ff/7 move d=MOVE_TO@15:7 a=MOVE_FROM@8:7
mov.imm f/5 move d=MOVE_TO@15:7 a=s@4:11
add.nc.imm 3/0 add_plain d=MOVE_TO@15:7 a=R@10:5 b=s@2:8
add.nc 1f/a add_plain d=MOVE_TO@15:7 a=R@10:5 b=R@5:5
mov.d1 180ff/2b move d=R@17:5 a=MOVE_FROM@8:7 latency=2
mov.d2 180ff/ab move d=R@17:5 a=MOVE_FROM@8:7 latency=3
mov.d3 180ff/802b move d=R@17:5 a=MOVE_FROM@8:7 latency=4
mov.d4 180ff/80ab move d=R@17:5 a=MOVE_FROM@8:7 latency=5
mov.d5 180ff/1002b move d=R@17:5 a=MOVE_FROM@8:7 latency=6
mov.d6 180ff/100ab move d=R@17:5 a=MOVE_FROM@8:7 latency=7
mov.cntr 1fff/a57 other ~=PAIR@18:4
mov.exponent 107ff/100e7 other ~=R@17:5
vextract 180f/180d other 2=PAIR@18:4
vextract f/d other 2=R@17:5
vextract 181f/1806 other 2=PAIR@18:4
vextract 1f/6 other 2=R@17:5
vcompare 3fff/257 other 2=PAIR@18:4
vcompare fff/257 other 2=HIGH@18:4
vcompare ff/13 other 2=PAIR@18:4
vcompare 3f/13 1ff/67 other 2=HIGH@18:4
vcompare 1ff/167 other ~=r16
vcompare 30f/202 other ~=r16 ~=r17
vcompare 20f/2 other ~=r16
vcompare 37ff/2597 other ~=r16 ~=r17
vcompare 27ff/597 other ~=r16
vcompare 37ff/2057 other ~=r16 ~=r17
vcompare 27ff/57 other ~=r16
vector 7/1 6f/6b 2f/b 37f/217 5ff/197 7ff/457 7ff/797 1b/1a 3f/33 9f/87 2ff/17 3ff/317 3ff/97 7f/3b 1f/16 1f/e other
vector 1f/3 ff/47 ff/27 other
slot lng
nop 7/0 other
movxm.imm 7/1 move d=MOVE_TO@15:7 a=s@3:12+22:20
j.imm 7/2 jump t=u@17:20
jl.imm 7/4 call d=lr t=u@17:20 latency=4
jz 10007/6 jump_zero a=R@37:5 t=u@17:20
jnz 10007/10006 jump_nonzero a=R@37:5 t=u@17:20
paddxm.sp.step.imm 10000007/7 other p=sp i=s@29:13*64
paddxm.sp.step.m 10000007/10000007 other p=sp i=M@39:3
slot vec
nop 7ff/70 other
vadd.scd.step 38005/38000 cascade_read 2=r31
vadd.scd 38005/30000 cascade_read
vadd.scd.step 1c0005/1c0001 cascade_read 2=r31
vadd.scd 1c0005/180001 cascade_read
vadd.scd.step 70f4/70f4 cascade_read 2=r31
vadd.scd 70f4/60f4 cascade_read
vector 0/0 other
)";
}

}  // namespace aieutil::scalar
