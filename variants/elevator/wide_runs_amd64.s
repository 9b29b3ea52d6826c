//go:build !purego

#include "textflag.h"

// This is runs_amd64.s, which explains the method and holds its tables, with one vector for a block in place of two.

// VECTOR adds the entries of 64 digits to Z8, and marks in plain those that cannot save.
#define VECTOR(offset, plain) \
	VPSHUFB  (offset+2)(SI), Z14, Z0 \
	VPXORQ   (offset+1)(SI), Z0, Z0 \
	VPSHUFB  Z0, Z13, Z0 \
	VPADDB   Z0, Z8, Z8 \
	VPADDB   (offset)(SI), Z0, Z0 \
	VPMOVB2M Z0, K1 \
	KMOVQ    K1, plain

#define SETTLE(plain) \
	LEAQ    (plain)(plain*1), BX \
	ANDQ    R9, BX \
	ADDQ    R8, R8 \
	SBBQ    plain, BX \
	XORQ    R9, BX \
	ANDNQ   BX, plain, R8 \
	POPCNTQ R8, BX \
	ADDQ    BX, R11

#define THREE(offset) \
	VECTOR(offset, R12) \
	SETTLE(AX) \
	VECTOR(offset+64, AX) \
	SETTLE(DX) \
	VECTOR(offset+128, DX) \
	SETTLE(R12)

#define GATHER \
	VPANDQ  Z12, Z8, Z8 \
	VPSADBW Z11, Z8, Z8 \
	VPADDQ  Z8, Z10, Z10

#define BROADCAST(value, vector) \
	MOVL         value, AX \
	VPBROADCASTB AX, vector

// func wideRunBlocks(before *byte, blocks int, saved *uint64) int
TEXT ·wideRunBlocks(SB), NOSPLIT, $0-32
	MOVQ before+0(FP), SI
	MOVQ blocks+8(FP), CX
	MOVQ saved+16(FP), DI
	MOVQ (DI), R8
	MOVQ $0x5555555555555555, R9

	BROADCAST($63, Z12)
	BROADCAST($-72, Z7)
	BROADCAST($-6, Z6)
	VBROADCASTI32X4 ·runFolds(SB), Z14
	VBROADCASTI32X4 ·runEntries(SB), Z13
	VPXOR           Y11, Y11, Y11
	VPXOR           Y10, Y10, Y10

	XORL AX, AX
	XORL DX, DX
	MOVQ $-64, R11

batch:
	CMPQ      CX, $12
	JLT       rest
	VMOVDQA64 Z7, Z8
	THREE(0)
	THREE(192)
	THREE(384)
	THREE(576)
	GATHER
	ADDQ      $768, SI
	SUBQ      $12, CX
	JMP       batch

block:
	SETTLE(AX)
	MOVQ      DX, AX
	VMOVDQA64 Z6, Z8
	VECTOR(0, DX)
	GATHER
	ADDQ      $64, SI

rest:
	DECQ CX
	JGE  block
	SETTLE(AX)
	SETTLE(DX)

	VEXTRACTI64X4 $1, Z10, Y0
	VPADDQ        Y0, Y10, Y10
	VEXTRACTI128  $1, Y10, X0
	VPADDQ        X0, X10, X0
	VPSRLDQ       $8, X0, X1
	VPADDQ        X1, X0, X0
	VMOVQ         X0, AX
	VZEROUPPER
	SUBQ          R11, AX
	MOVQ          R8, (DI)
	MOVQ          AX, ret+24(FP)
	RET
