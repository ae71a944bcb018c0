//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "neon.h"

// A tile keeps four vectors of sums for each of its six rows. R10 to R15 walk
// A's rows, R1 walks B, whose row is in V24 to V27, and R2 walks C.
#define BEGIN(s0, s1, s2, s3) VLD1 (R3), [s0.S4, s1.S4, s2.S4, s3.S4]

#define ROW(at, a, s0, s1, s2, s3) \
	VLD1R.P (at)(R6), [a.S4]    \
	VFMLA   V24.S4, a.S4, s0.S4 \
	VFMLA   V25.S4, a.S4, s1.S4 \
	VFMLA   V26.S4, a.S4, s2.S4 \
	VFMLA   V27.S4, a.S4, s3.S4

#define END(first, s0, s1, s2, s3) \
	CLAMP(31, first) \
	VST1.P [s0.S4, s1.S4, s2.S4, s3.S4], (R2)(R8)

// func tileNEON(t *tileArgs)
TEXT ·tileNEON(SB), NOSPLIT, $0-8
	MOVD  t+0(FP), R0
	MOVD  tileArgs_a(R0), R10
	MOVD  tileArgs_b(R0), R1
	MOVD  tileArgs_c(R0), R2
	MOVD  tileArgs_bias(R0), R3
	MOVD  tileArgs_k(R0), R4
	MOVD  tileArgs_aRow(R0), R5
	MOVD  tileArgs_aCol(R0), R6
	MOVD  tileArgs_bRow(R0), R7
	MOVD  tileArgs_cRow(R0), R8
	MOVWU tileArgs_floor(R0), R9
	VDUP  R9, V31.S4
	ADD   R5, R10, R11
	ADD   R5, R11, R12
	ADD   R5, R12, R13
	ADD   R5, R13, R14
	ADD   R5, R14, R15
	BEGIN(V0, V1, V2, V3)
	BEGIN(V4, V5, V6, V7)
	BEGIN(V8, V9, V10, V11)
	BEGIN(V12, V13, V14, V15)
	BEGIN(V16, V17, V18, V19)
	BEGIN(V20, V21, V22, V23)

loop:
	VLD1.P (R1)(R7), [V24.S4, V25.S4, V26.S4, V27.S4]
	ROW(R10, V28, V0, V1, V2, V3)
	ROW(R11, V29, V4, V5, V6, V7)
	ROW(R12, V30, V8, V9, V10, V11)
	ROW(R13, V28, V12, V13, V14, V15)
	ROW(R14, V29, V16, V17, V18, V19)
	ROW(R15, V30, V20, V21, V22, V23)
	SUB    $1, R4
	CBNZ   R4, loop

	END(0, V0, V1, V2, V3)
	END(4, V4, V5, V6, V7)
	END(8, V8, V9, V10, V11)
	END(12, V12, V13, V14, V15)
	END(16, V16, V17, V18, V19)
	END(20, V20, V21, V22, V23)
	RET
