//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// A tile keeps two vectors of sums for each of its rows. SI walks A's first four
// rows and R13 the rest, DI walks B, and DX walks C.
#define LOAD_ARGS \
	MOVQ t+0(FP), AX           \
	MOVQ tileArgs_a(AX), SI    \
	MOVQ tileArgs_b(AX), DI    \
	MOVQ tileArgs_c(AX), DX    \
	MOVQ tileArgs_bias(AX), BX \
	MOVQ tileArgs_k(AX), CX    \
	MOVQ tileArgs_aRow(AX), R8 \
	MOVQ tileArgs_aCol(AX), R9 \
	MOVQ tileArgs_bRow(AX), R10 \
	MOVQ tileArgs_cRow(AX), R11 \
	LEAQ (R8)(R8*2), R12       \
	LEAQ (SI)(R8*4), R13

#define COPY_BIAS(bias0, bias1, sum0, sum1) \
	VMOVAPS bias0, sum0 \
	VMOVAPS bias1, sum1

#define ROW(at, a, b0, b1, sum0, sum1) \
	VBROADCASTSS at, a       \
	VFMADD231PS  b0, a, sum0 \
	VFMADD231PS  b1, a, sum1

#define NEXT \
	ADDQ R9, SI  \
	ADDQ R9, R13 \
	ADDQ R10, DI \
	DECQ CX

// In this order VMAXPS lets a NaN through, so that training notices it.
#define STORE(floor, sum0, sum1, width) \
	VMAXPS  sum0, floor, sum0 \
	VMAXPS  sum1, floor, sum1 \
	VMOVUPS sum0, (DX)        \
	VMOVUPS sum1, width(DX)   \
	ADDQ    R11, DX

// func tileAVX2(t *tileArgs)
TEXT ·tileAVX2(SB), NOSPLIT, $0-8
	LOAD_ARGS
	VMOVUPS (BX), Y0
	VMOVUPS 32(BX), Y1
	COPY_BIAS(Y0, Y1, Y2, Y3)
	COPY_BIAS(Y0, Y1, Y4, Y5)
	COPY_BIAS(Y0, Y1, Y6, Y7)
	COPY_BIAS(Y0, Y1, Y8, Y9)
	COPY_BIAS(Y0, Y1, Y10, Y11)

loop:
	VMOVUPS (DI), Y12
	VMOVUPS 32(DI), Y13
	ROW((SI), Y14, Y12, Y13, Y0, Y1)
	ROW((SI)(R8*1), Y15, Y12, Y13, Y2, Y3)
	ROW((SI)(R8*2), Y14, Y12, Y13, Y4, Y5)
	ROW((SI)(R12*1), Y15, Y12, Y13, Y6, Y7)
	ROW((R13), Y14, Y12, Y13, Y8, Y9)
	ROW((R13)(R8*1), Y15, Y12, Y13, Y10, Y11)
	NEXT
	JNZ loop

	VBROADCASTSS tileArgs_floor(AX), Y12
	STORE(Y12, Y0, Y1, 32)
	STORE(Y12, Y2, Y3, 32)
	STORE(Y12, Y4, Y5, 32)
	STORE(Y12, Y6, Y7, 32)
	STORE(Y12, Y8, Y9, 32)
	STORE(Y12, Y10, Y11, 32)
	VZEROUPPER
	RET

// func tileAVX512(t *tileArgs)
TEXT ·tileAVX512(SB), NOSPLIT, $0-8
	LOAD_ARGS
	VMOVUPS (BX), Z0
	VMOVUPS 64(BX), Z1
	COPY_BIAS(Z0, Z1, Z2, Z3)
	COPY_BIAS(Z0, Z1, Z4, Z5)
	COPY_BIAS(Z0, Z1, Z6, Z7)
	COPY_BIAS(Z0, Z1, Z8, Z9)
	COPY_BIAS(Z0, Z1, Z10, Z11)
	COPY_BIAS(Z0, Z1, Z12, Z13)
	COPY_BIAS(Z0, Z1, Z14, Z15)

loop:
	VMOVUPS (DI), Z16
	VMOVUPS 64(DI), Z17
	ROW((SI), Z18, Z16, Z17, Z0, Z1)
	ROW((SI)(R8*1), Z19, Z16, Z17, Z2, Z3)
	ROW((SI)(R8*2), Z18, Z16, Z17, Z4, Z5)
	ROW((SI)(R12*1), Z19, Z16, Z17, Z6, Z7)
	ROW((R13), Z18, Z16, Z17, Z8, Z9)
	ROW((R13)(R8*1), Z19, Z16, Z17, Z10, Z11)
	ROW((R13)(R8*2), Z18, Z16, Z17, Z12, Z13)
	ROW((R13)(R12*1), Z19, Z16, Z17, Z14, Z15)
	NEXT
	JNZ loop

	VBROADCASTSS tileArgs_floor(AX), Z16
	STORE(Z16, Z0, Z1, 64)
	STORE(Z16, Z2, Z3, 64)
	STORE(Z16, Z4, Z5, 64)
	STORE(Z16, Z6, Z7, 64)
	STORE(Z16, Z8, Z9, 64)
	STORE(Z16, Z10, Z11, 64)
	STORE(Z16, Z12, Z13, 64)
	STORE(Z16, Z14, Z15, 64)
	VZEROUPPER
	RET

// func reluBackwardAVX2(dst, gradient, activation *float32, n int)
TEXT ·reluBackwardAVX2(SB), NOSPLIT, $0-32
	MOVQ   dst+0(FP), DI
	MOVQ   gradient+8(FP), SI
	MOVQ   activation+16(FP), DX
	MOVQ   n+24(FP), CX
	XORQ   AX, AX
	VXORPS Y0, Y0, Y0

loop:
	VCMPPS  $1, (DX)(AX*4), Y0, Y1 // 0 < activation
	VANDPS  (SI)(AX*4), Y1, Y1
	VMOVUPS Y1, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop
	VZEROUPPER
	RET

// func adamAVX2(weights, mean, square, gradient *float32, n int, step *AdamStep)
TEXT ·adamAVX2(SB), NOSPLIT, $0-48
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

// func dotsAVX2(dst, rows, x *float32, count, width int)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ x+16(FP), DX
	MOVQ count+24(FP), CX
	MOVQ width+32(FP), BX

row:
	VXORPS Y0, Y0, Y0
	XORQ   AX, AX

lane:
	VMOVUPS     (SI)(AX*4), Y1
	VFMADD231PS (DX)(AX*4), Y1, Y0
	ADDQ        $8, AX
	CMPQ        AX, BX
	JLT         lane

	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VADDSS       X1, X0, X0
	VMOVSS       X0, (DI)
	ADDQ         $4, DI
	LEAQ         (SI)(BX*4), SI
	DECQ         CX
	JNZ          row
	VZEROUPPER
	RET

// func blendAVX2(dst, rows, weights *float32, count, width int)
TEXT ·blendAVX2(SB), NOSPLIT, $0-40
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
