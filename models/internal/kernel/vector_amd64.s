//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// func reluBackward(gradient, activation *float32, n int)
TEXT ·reluBackward(SB), NOSPLIT, $0-24
	MOVQ   gradient+0(FP), DI
	MOVQ   activation+8(FP), DX
	MOVQ   n+16(FP), CX
	XORQ   AX, AX
	VXORPS Y0, Y0, Y0

loop:
	VCMPPS  $1, (DX)(AX*4), Y0, Y1 // 0 < activation
	VANDPS  (DI)(AX*4), Y1, Y1
	VMOVUPS Y1, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop
	VZEROUPPER
	RET

// func subtractNext(x, shares *float32, n int)
TEXT ·subtractNext(SB), NOSPLIT, $0-24
	MOVQ x+0(FP), DI
	MOVQ shares+8(FP), SI
	MOVQ n+16(FP), CX
	XORQ AX, AX

loop:
	VMOVUPS      (DI)(AX*4), Y0
	VMOVUPS      (SI)(AX*4), Y1
	VFNMADD231PS 4(DI)(AX*4), Y1, Y0
	VMOVUPS      Y0, (DI)(AX*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VZEROUPPER
	RET

// func adam(weights, mean, square, gradient *float32, n int, step *AdamStep)
TEXT ·adam(SB), NOSPLIT, $0-48
	MOVQ         weights+0(FP), DI
	MOVQ         mean+8(FP), R8
	MOVQ         square+16(FP), R9
	MOVQ         gradient+24(FP), SI
	MOVQ         n+32(FP), CX
	MOVQ         step+40(FP), BX
	VBROADCASTSS AdamStep_Scale(BX), Y8
	VBROADCASTSS AdamStep_Nudge(BX), Y9
	VBROADCASTSS AdamStep_Gain1(BX), Y10
	VBROADCASTSS AdamStep_Gain2(BX), Y11
	VBROADCASTSS AdamStep_Rate(BX), Y12
	VBROADCASTSS AdamStep_Epsilon(BX), Y13
	XORQ         AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VFMADD213PS  Y9, Y8, Y0       // g = gradient·scale + nudge
	VMOVUPS      (R8)(AX*4), Y1
	VSUBPS       Y1, Y0, Y3
	VFMADD231PS  Y3, Y10, Y1      // mean += gain1·(g - mean)
	VMOVUPS      Y1, (R8)(AX*4)
	VMOVUPS      (R9)(AX*4), Y2
	VFMSUB213PS  Y2, Y0, Y0
	VFMADD231PS  Y0, Y11, Y2      // square += gain2·(g² - square)
	VMOVUPS      Y2, (R9)(AX*4)
	VSQRTPS      Y2, Y2
	VADDPS       Y13, Y2, Y2
	VDIVPS       Y2, Y1, Y1
	VMOVUPS      (DI)(AX*4), Y4
	VFNMADD231PS Y1, Y12, Y4      // weights -= rate·mean/(√square + ε)
	VMOVUPS      Y4, (DI)(AX*4)
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          loop
	VZEROUPPER
	RET

#define DOT(at, sum) VMOVUPS at(SI)(AX*1), Y4; VFMADD231PS at(DX)(AX*1), Y4, sum

// func addDots(dst, rows *float32, picks *int32, x *float32, count, width int)
TEXT ·addDots(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), R8
	MOVQ picks+16(FP), R9
	MOVQ x+24(FP), DX
	MOVQ count+32(FP), CX
	MOVQ width+40(FP), BX
	SHLQ $2, BX
	MOVQ BX, R11
	ANDQ $-128, R11 // this much goes into four sums, which need not wait for each other
	XORQ R10, R10

row:
	MOVQ  R10, SI
	TESTQ R9, R9
	JZ    picked
	MOVL  (R9)(R10*4), SI

picked:
	IMULQ  BX, SI
	ADDQ   R8, SI
	VXORPS Y0, Y0, Y0
	XORQ   AX, AX
	TESTQ  R11, R11
	JZ     lane
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

four:
	DOT(0, Y0); DOT(32, Y1); DOT(64, Y2); DOT(96, Y3)
	ADDQ   $128, AX
	CMPQ   AX, R11
	JLT    four
	VADDPS Y1, Y0, Y0
	VADDPS Y3, Y2, Y2
	VADDPS Y2, Y0, Y0
	JMP    test

lane:
	DOT(0, Y0)
	ADDQ $32, AX

test:
	CMPQ AX, BX
	JLT  lane

	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VADDSS       X1, X0, X0
	VADDSS       (DI)(R10*4), X0, X0
	VMOVSS       X0, (DI)(R10*4)
	INCQ         R10
	CMPQ         R10, CX
	JLT          row
	VZEROUPPER
	RET

// func blend(dst, rows, weights *float32, count, width int)
TEXT ·blend(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ weights+16(FP), DX
	MOVQ count+24(FP), CX
	MOVQ width+32(FP), BX
	XORQ AX, AX

lane:
	VXORPS Y0, Y0, Y0
	LEAQ   (SI)(AX*4), R8
	XORQ   R9, R9

row:
	VBROADCASTSS (DX)(R9*4), Y1
	VFMADD231PS  (R8), Y1, Y0
	LEAQ         (R8)(BX*4), R8
	INCQ         R9
	CMPQ         R9, CX
	JLT          row

	VMOVUPS Y0, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, BX
	JLT     lane
	VZEROUPPER
	RET

// func Prefetch(floats []float32)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ floats_base+0(FP), SI
	MOVQ floats_len+8(FP), CX

line:
	PREFETCHT0 (SI)
	ADDQ       $64, SI
	SUBQ       $16, CX
	JGT        line
	RET
