//go:build !purego

#include "textflag.h"

// The cost of a digit alone is min(d, 9-d).
DATA ·planeCosts+0(SB)/8, $0x0203040403020100
DATA ·planeCosts+8(SB)/8, $0x0000000000000001
GLOBL ·planeCosts(SB), RODATA|NOPTR, $16

// The lower four bits are set for a high digit, and the upper four for a 4 or a 5.
DATA ·planeKinds+0(SB)/8, $0x0f0ffff000000000
DATA ·planeKinds+8(SB)/8, $0x0000000000000f0f
GLOBL ·planeKinds(SB), RODATA|NOPTR, $16

DATA ·planeReversal+0(SB)/8, $0x0001020304050607
DATA ·planeReversal+8(SB)/8, $0x08090a0b0c0d0e0f
GLOBL ·planeReversal(SB), RODATA|NOPTR, $16

// Where two transposed vectors have the bytes of each block's mask of high digits. The other masks lie 4 further on.
DATA ·planePlaces+0(SB)/8, $0x3830282018100800
DATA ·planePlaces+8(SB)/8, $0x3931292119110901
DATA ·planePlaces+16(SB)/8, $0x3a322a221a120a02
DATA ·planePlaces+24(SB)/8, $0x3b332b231b130b03
DATA ·planePlaces+32(SB)/8, $0x7870686058504840
DATA ·planePlaces+40(SB)/8, $0x7971696159514941
DATA ·planePlaces+48(SB)/8, $0x7a726a625a524a42
DATA ·planePlaces+56(SB)/8, $0x7b736b635b534b43
GLOBL ·planePlaces(SB), RODATA|NOPTR, $64

// BLOCK adds the costs of 64 digits to sum, and puts their kinds into two of the bits of each byte of kinds.
#define BLOCK(offset, bits, sum, kinds) \
	VMOVDQU64  (offset)(SI), Z0 \
	VPSHUFB    Z0, Z16, Z1 \
	VPADDB     Z1, sum, sum \
	VPSHUFB    Z0, Z17, Z0 \
	VPTERNLOGQ $0xd8, bits, Z0, kinds

// FOUR gathers four blocks, and transposes each eight bytes, so that a byte has one bit of eight neighbours.
#define FOUR(offset, sum, kinds) \
	VMOVDQU64      (offset)(SI), Z0 \
	VPSHUFB        Z0, Z16, sum \
	VPSHUFB        Z0, Z17, kinds \
	BLOCK(offset+64, Z18, sum, kinds) \
	BLOCK(offset+128, Z19, sum, kinds) \
	BLOCK(offset+192, Z20, sum, kinds) \
	VPSHUFB        Z21, kinds, kinds \
	VGF2P8AFFINEQB $0, kinds, Z22, kinds

#define BROADCAST(value, vector) \
	MOVQ         value, AX \
	VPBROADCASTQ AX, vector

// func planeGroups(digits *byte, groups int, state *planes) int
TEXT ·planeGroups(SB), NOSPLIT, $0-32
	MOVQ         digits+0(FP), SI
	MOVQ         groups+8(FP), CX
	MOVQ         state+16(FP), DI
	VPBROADCASTQ (DI), Z12        // the masks of the group before: its high digits,
	VPBROADCASTQ 8(DI), Z13       // and its 4s and 5s
	MOVQ         16(DI), R8

	VBROADCASTI32X4 ·planeCosts(SB), Z16
	VBROADCASTI32X4 ·planeKinds(SB), Z17
	BROADCAST($0x2222222222222222, Z18)
	BROADCAST($0x4444444444444444, Z19)
	BROADCAST($0x8888888888888888, Z20)
	VBROADCASTI32X4 ·planeReversal(SB), Z21
	BROADCAST($0x8040201008040201, Z22)
	VMOVDQU64       ·planePlaces(SB), Z23
	BROADCAST($0x0404040404040404, Z24)
	VPADDB          Z23, Z24, Z24
	BROADCAST($0x5555555555555555, Z25) // the even places
	BROADCAST($-1, Z26)
	VPXOR           Y11, Y11, Y11       // zero
	VPXOR           Y10, Y10, Y10       // moves, in eight lanes

group:
	FOUR(0, Z8, Z4)
	FOUR(256, Z9, Z5)
	VPADDB    Z9, Z8, Z8
	VPSADBW   Z11, Z8, Z8
	VMOVDQA64 Z4, Z6
	VPERMT2B  Z5, Z23, Z6 // a lane for each block, of its high digits,
	VPERMT2B  Z5, Z24, Z4 // and of its 4s and 5s

	VALIGNQ   $7, Z12, Z6, Z2
	VPSHLDQ   $1, Z2, Z6, Z1  // the digit before is high,
	VPSHLDQ   $2, Z2, Z6, Z2  // the one before that is,
	VALIGNQ   $7, Z13, Z4, Z3
	VPSHLDQ   $1, Z3, Z4, Z3  // the digit before is a 4 or a 5
	VMOVDQA64 Z6, Z12
	VMOVDQA64 Z4, Z13

	// A move is added wherever a high digit meets a low one.
	VPXORQ   Z6, Z1, Z0
	VPOPCNTQ Z0, Z7
	VPADDQ   Z7, Z8, Z8

	// A 4 or a 5 that is unlike both of its neighbours may save one. Z0 marks the digits that follow no such digit.
	VPTERNLOGQ $0x60, Z2, Z1, Z3 // Z3 & (Z1 ^ Z2)
	VPTERNLOGQ $0x3f, Z3, Z3, Z0 // ^(Z0 & Z3)

	// This is SETTLE of runs_amd64.s in each lane, at first as if no digit before a lane had saved.
	VPADDQ Z0, Z0, Z1
	VPANDQ Z25, Z1, Z1
	VPSUBQ Z0, Z1, Z1

	// A lane whose last digit saves makes a carry, and one that is a single run passes it on.
	VPANDNQ   Z1, Z0, Z2
	VPMOVQ2M  Z2, K1
	VPTESTNMQ Z0, Z0, K2
	KMOVB     K1, AX
	KMOVB     K2, BX
	LEAQ      (R8)(AX*2), R8
	ADDQ      BX, R8
	XORQ      BX, R8
	KMOVB     R8, K1
	SHRQ      $8, R8

	VPADDQ     Z26, Z1, K1, Z1
	VPTERNLOGQ $0x06, Z25, Z1, Z0 // ^Z0 & (Z1 ^ Z25): the digits that save
	VPOPCNTQ   Z0, Z0
	VPSUBQ     Z0, Z8, Z8
	VPADDQ     Z8, Z10, Z10

	ADDQ $512, SI
	DECQ CX
	JG   group

	VALIGNQ $7, Z12, Z12, Z12
	VALIGNQ $7, Z13, Z13, Z13
	VMOVQ   X12, (DI)
	VMOVQ   X13, 8(DI)
	MOVQ    R8, 16(DI)

	VEXTRACTI64X4 $1, Z10, Y0
	VPADDQ        Y0, Y10, Y10
	VEXTRACTI128  $1, Y10, X0
	VPADDQ        X0, X10, X0
	VPSRLDQ       $8, X0, X1
	VPADDQ        X1, X0, X0
	VMOVQ         X0, AX
	VZEROUPPER
	MOVQ          AX, ret+24(FP)
	RET
