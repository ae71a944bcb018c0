//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "neon.h"

// A step works on four vectors of sums, and moves a cursor past them. V28 holds A's weight, and V29 the floor.
#define BEGIN(at, first, s0, s1, s2, s3) VLD1.P 64(at), [s0.S4, s1.S4, s2.S4, s3.S4]

#define TERM(at, first, s0, s1, s2, s3) \
	VLD1.P 64(at), [V24.S4, V25.S4, V26.S4, V27.S4] \
	VFMLA  V24.S4, V28.S4, s0.S4 \
	VFMLA  V25.S4, V28.S4, s1.S4 \
	VFMLA  V26.S4, V28.S4, s2.S4 \
	VFMLA  V27.S4, V28.S4, s3.S4

#define END(at, first, s0, s1, s2, s3) \
	CLAMP(29, first) \
	VST1.P [s0.S4, s1.S4, s2.S4, s3.S4], 64(at)

// These apply a step to a strip of that many blocks. The panel's first block has a cursor of its own.
#define STRIP1(step, last, at) step(last, 0, V0, V1, V2, V3); step(last, 4, V4, V5, V6, V7)
#define STRIP2(step, last, at) STRIP1(step, last, at); step(at, 8, V8, V9, V10, V11); step(at, 12, V12, V13, V14, V15)
#define STRIP3(step, last, at) STRIP2(step, last, at); step(at, 16, V16, V17, V18, V19); step(at, 20, V20, V21, V22, V23)

// R1 walks A's rows, R5 their words, R4 the sums so far and R3 C. R14 has the bits yet to add.
#define STRIP(each, row, term, done) \
row:                       \
	MOVD   R4, R15         \
	ADD    R8, R4, R16     \
	each(BEGIN, R16, R15)  \
	MOVD.P 8(R5), R14      \
	CBZ    R14, done       \
term:                      \
	RBIT   R14, R15        \
	CLZ    R15, R15        \
	MADD   R7, R1, R15, R16 \
	VLD1R  (R16), [V28.S4] \
	MADD   R12, R2, R15, R15 \
	SUB    $1, R14, R16    \
	AND    R16, R14        \
	each(TERM, R15, R15)   \
	CBNZ   R14, term       \
done:                      \
	MOVD   R3, R15         \
	ADD    R8, R3, R16     \
	each(END, R16, R15)    \
	ADD    R9, R1          \
	ADD    R10, R4         \
	ADD    R11, R3         \
	SUB    $1, R6          \
	CBNZ   R6, row         \
	RET

// func stripNEON(t *stripArgs)
TEXT ·stripNEON(SB), NOSPLIT, $0-8
	MOVD  t+0(FP), R0
	MOVD  stripArgs_a(R0), R1
	MOVD  stripArgs_panel(R0), R2
	MOVD  stripArgs_c(R0), R3
	MOVD  stripArgs_from(R0), R4
	MOVD  stripArgs_nonzero(R0), R5
	MOVD  stripArgs_rows(R0), R6
	MOVD  stripArgs_aCol(R0), R7
	MOVD  stripArgs_last(R0), R8
	MOVD  stripArgs_aRow(R0), R9
	MOVD  stripArgs_fromRow(R0), R10
	MOVD  stripArgs_cRow(R0), R11
	MOVD  stripArgs_blocks(R0), R13
	LSL   $7, R13, R12               // the bytes in a row of the panel
	MOVWU stripArgs_floor(R0), R14
	VDUP  R14, V29.S4
	CMP   $2, R13
	BLT   row1
	BEQ   row2
	STRIP(STRIP3, row3, term3, done3)
	STRIP(STRIP2, row2, term2, done2)
	STRIP(STRIP1, row1, term1, done1)

#define COPY_BLOCK \
	VLD1.P 64(R5), [V0.S4, V1.S4, V2.S4, V3.S4] \
	VLD1.P 64(R5), [V4.S4, V5.S4, V6.S4, V7.S4] \
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0) \
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)

// func pack(panel, b *float32, stride, last, rows int)
TEXT ·pack(SB), NOSPLIT, $0-40
	MOVD panel+0(FP), R0
	MOVD b+8(FP), R1
	MOVD stride+16(FP), R2
	MOVD last+24(FP), R3
	MOVD rows+32(FP), R4

row:
	ADD  R3, R1, R6
	MOVD R6, R5
	COPY_BLOCK
	MOVD R1, R5

block:
	CMP R6, R5
	BHS next
	COPY_BLOCK
	B   block

next:
	ADD  R2, R1
	SUB  $1, R4
	CBNZ R4, row
	RET

// MARK turns the next 16 floats into 16 bytes, each with its own bit if its float is not 0. V30
// holds all the bits of a float but its sign, and V31 the bit for each byte.
#define MARK(bytes) \
	VLD1.P 64(R4), [V0.S4, V1.S4, V2.S4, V3.S4] \
	VCMTST V30.S4, V0.S4, V0.S4 \
	VCMTST V30.S4, V1.S4, V1.S4 \
	VCMTST V30.S4, V2.S4, V2.S4 \
	VCMTST V30.S4, V3.S4, V3.S4 \
	VUZP1  V1.H8, V0.H8, V0.H8  \
	VUZP1  V3.H8, V2.H8, V2.H8  \
	VUZP1  V2.B16, V0.B16, V0.B16 \
	VAND   V31.B16, V0.B16, bytes.B16

// func nonzeroAlong(words *uint64, a *float32, stride, rows int)
TEXT ·nonzeroAlong(SB), NOSPLIT, $0-32
	MOVD words+0(FP), R0
	MOVD a+8(FP), R1
	MOVD stride+16(FP), R2
	MOVD rows+24(FP), R3
	MOVD $0x7fffffff, R4
	VDUP R4, V30.S4
	MOVD $0x8040201008040201, R4
	VDUP R4, V31.D2

row:
	MOVD    R1, R4
	MARK(V4); MARK(V5); MARK(V6); MARK(V7)
	VADDP   V5.B16, V4.B16, V4.B16
	VADDP   V7.B16, V6.B16, V6.B16
	VADDP   V6.B16, V4.B16, V4.B16
	VADDP   V4.B16, V4.B16, V4.B16
	FMOVD.P F4, 8(R0)
	ADD     R2, R1
	SUB     $1, R3
	CBNZ    R3, row
	RET

// SET_BIT copies to half of four words, at the bit in V31, whether four floats are not 0.
#define SET_BIT(floats, halves) \
	VCMTST V30.S4, floats.S4, floats.S4 \
	VBIT   V31.B16, floats.B16, halves.B16

// func nonzeroAcross(words *uint64, a *float32, stride int)
TEXT ·nonzeroAcross(SB), NOSPLIT, $0-24
	MOVD words+0(FP), R0
	MOVD a+8(FP), R1
	MOVD stride+16(FP), R2
	ADD  R2<<5, R1, R3
	MOVD $0x7fffffff, R4
	VDUP R4, V30.S4
	MOVD $1, R4
	VDUP R4, V31.S4
	MOVD $32, R4

bit:
	VLD1.P (R1)(R2), [V0.S4, V1.S4]
	VLD1.P (R3)(R2), [V2.S4, V3.S4]
	SET_BIT(V0, V4); SET_BIT(V1, V5) // the low halves of the eight words
	SET_BIT(V2, V6); SET_BIT(V3, V7) // the high halves
	VSHL   $1, V31.S4, V31.S4
	SUB    $1, R4
	CBNZ   R4, bit

	VZIP1 V6.S4, V4.S4, V0.S4
	VZIP2 V6.S4, V4.S4, V1.S4
	VZIP1 V7.S4, V5.S4, V2.S4
	VZIP2 V7.S4, V5.S4, V3.S4
	VST1  [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	RET
