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

#define TIMES(row, weight, product) MOVUPS (row)(AX*4), product; MULPS weight, product

// func addFourSSE(c, b0, b1, b2, b3 *float32, weights *[4]float32, n int) int
TEXT ·addFourSSE(SB), NOSPLIT, $0-64
	MOVQ   c+0(FP), DI
	MOVQ   b0+8(FP), R8
	MOVQ   b1+16(FP), R9
	MOVQ   b2+24(FP), R10
	MOVQ   b3+32(FP), R11
	MOVQ   weights+40(FP), SI
	MOVQ   n+48(FP), CX
	MOVSS  (SI), X4
	MOVSS  4(SI), X5
	MOVSS  8(SI), X6
	MOVSS  12(SI), X7
	SHUFPS $0, X4, X4
	SHUFPS $0, X5, X5
	SHUFPS $0, X6, X6
	SHUFPS $0, X7, X7
	XORQ   AX, AX
	ANDQ   $-4, CX
	JZ     done

loop:
	TIMES(R8, X4, X0); TIMES(R9, X5, X1); TIMES(R10, X6, X2); TIMES(R11, X7, X3)
	ADDPS  X1, X0
	ADDPS  X3, X2
	ADDPS  X2, X0
	MOVUPS (DI)(AX*4), X1
	ADDPS  X1, X0
	MOVUPS X0, (DI)(AX*4)
	ADDQ   $4, AX
	CMPQ   AX, CX
	JLT    loop

done:
	MOVQ CX, ret+56(FP)
	RET
