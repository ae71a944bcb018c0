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

// func combine(dst, a, b, c *float32, n int, p, q float32)
TEXT ·combine(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         a+8(FP), SI
	MOVQ         b+16(FP), BX
	MOVQ         c+24(FP), DX
	MOVQ         n+32(FP), CX
	VBROADCASTSS p+40(FP), Y2
	VBROADCASTSS q+44(FP), Y3
	XORQ         AX, AX

loop:
	VMULPS      (SI)(AX*4), Y2, Y0
	VMULPS      (DX)(AX*4), Y3, Y1
	VFMADD231PS (BX)(AX*4), Y0, Y1
	VMOVUPS     Y1, (DI)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         loop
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

// TOTAL writes the sum of Y0's lanes, and moves DI on.
#define TOTAL \
	VEXTRACTF128 $1, Y0, X1 \
	VADDPS       X1, X0, X0 \
	VMOVHLPS     X0, X0, X1 \
	VADDPS       X1, X0, X0 \
	VMOVSHDUP    X0, X1     \
	VADDSS       X1, X0, X0 \
	VMOVSS       X0, (DI)   \
	ADDQ         $4, DI

#define TERM(at, sum) VMOVUPS at(SI)(AX*4), Y4; VFMADD231PS at(DX)(AX*4), Y4, sum

// func dots(dst, rows, x *float32, count, width int)
TEXT ·dots(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ x+16(FP), DX
	MOVQ count+24(FP), CX
	MOVQ width+32(FP), BX

row:
	VXORPS Y0, Y0, Y0
	XORQ   AX, AX

lane:
	TERM(0, Y0)
	ADDQ $8, AX
	CMPQ AX, BX
	JLT  lane

	TOTAL
	LEAQ (SI)(BX*4), SI
	DECQ CX
	JNZ  row
	VZEROUPPER
	RET

// func pickDots(dst, rows *float32, picks *int32, x *float32, count, width int)
TEXT ·pickDots(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), R8
	MOVQ picks+16(FP), R9
	MOVQ x+24(FP), DX
	MOVQ count+32(FP), CX
	MOVQ width+40(FP), BX

row:
	MOVLQSX (R9), SI
	IMULQ   BX, SI
	LEAQ    (R8)(SI*4), SI
	VXORPS  Y0, Y0, Y0
	VXORPS  Y1, Y1, Y1
	XORQ    AX, AX

block:
	TERM(0, Y0); TERM(32, Y1); TERM(64, Y0); TERM(96, Y1)
	ADDQ $32, AX
	CMPQ AX, BX
	JLT  block

	VADDPS Y1, Y0, Y0
	TOTAL
	ADDQ   $4, R9
	DECQ   CX
	JNZ    row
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

// PAIR loads four floats of a row, and those four rows further on.
#define PAIR(low, high, x, y) VMOVUPS low, x; VINSERTF128 $1, high, y, y

// func transpose(dst *float32, dstStride int, src *float32, srcStride, cols int)
TEXT ·transpose(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ dstStride+8(FP), DX
	MOVQ src+16(FP), SI
	MOVQ srcStride+24(FP), BX
	MOVQ cols+32(FP), CX
	LEAQ (BX)(BX*2), R8
	LEAQ (DX)(DX*2), R9

loop:
	LEAQ      (SI)(BX*4), AX
	PAIR((SI), (AX), X0, Y0)
	PAIR((SI)(BX*1), (AX)(BX*1), X1, Y1)
	PAIR((SI)(BX*2), (AX)(BX*2), X2, Y2)
	PAIR((SI)(R8*1), (AX)(R8*1), X3, Y3)
	VUNPCKLPS Y1, Y0, Y4
	VUNPCKHPS Y1, Y0, Y5
	VUNPCKLPS Y3, Y2, Y6
	VUNPCKHPS Y3, Y2, Y7
	VUNPCKLPD Y6, Y4, Y0
	VUNPCKHPD Y6, Y4, Y1
	VUNPCKLPD Y7, Y5, Y2
	VUNPCKHPD Y7, Y5, Y3
	VMOVUPS   Y0, (DI)
	VMOVUPS   Y1, (DI)(DX*1)
	VMOVUPS   Y2, (DI)(DX*2)
	VMOVUPS   Y3, (DI)(R9*1)
	ADDQ      $16, SI
	LEAQ      (DI)(DX*4), DI
	SUBQ      $4, CX
	JGT       loop
	VZEROUPPER
	RET
