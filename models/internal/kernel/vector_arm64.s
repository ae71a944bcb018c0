//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "neon.h"

// func reluBackward(gradient, activation *float32, n int)
TEXT ·reluBackward(SB), NOSPLIT, $0-24
	MOVD gradient+0(FP), R0
	MOVD activation+8(FP), R1
	MOVD n+16(FP), R2

loop:
	VLD1   (R0), [V0.S4, V1.S4]
	VLD1.P 32(R1), [V2.S4, V3.S4]
	VFCMGT_ZERO(2, 2)
	VFCMGT_ZERO(3, 3)
	VAND   V2.B16, V0.B16, V0.B16
	VAND   V3.B16, V1.B16, V1.B16
	VST1.P [V0.S4, V1.S4], 32(R0)
	SUB    $8, R2
	CBNZ   R2, loop
	RET

// func subtractNext(x, shares *float32, n int)
TEXT ·subtractNext(SB), NOSPLIT, $0-24
	MOVD x+0(FP), R0
	MOVD shares+8(FP), R1
	MOVD n+16(FP), R2
	ADD  $4, R0, R3

loop:
	VLD1   (R0), [V0.S4, V1.S4]
	VLD1.P 32(R3), [V2.S4, V3.S4]
	VLD1.P 32(R1), [V4.S4, V5.S4]
	VFMLS  V2.S4, V4.S4, V0.S4
	VFMLS  V3.S4, V5.S4, V1.S4
	VST1.P [V0.S4, V1.S4], 32(R0)
	SUB    $8, R2
	CBNZ   R2, loop
	RET

#define BROADCAST(field, v) MOVWU field(R5), R6; VDUP R6, v.S4

// func combine(dst, a, b, c *float32, n int, p, q float32)
TEXT ·combine(SB), NOSPLIT, $0-48
	MOVD  dst+0(FP), R0
	MOVD  a+8(FP), R1
	MOVD  b+16(FP), R2
	MOVD  c+24(FP), R3
	MOVD  n+32(FP), R4
	MOVWU p+40(FP), R5
	MOVWU q+44(FP), R6
	VDUP  R5, V3.S4
	VDUP  R6, V4.S4

loop:
	VLD1.P 16(R1), [V0.S4]
	VLD1.P 16(R2), [V1.S4]
	VLD1.P 16(R3), [V2.S4]
	VFMUL(3, 0, 0)
	VFMUL(4, 2, 2)
	VFMLA  V0.S4, V1.S4, V2.S4
	VST1.P [V2.S4], 16(R0)
	SUB    $4, R4
	CBNZ   R4, loop
	RET

// func adam(weights, mean, square, gradient *float32, n int, step *AdamStep)
TEXT ·adam(SB), NOSPLIT, $0-48
	MOVD weights+0(FP), R0
	MOVD mean+8(FP), R1
	MOVD square+16(FP), R2
	MOVD gradient+24(FP), R3
	MOVD n+32(FP), R4
	MOVD step+40(FP), R5
	BROADCAST(AdamStep_Scale, V8)
	BROADCAST(AdamStep_Nudge, V9)
	BROADCAST(AdamStep_Gain1, V10)
	BROADCAST(AdamStep_Gain2, V11)
	BROADCAST(AdamStep_Rate, V12)
	BROADCAST(AdamStep_Epsilon, V13)

loop:
	VLD1.P 16(R3), [V3.S4]
	VMOV   V9.B16, V0.B16
	VFMLA  V3.S4, V8.S4, V0.S4  // g = gradient·scale + nudge
	VLD1   (R1), [V1.S4]
	VFSUB(1, 0, 3)
	VFMLA  V3.S4, V10.S4, V1.S4 // mean += gain1·(g - mean)
	VST1.P [V1.S4], 16(R1)
	VLD1   (R2), [V2.S4]
	VMOV   V2.B16, V3.B16
	VFMLS  V0.S4, V0.S4, V3.S4
	VFMLS  V3.S4, V11.S4, V2.S4 // square -= gain2·(square - g²)
	VST1.P [V2.S4], 16(R2)
	VFSQRT(2, 2)
	VFADD(13, 2, 2)
	VFDIV(2, 1, 1)
	VLD1   (R0), [V4.S4]
	VFMLS  V1.S4, V12.S4, V4.S4 // weights -= rate·mean/(√square + ε)
	VST1.P [V4.S4], 16(R0)
	SUB    $4, R4
	CBNZ   R4, loop
	RET

// DOT writes the dot product of the row at R7 with that from R3 to R9, and moves R0 and R7 on.
#define DOT \
	MOVD    R3, R8                      \
	VEOR    V0.B16, V0.B16, V0.B16      \
	VEOR    V1.B16, V1.B16, V1.B16      \
lane:                                   \
	VLD1.P  32(R7), [V2.S4, V3.S4]      \
	VLD1.P  32(R8), [V4.S4, V5.S4]      \
	VFMLA   V2.S4, V4.S4, V0.S4         \
	VFMLA   V3.S4, V5.S4, V1.S4         \
	CMP     R9, R8                      \
	BLO     lane                        \
	VFADD(1, 0, 0)                      \
	VEXT    $8, V0.B16, V0.B16, V1.B16  \
	VFADD(1, 0, 0)                      \
	VFADDP(0, 0, 0)                     \
	FMOVS.P F0, 4(R0)

// func dots(dst, rows, x *float32, count, width int)
TEXT ·dots(SB), NOSPLIT, $0-40
	MOVD dst+0(FP), R0
	MOVD rows+8(FP), R7
	MOVD x+16(FP), R3
	MOVD count+24(FP), R4
	MOVD width+32(FP), R5
	ADD  R5<<2, R3, R9

row:
	DOT
	SUB  $1, R4
	CBNZ R4, row
	RET

// func pickDots(dst, rows *float32, picks *int32, x *float32, count, width int)
TEXT ·pickDots(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD picks+16(FP), R2
	MOVD x+24(FP), R3
	MOVD count+32(FP), R4
	MOVD width+40(FP), R5
	ADD  R5<<2, R3, R9

row:
	MOVW.P 4(R2), R7
	MUL    R5, R7
	ADD    R7<<2, R1, R7
	DOT
	SUB    $1, R4
	CBNZ   R4, row
	RET

// func blend(dst, rows, weights *float32, count, width int)
TEXT ·blend(SB), NOSPLIT, $0-40
	MOVD dst+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD weights+16(FP), R2
	MOVD count+24(FP), R3
	MOVD width+32(FP), R4
	LSL  $2, R4, R5
	ADD  R3<<2, R2, R3

lane:
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16
	MOVD R1, R6
	MOVD R2, R7

row:
	VLD1R.P 4(R7), [V4.S4]
	VLD1.P  (R6)(R5), [V2.S4, V3.S4]
	VFMLA   V2.S4, V4.S4, V0.S4
	VFMLA   V3.S4, V4.S4, V1.S4
	CMP     R3, R7
	BLO     row

	VST1.P [V0.S4, V1.S4], 32(R0)
	ADD    $32, R1
	SUB    $8, R4
	CBNZ   R4, lane
	RET

// FOUR_BY_FOUR loads four floats from each of the next four rows, and leaves their columns in four registers.
#define FOUR_BY_FOUR(c0, c1, c2, c3) \
	VLD1.P (R5)(R3), [V16.S4]     \
	VLD1.P (R5)(R3), [V17.S4]     \
	VLD1.P (R5)(R3), [V18.S4]     \
	VLD1.P (R5)(R3), [V19.S4]     \
	VZIP1  V17.S4, V16.S4, V20.S4 \
	VZIP2  V17.S4, V16.S4, V21.S4 \
	VZIP1  V19.S4, V18.S4, V22.S4 \
	VZIP2  V19.S4, V18.S4, V23.S4 \
	VZIP1  V22.D2, V20.D2, c0.D2  \
	VZIP2  V22.D2, V20.D2, c1.D2  \
	VZIP1  V23.D2, V21.D2, c2.D2  \
	VZIP2  V23.D2, V21.D2, c3.D2

// func transpose(dst *float32, dstStride int, src *float32, srcStride, cols int)
TEXT ·transpose(SB), NOSPLIT, $0-40
	MOVD dst+0(FP), R0
	MOVD dstStride+8(FP), R1
	MOVD src+16(FP), R2
	MOVD srcStride+24(FP), R3
	MOVD cols+32(FP), R4

loop:
	MOVD   R2, R5
	FOUR_BY_FOUR(V0, V2, V4, V6)
	FOUR_BY_FOUR(V1, V3, V5, V7)
	VST1.P [V0.S4, V1.S4], (R0)(R1)
	VST1.P [V2.S4, V3.S4], (R0)(R1)
	VST1.P [V4.S4, V5.S4], (R0)(R1)
	VST1.P [V6.S4, V7.S4], (R0)(R1)
	ADD    $16, R2
	SUB    $4, R4
	CBNZ   R4, loop
	RET
