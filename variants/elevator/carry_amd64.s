//go:build !purego

#include "textflag.h"

// min(t, 10-t) by t-1, modulo 16. The top bit flags t = 5.
DATA costs<>+0(SB)/8, $0x0203048504030201
DATA costs<>+8(SB)/8, $0x0000000000000001
GLOBL costs<>(SB), RODATA|NOPTR, $16

// VECTOR adds the costs of 32 digits to Y9. It marks in nextLow those that come before
// a digit below 5, and in ties those with t = 5.
#define VECTOR(offset, nextLow, ties) \
	VPCMPGTB  (offset+1)(SI), Y14, Y0 \
	VPADDB    (offset)(SI), Y0, Y1 \
	VPSHUFB   Y1, Y13, Y1 \
	VPMOVMSKB Y0, nextLow \
	VPMOVMSKB Y1, ties \
	VPADDB    Y1, Y9, Y9

// BLOCK settles 64 digits. It is told in low whether the first is low, and leaves that for the next block in nextLow.
// A low digit starts a carry, a high one ends it, and a tie passes it on.
// A tie saves a move where the carry that reaches it is not of its own kind.
#define BLOCK(offset, low, nextLow) \
	VECTOR(offset, nextLow, BX) \
	VECTOR(offset+32, DX, R10) \
	SHLQ    $32, DX \
	ORQ     DX, nextLow \
	SHLQ    $32, R10 \
	ORQ     R10, BX \
	LEAQ    (low)(nextLow*2), DX \
	ANDNQ   DX, BX, R10 \
	ORQ     BX, DX \
	NEGQ    R9 \
	ADCQ    R10, DX \
	SBBQ    R9, R9 \
	XORQ    nextLow, DX \
	ANDQ    BX, DX \
	POPCNTQ DX, DX \
	ADDQ    DX, R11 \
	SHRQ    $63, nextLow

#define PAIR(offset) \
	BLOCK(offset, R8, AX) \
	BLOCK(offset+64, AX, R8)

// GATHER empties Y9. Costs gather there in bytes: 12 blocks add at most 120, which stays below the flag bit.
#define GATHER \
	VPAND   Y12, Y9, Y9 \
	VPSADBW Y11, Y9, Y9 \
	VPADDQ  Y9, Y10, Y10 \
	VPXOR   Y9, Y9, Y9

// func carryBlocks(digits *byte, blocks int, state *chain) int
TEXT ·carryBlocks(SB), NOSPLIT, $0-32
	MOVQ digits+0(FP), SI
	MOVQ blocks+8(FP), CX
	MOVQ state+16(FP), DI
	MOVQ 0(DI), R9               // all ones if the digit before was rounded down
	MOVQ 8(DI), R8               // 1 if the block's first digit is low
	XORQ R11, R11                // moves saved

	MOVL           $0x35, AX
	VMOVD          AX, X14
	VPBROADCASTB   X14, Y14      // '5'
	MOVL           $0x7f, AX
	VMOVD          AX, X12
	VPBROADCASTB   X12, Y12
	VBROADCASTI128 costs<>(SB), Y13
	VPXOR          Y11, Y11, Y11 // zero
	VPXOR          Y10, Y10, Y10 // moves, in four lanes
	VPXOR          Y9, Y9, Y9    // moves of this batch, in bytes

	// A batch is written out, so that it spends no instructions on counting.
batch:
	CMPQ CX, $12
	JLT  rest
	PAIR(0)
	PAIR(128)
	PAIR(256)
	PAIR(384)
	PAIR(512)
	PAIR(640)
	GATHER
	ADDQ $768, SI
	SUBQ $12, CX
	JMP  batch

block:
	BLOCK(0, R8, AX)
	MOVQ AX, R8
	ADDQ $64, SI

rest:
	DECQ CX
	JGE  block
	GATHER

	VEXTRACTI128 $1, Y10, X0
	VPADDQ       X0, X10, X0
	VPSRLDQ      $8, X0, X1
	VPADDQ       X1, X0, X0
	VMOVQ        X0, AX
	VZEROUPPER
	SUBQ         R11, AX
	MOVQ         R9, 0(DI)
	MOVQ         R8, 8(DI)
	MOVQ         AX, ret+24(FP)
	RET
