//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "neon.h"

// NEON moves bytes where AVX2 moves floats. BYTE_INDICES loads the entry of a table at R4, for the
// byte in R6, into V4 and V5, and turns each lane's number into those of its four bytes.
#define BYTE_CONSTANTS \
	VMOVI $4, V30.B16     \
	MOVD  $0x03020100, R6 \
	VDUP  R6, V31.S4

#define BYTE_INDICES \
	ADD  R6<<5, R4, R6        \
	VLD1 (R6), [V4.S4, V5.S4] \
	VMUL(30, 4, 4)            \
	VMUL(30, 5, 5)            \
	VADD V31.S4, V4.S4, V4.S4 \
	VADD V31.S4, V5.S4, V5.S4

// func compress(marks *mark, values, floats *float32, groups int) int
TEXT ·compress(SB), NOSPLIT, $0-40
	MOVD  marks+0(FP), R0
	MOVD  values+8(FP), R1
	MOVD  floats+16(FP), R2
	MOVD  groups+24(FP), R3
	MOVD  $·packings(SB), R4
	MOVD  $0, R5
	BYTE_CONSTANTS
	MOVD  $0x3f800000, R6
	VDUP  R6, V27.S4                                   // 1
	VMOVQ $0x0008000400020001, $0x0080004000200010, V28 // each lane's bit among the ones
	VSHL  $8, V28.H8, V29.H8                           // and among the others

group:
	VLD1.P 32(R2), [V0.S4, V1.S4]
	VCMEQ  V27.S4, V0.S4, V2.S4
	VCMEQ  V27.S4, V1.S4, V3.S4
	VUZP1  V3.H8, V2.H8, V2.H8
	VBSL   V29.B16, V28.B16, V2.B16 // the bit that each lane has if it is not 0
	VCMTST V0.S4, V0.S4, V3.S4
	VCMTST V1.S4, V1.S4, V4.S4
	VUZP1  V4.H8, V3.H8, V3.H8
	VAND   V3.B16, V2.B16, V2.B16
	VADDV  V2.H8, V2
	VST1.P V2.H[0], 2(R0)
	VMOV   V2.B[1], R6
	BYTE_INDICES
	VTBL   V4.B16, [V0.B16, V1.B16], V4.B16
	VTBL   V5.B16, [V0.B16, V1.B16], V5.B16
	ADD    R5<<2, R1, R6
	VST1   [V4.S4, V5.S4], (R6)
	VCNT   V2.B8, V2.B8
	VMOV   V2.B[1], R6
	ADD    R6, R5
	SUB    $1, R3
	CBNZ   R3, group
	MOVD   R5, ret+32(FP)
	RET

// func expand(floats *float32, marks *mark, values *float32, groups int) int
TEXT ·expand(SB), NOSPLIT, $0-40
	MOVD floats+0(FP), R0
	MOVD marks+8(FP), R1
	MOVD values+16(FP), R2
	MOVD groups+24(FP), R3
	MOVD $·spreads(SB), R4
	MOVD $·unitsOf(SB), R7
	MOVD $0, R5
	BYTE_CONSTANTS

group:
	MOVBU.P 1(R1), R6
	ADD     R6<<5, R7, R6
	VLD1    (R6), [V2.S4, V3.S4]
	ADD     R5<<2, R2, R6
	VLD1    (R6), [V0.S4, V1.S4]
	MOVBU.P 1(R1), R6
	FMOVD   R6, F6
	BYTE_INDICES
	VTBX    V4.B16, [V0.B16, V1.B16], V2.B16 // a lane whose spread is negative stays 0 or 1
	VTBX    V5.B16, [V0.B16, V1.B16], V3.B16
	VST1.P  [V2.S4, V3.S4], 32(R0)
	VCNT    V6.B8, V6.B8
	FMOVD   F6, R6
	ADD     R6, R5
	SUB     $1, R3
	CBNZ    R3, group
	MOVD    R5, ret+32(FP)
	RET
