//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// func compress(marks *mark, values, floats *float32, groups int) int
TEXT ·compress(SB), NOSPLIT, $0-40
	MOVQ         marks+0(FP), DX
	MOVQ         values+8(FP), DI
	MOVQ         floats+16(FP), SI
	MOVQ         groups+24(FP), CX
	LEAQ         ·packings(SB), R8
	XORQ         R9, R9
	VPXOR        Y0, Y0, Y0
	VBROADCASTSS ·unitsOf+32(SB), Y1

group:
	VMOVUPS   (SI), Y2
	VPCMPEQD  Y2, Y1, Y3
	VPCMPEQD  Y2, Y0, Y4
	VMOVMSKPS Y3, AX
	VMOVMSKPS Y4, BX
	ORL       AX, BX
	XORL      $255, BX
	MOVB      AX, mark_ones(DX)
	MOVB      BX, mark_others(DX)
	SHLL      $5, BX
	VMOVDQU   (R8)(BX*1), Y3
	VPERMPS   Y2, Y3, Y2
	VMOVUPS   Y2, (DI)(R9*4)
	POPCNTL   BX, BX
	ADDQ      BX, R9
	ADDQ      $32, SI
	ADDQ      $mark__size, DX
	DECQ      CX
	JNZ       group
	MOVQ      R9, ret+32(FP)
	VZEROUPPER
	RET

// func expand(floats *float32, marks *mark, values *float32, groups int) int
TEXT ·expand(SB), NOSPLIT, $0-40
	MOVQ floats+0(FP), DI
	MOVQ marks+8(FP), DX
	MOVQ values+16(FP), SI
	MOVQ groups+24(FP), CX
	LEAQ ·spreads(SB), R8
	LEAQ ·unitsOf(SB), R10
	XORQ R9, R9

group:
	MOVBLZX   mark_ones(DX), AX
	MOVBLZX   mark_others(DX), BX
	SHLL      $5, AX
	SHLL      $5, BX
	VMOVDQU   (R8)(BX*1), Y0
	VPERMPS   (SI)(R9*4), Y0, Y1
	VBLENDVPS Y0, (R10)(AX*1), Y1, Y1 // a lane whose spread is negative is 0 or 1
	VMOVUPS   Y1, (DI)
	POPCNTL   BX, BX
	ADDQ      BX, R9
	ADDQ      $32, DI
	ADDQ      $mark__size, DX
	DECQ      CX
	JNZ       group
	MOVQ      R9, ret+32(FP)
	VZEROUPPER
	RET
