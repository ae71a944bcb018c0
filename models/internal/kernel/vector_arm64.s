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

// func addDots(dst, rows *float32, picks *int32, x *float32, count, width int)
TEXT ·addDots(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD rows+8(FP), R1
	MOVD picks+16(FP), R2
	MOVD x+24(FP), R3
	MOVD count+32(FP), R4
	MOVD width+40(FP), R5
	LSL  $2, R5
	ADD  R5, R3, R9
	MOVD $0, R6

row:
	MOVD  R6, R7
	CBZ   R2, picked
	MOVWU (R2)(R6<<2), R7

picked:
	MADD R5, R1, R7, R7
	MOVD R3, R8
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16

lane:
	VLD1.P 32(R7), [V2.S4, V3.S4]
	VLD1.P 32(R8), [V4.S4, V5.S4]
	VFMLA  V2.S4, V4.S4, V0.S4
	VFMLA  V3.S4, V5.S4, V1.S4
	CMP    R9, R8
	BLO    lane

	VFADD(1, 0, 0)
	VEXT    $8, V0.B16, V0.B16, V1.B16
	VFADD(1, 0, 0)
	VFADDP(0, 0, 0)
	FMOVS   (R0), F1
	FADDS   F1, F0
	FMOVS.P F0, 4(R0)
	ADD     $1, R6
	CMP     R4, R6
	BLT     row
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

// func Prefetch(floats []float32)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVD floats_base+0(FP), R0
	MOVD floats_len+8(FP), R1

line:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	SUBS $16, R1
	BGT  line
	RET
