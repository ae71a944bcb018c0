//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// A step works on one vector of sums. The vector lies at panel in a row of the panel, and at
// strip+at in a row of C. R14 holds the place of the last block, and R15 holds 0.
#define BEGIN(panel, strip, at, sum, a, floor) VMOVUPS at(BX)(strip*1), sum
#define ADD(panel, strip, at, sum, a, floor) VFMADD231PS panel(R13), a, sum
#define END(panel, strip, at, sum, a, floor) VMAXPS sum, floor, sum; VMOVUPS sum, at(DX)(strip*1)

// These apply a step to a whole block,
#define YBLOCK(step, panel, strip, at, s0, s1, s2, s3) \
	step((panel+0), strip, (at+0), s0, Y15, Y14)   \
	step((panel+32), strip, (at+32), s1, Y15, Y14) \
	step((panel+64), strip, (at+64), s2, Y15, Y14) \
	step((panel+96), strip, (at+96), s3, Y15, Y14)
#define ZBLOCK(step, panel, strip, at, s0, s1) \
	step((panel+0), strip, (at+0), s0, Z15, Z14) \
	step((panel+64), strip, (at+64), s1, Z15, Z14)

// and these to a strip of that many blocks.
#define YSTRIP1(step) YBLOCK(step, 0, R14, 0, Y0, Y1, Y2, Y3)
#define YSTRIP2(step) YSTRIP1(step); YBLOCK(step, 128, R15, 0, Y4, Y5, Y6, Y7)
#define YSTRIP3(step) YSTRIP2(step); YBLOCK(step, 256, R15, 128, Y8, Y9, Y10, Y11)
#define ZSTRIP1(step) ZBLOCK(step, 0, R14, 0, Z0, Z1)
#define ZSTRIP2(step) ZSTRIP1(step); ZBLOCK(step, 128, R15, 0, Z2, Z3)
#define ZSTRIP3(step) ZSTRIP2(step); ZBLOCK(step, 256, R15, 128, Z4, Z5)
#define ZSTRIP4(step) ZSTRIP3(step); ZBLOCK(step, 384, R15, 256, Z6, Z7)

// SI walks A's rows, R8 their words, BX the sums so far and DX C. R11 has the bits yet to add.
#define LOAD_ARGS \
	MOVQ t+0(FP), AX               \
	MOVQ stripArgs_a(AX), SI       \
	MOVQ stripArgs_panel(AX), DI   \
	MOVQ stripArgs_c(AX), DX       \
	MOVQ stripArgs_from(AX), BX    \
	MOVQ stripArgs_nonzero(AX), R8 \
	MOVQ stripArgs_rows(AX), CX    \
	MOVQ stripArgs_aCol(AX), R9    \
	MOVQ stripArgs_last(AX), R14   \
	XORQ R15, R15

#define STRIP(each, blocks, a, row, term, done) \
row:                                 \
	each(BEGIN)                      \
	MOVQ  (R8), R11                  \
	TESTQ R11, R11                   \
	JZ    done                       \
term:                                \
	TZCNTQ       R11, R12            \
	IMUL3Q       $(blocks*128), R12, R13 \
	IMULQ        R9, R12             \
	VBROADCASTSS (SI)(R12*1), a      \
	ADDQ         DI, R13             \
	each(ADD)                        \
	BLSRQ        R11, R11            \
	JNZ          term                \
done:                                \
	each(END)                        \
	ADDQ stripArgs_aRow(AX), SI      \
	ADDQ stripArgs_fromRow(AX), BX   \
	ADDQ stripArgs_cRow(AX), DX      \
	ADDQ $8, R8                      \
	DECQ CX                          \
	JNZ  row                         \
	VZEROUPPER                       \
	RET

// func stripAVX2(t *stripArgs)
TEXT ·stripAVX2(SB), NOSPLIT, $0-8
	LOAD_ARGS
	VBROADCASTSS stripArgs_floor(AX), Y14
	CMPQ         stripArgs_blocks(AX), $2
	JLT          row1
	JEQ          row2
	STRIP(YSTRIP3, 3, Y15, row3, term3, done3)
	STRIP(YSTRIP2, 2, Y15, row2, term2, done2)
	STRIP(YSTRIP1, 1, Y15, row1, term1, done1)

// func stripAVX512(t *stripArgs)
TEXT ·stripAVX512(SB), NOSPLIT, $0-8
	LOAD_ARGS
	VBROADCASTSS stripArgs_floor(AX), Z14
	CMPQ         stripArgs_blocks(AX), $2
	JLT          row1
	JEQ          row2
	CMPQ         stripArgs_blocks(AX), $3
	JEQ          row3
	STRIP(ZSTRIP4, 4, Z15, row4, term4, done4)
	STRIP(ZSTRIP3, 3, Z15, row3, term3, done3)
	STRIP(ZSTRIP2, 2, Z15, row2, term2, done2)
	STRIP(ZSTRIP1, 1, Z15, row1, term1, done1)

#define COPY_BLOCK(from) \
	VMOVUPS 0(SI)(from*1), Y0  \
	VMOVUPS 32(SI)(from*1), Y1 \
	VMOVUPS 64(SI)(from*1), Y2 \
	VMOVUPS 96(SI)(from*1), Y3 \
	VMOVUPS Y0, (DI)           \
	VMOVUPS Y1, 32(DI)         \
	VMOVUPS Y2, 64(DI)         \
	VMOVUPS Y3, 96(DI)         \
	ADDQ    $128, DI

// func pack(panel, b *float32, stride, last, rows int)
TEXT ·pack(SB), NOSPLIT, $0-40
	MOVQ panel+0(FP), DI
	MOVQ b+8(FP), SI
	MOVQ stride+16(FP), DX
	MOVQ last+24(FP), BX
	MOVQ rows+32(FP), CX

row:
	COPY_BLOCK(BX)
	XORQ AX, AX

block:
	CMPQ AX, BX
	JGE  next
	COPY_BLOCK(AX)
	ADDQ $128, AX
	JMP  block

next:
	ADDQ DX, SI
	DECQ CX
	JNZ  row
	VZEROUPPER
	RET

// Predicate 4 is "not equal", which holds for a NaN too.
#define MARK(byte) \
	VCMPPS    $4, (byte*32)(SI), Y0, Y1 \
	VMOVMSKPS Y1, AX                    \
	MOVB      AX, byte(DI)

// func nonzeroAlong(words *uint64, a *float32, stride, rows int)
TEXT ·nonzeroAlong(SB), NOSPLIT, $0-32
	MOVQ   words+0(FP), DI
	MOVQ   a+8(FP), SI
	MOVQ   stride+16(FP), DX
	MOVQ   rows+24(FP), CX
	VXORPS Y0, Y0, Y0

row:
	MARK(0); MARK(1); MARK(2); MARK(3); MARK(4); MARK(5); MARK(6); MARK(7)
	ADDQ DX, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  row
	VZEROUPPER
	RET

// func nonzeroAcross(words *uint64, a *float32, stride int)
TEXT ·nonzeroAcross(SB), NOSPLIT, $0-24
	MOVQ   words+0(FP), DI
	MOVQ   a+8(FP), SI
	MOVQ   stride+16(FP), DX
	MOVQ   DX, BX
	SHLQ   $5, BX
	MOVQ   $32, CX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1         // the low halves of the eight words
	VXORPS Y2, Y2, Y2         // the high halves

bit:
	VCMPPS $4, (SI), Y0, Y3
	VCMPPS $4, (SI)(BX*1), Y0, Y4
	VPSLLD $31, Y3, Y3
	VPSLLD $31, Y4, Y4
	VPSRLD $1, Y1, Y1
	VPSRLD $1, Y2, Y2
	VPOR   Y3, Y1, Y1
	VPOR   Y4, Y2, Y2
	ADDQ   DX, SI
	DECQ   CX
	JNZ    bit

	VPUNPCKLDQ   Y2, Y1, Y3
	VPUNPCKHDQ   Y2, Y1, Y4
	VMOVDQU      X3, (DI)
	VMOVDQU      X4, 16(DI)
	VEXTRACTI128 $1, Y3, 32(DI)
	VEXTRACTI128 $1, Y4, 48(DI)
	VZEROUPPER
	RET
