//go:build !noasm

#include "textflag.h"

// A row is two registers, so each function does its work for the bytes from 0 and again from 32.

// Eight floats from 4-n have a 1 at n alone.
DATA oneHot<>+16(SB)/4, $1.0
GLOBL oneHot<>(SB), RODATA|NOPTR, $48
#define ONE oneHot<>+16(SB)

DATA bounds<>+0(SB)/4, $0.005
DATA bounds<>+4(SB)/4, $200.0
GLOBL bounds<>(SB), RODATA|NOPTR, $8

// func hasAVX2() bool
TEXT ·hasAVX2(SB), NOSPLIT, $0-1
	MOVB $0, ret+0(FP)
	MOVL $1, AX
	CPUID
	NOTL CX
	TESTL $(3<<27), CX // AVX, and XGETBV
	JNZ  done
	XORL CX, CX
	XGETBV
	NOTL AX
	TESTL $6, AX // the system saves the registers
	JNZ  done
	MOVL $7, AX
	CPUID
	BTL  $5, BX
	SETCS ret+0(FP)
done:
	RET

// ROWS loads the table's rows for the ranks i and i+4.
#define ROWS(i, X, Y) \
	MOVBLZX (i)(CX), AX; \
	MOVBLZX (i+4)(CX), DX; \
	ADDL AX, AX; \
	ADDL DX, DX; \
	VMOVUPS (BX)(AX*8), X; \
	VINSERTF128 $1, (BX)(DX*8), Y, Y

#define BOUND(at, Y) \
	VMULPS (at)(SI), Y, Y; \
	VMAXPS Y14, Y, Y; \
	VMINPS Y13, Y, Y; \
	VMOVUPS Y, (at)(DI)

#define WEIGH(at) \
	ROWS(at/4, X0, Y0); \
	ROWS(at/4+1, X1, Y1); \
	ROWS(at/4+2, X2, Y2); \
	ROWS(at/4+3, X3, Y3); \
	VUNPCKLPS Y1, Y0, Y4; \
	VUNPCKHPS Y1, Y0, Y5; \
	VUNPCKLPS Y3, Y2, Y6; \
	VUNPCKHPS Y3, Y2, Y7; \
	VUNPCKLPD Y6, Y4, Y0; \
	VUNPCKHPD Y6, Y4, Y1; \
	VUNPCKLPD Y7, Y5, Y2; \
	VUNPCKHPD Y7, Y5, Y3; \
	BOUND(at, Y0); \
	BOUND(at+64, Y1); \
	BOUND(at+128, Y2); \
	BOUND(at+192, Y3)

TEXT ·weighAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ table+16(FP), BX
	MOVQ offsets+24(FP), CX
	VBROADCASTSS bounds<>+0(SB), Y14
	VBROADCASTSS bounds<>+4(SB), Y13
	WEIGH(0)
	WEIGH(32)
	VZEROUPPER
	RET

#define SCALE(n) \
	VBROADCASTSS (4*n)(BX), Y0; \
	VMULPS (64*n)(SI), Y0, Y1; \
	VMULPS (64*n+32)(SI), Y0, Y2; \
	VMOVUPS Y1, (64*n)(DI); \
	VMOVUPS Y2, (64*n+32)(DI)

TEXT ·scaleAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ by+16(FP), BX
	SCALE(0)
	SCALE(1)
	SCALE(2)
	SCALE(3)
	VZEROUPPER
	RET

// ADD adds a product to a sum, unfused.
#define ADD(a, b, sum) \
	VMULPS a, b, Y10; \
	VADDPS Y10, sum, sum

#define CONVOLVE(at) \
	VMOVUPS (at)(SI), Y0; \
	VMOVUPS (at+64)(SI), Y1; \
	VMOVUPS (at+128)(SI), Y2; \
	VMOVUPS (at+192)(SI), Y3; \
	VMOVUPS (at)(BX), Y4; \
	VMOVUPS (at+64)(BX), Y5; \
	VMOVUPS (at+128)(BX), Y6; \
	VADDPS (at+192)(BX), Y3, Y3; \
	ADD(Y2, Y4, Y3); \
	ADD(Y1, Y5, Y3); \
	ADD(Y0, Y6, Y3); \
	VADDPS Y6, Y2, Y2; \
	ADD(Y1, Y4, Y2); \
	ADD(Y0, Y5, Y2); \
	VADDPS Y5, Y1, Y1; \
	ADD(Y0, Y4, Y1); \
	VADDPS Y4, Y0, Y0; \
	VMOVUPS Y0, (at)(DI); \
	VMOVUPS Y1, (at+64)(DI); \
	VMOVUPS Y2, (at+128)(DI); \
	VMOVUPS Y3, (at+192)(DI)

TEXT ·convolveAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	CONVOLVE(0)
	CONVOLVE(32)
	VZEROUPPER
	RET

#define FEWER(at, Y, sum) \
	VDIVPS Y0, Y, Y; \
	VADDPS Y, sum, sum; \
	VSUBPS Y, Y9, Y10; \
	VMOVUPS Y10, (at)(DX)

// SHARE first has Yn be 1 at the ranks of n cards, then the weight of the others' holding
// all but n, and then the weight of this hand's holding n or more.
#define SHARE(at) \
	VPMOVZXBD (at/4)(CX), Y5; \
	VPERMPS oneHot<>+16(SB), Y5, Y0; \
	VPERMPS oneHot<>+12(SB), Y5, Y1; \
	VPERMPS oneHot<>+8(SB), Y5, Y2; \
	VPERMPS oneHot<>+4(SB), Y5, Y3; \
	VPERMPS oneHot<>+0(SB), Y5, Y4; \
	VMOVUPS (at)(BX), Y5; \
	VMOVUPS (at+64)(BX), Y6; \
	VMOVUPS (at+128)(BX), Y7; \
	ADD(Y5, Y1, Y0); \
	ADD(Y6, Y2, Y0); \
	ADD(Y7, Y3, Y0); \
	ADD((at+192)(BX), Y4, Y0); \
	ADD(Y5, Y2, Y1); \
	ADD(Y6, Y3, Y1); \
	ADD(Y7, Y4, Y1); \
	ADD(Y5, Y3, Y2); \
	ADD(Y6, Y4, Y2); \
	ADD(Y5, Y4, Y3); \
	VMULPS (at+192)(SI), Y4, Y4; \
	VMULPS (at+128)(SI), Y3, Y3; \
	VMULPS (at+64)(SI), Y2, Y2; \
	VMULPS (at)(SI), Y1, Y1; \
	VADDPS Y4, Y3, Y3; \
	VADDPS Y3, Y2, Y2; \
	VADDPS Y2, Y1, Y1; \
	VADDPS Y1, Y0, Y0; \
	FEWER(at, Y1, Y11); \
	FEWER(at+64, Y2, Y12); \
	FEWER(at+128, Y3, Y13); \
	FEWER(at+192, Y4, Y14); \
	VADDPS Y2, Y1, Y1; \
	VADDPS Y3, Y1, Y1; \
	VADDPS Y4, Y1, Y1; \
	VMOVUPS Y1, (at)(DI)

TEXT ·shareAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ fewer+8(FP), DX
	MOVQ own+16(FP), SI
	MOVQ others+24(FP), BX
	MOVQ cards+32(FP), CX
	VBROADCASTSS ONE, Y9
	VXORPS Y11, Y11, Y11
	VXORPS Y12, Y12, Y12
	VXORPS Y13, Y13, Y13
	VXORPS Y14, Y14, Y14
	SHARE(0)
	SHARE(32)
	VHADDPS Y12, Y11, Y11
	VHADDPS Y14, Y13, Y13
	VHADDPS Y13, Y11, Y11
	VEXTRACTF128 $1, Y11, X12
	VADDPS X12, X11, X11
	VMOVUPS X11, 64(DI)
	VZEROUPPER
	RET

#define OFFSET(at) \
	VMOVUPS (at)(BX), Y0; \
	VSUBPS (at)(CX), Y0, Y0; \
	VADDPS (at)(SI), Y0, Y0; \
	VMAXPS Y1, Y0, Y0; \
	VMOVUPS Y0, (at)(DI)

TEXT ·offsetAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ plus+16(FP), BX
	MOVQ minus+24(FP), CX
	VXORPS Y1, Y1, Y1
	OFFSET(0)
	OFFSET(32)
	VZEROUPPER
	RET

// DOWN turns each block of four lanes into the products of those above each, and puts the block's own in every lane of all.
#define DOWN(Y, all) \
	VPALIGNR $4, Y, Y9, Y10; \
	VMULPS Y10, Y, Y; \
	VPALIGNR $8, Y, Y9, Y10; \
	VMULPS Y10, Y, Y; \
	VPERMILPS $0, Y, all; \
	VPALIGNR $4, Y, Y9, Y

// UP does the same for the products up to each lane.
#define UP(Y, all) \
	VPALIGNR $12, Y9, Y, Y10; \
	VMULPS Y10, Y, Y; \
	VPALIGNR $8, Y9, Y, Y10; \
	VMULPS Y10, Y, Y; \
	VPERMILPS $0xff, Y, all

// JOIN multiplies a register's two scans, and gives each block the product of the other one. It leaves the
// products of both blocks in downAll and upAll, for the other register.
#define JOIN(down, up, downAll, upAll) \
	VPERM2F128 $0x01, downAll, downAll, Y10; \
	VPERM2F128 $0x01, upAll, upAll, Y11; \
	VMULPS up, down, down; \
	VBLENDPS $0xf0, Y11, Y10, up; \
	VMULPS up, down, down; \
	VMULPS Y10, downAll, downAll; \
	VMULPS Y11, upAll, upAll

TEXT ·productsAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ above+8(FP), SI
	MOVQ upTo+16(FP), BX
	VBROADCASTSS ONE, Y9
	VMOVUPS (SI), Y0
	VMOVUPS 32(SI), Y1
	VMOVUPS (BX), Y2
	VMOVUPS 32(BX), Y3
	DOWN(Y0, Y4)
	DOWN(Y1, Y5)
	UP(Y2, Y6)
	UP(Y3, Y7)
	JOIN(Y0, Y2, Y4, Y6)
	JOIN(Y1, Y3, Y5, Y7)
	VMULPS Y5, Y0, Y0
	VMULPS Y6, Y1, Y1
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VZEROUPPER
	RET
