//go:build !purego

#include "textflag.h"

// A digit is XORed with 9 if the next one is low. That folds the twenty cases into the
// sixteen places of a table, and those that share a place have the same cost.
DATA ·runFolds+0(SB)/8, $0x0000000909090909
DATA ·runFolds+8(SB)/8, $0x0000000000000000
GLOBL ·runFolds(SB), RODATA|NOPTR, $16

// Modulo 64, an entry is the cost plus 6. Add the digit before to it, and the top bit is clear only for a
// digit that may save a move: 0xcb is a 4 before a high digit, and 0x4b a 5 before a low one.
DATA ·runEntries+0(SB)/8, $0x88898acb8a898887
DATA ·runEntries+8(SB)/8, $0x8a898a4b88898687
GLOBL ·runEntries(SB), RODATA|NOPTR, $16

// VECTOR adds the entries of 32 digits to sum, and marks in plain those that cannot save.
#define VECTOR(offset, plain, sum) \
	VPSHUFB   (offset+2)(SI), Y14, Y0 \
	VPXOR     (offset+1)(SI), Y0, Y0 \
	VPSHUFB   Y0, Y13, Y0 \
	VPADDB    Y0, sum, sum \
	VPADDB    (offset)(SI), Y0, Y0 \
	VPMOVMSKB Y0, plain

#define MARK(offset, first, second) \
	VECTOR(offset, first, Y8) \
	VECTOR(offset+32, second, Y9)

// SETTLE leaves in R8 the digits of a block that save, and counts them. It is told there whether the digit
// before did. The subtraction fills a run with zeros if it starts at an even place, and otherwise with ones.
#define SETTLE(plain, rest) \
	SHLQ    $32, rest \
	ORQ     rest, plain \
	LEAQ    (plain)(plain*1), rest \
	ANDQ    R9, rest \
	ADDQ    R8, R8 \
	SBBQ    plain, rest \
	XORQ    R9, rest \
	ANDNQ   rest, plain, R8 \
	POPCNTQ R8, rest \
	ADDQ    rest, R11

// A block is settled two blocks after it is marked. Integer instructions that wait
// for their masks would otherwise fill the processor's queues, and hold up the rest.
#define THREE(offset) \
	MARK(offset, R12, R13) \
	SETTLE(AX, BX) \
	MARK(offset+64, AX, BX) \
	SETTLE(DX, R10) \
	MARK(offset+128, DX, R10) \
	SETTLE(R12, R13)

// GATHER moves the costs in a sum to Y10. Twelve blocks cost at most 60 a byte, so they survive the modulus.
#define GATHER(sum) \
	VPAND   Y12, sum, sum \
	VPSADBW Y11, sum, sum \
	VPADDQ  sum, Y10, Y10

#define BROADCAST(value, half, whole) \
	MOVL         value, AX \
	VMOVD        AX, half \
	VPBROADCASTB half, whole

// func runBlocks(before *byte, blocks int, saved *uint64) int
TEXT ·runBlocks(SB), NOSPLIT, $0-32
	MOVQ before+0(FP), SI
	MOVQ blocks+8(FP), CX
	MOVQ saved+16(FP), DI
	MOVQ (DI), R8
	MOVQ $0x5555555555555555, R9 // the even places

	BROADCAST($63, X12, Y12)
	BROADCAST($-72, X7, Y7)        // takes back the 6 of twelve blocks
	BROADCAST($-6, X6, Y6)         // and of one
	VBROADCASTI128 ·runFolds(SB), Y14
	VBROADCASTI128 ·runEntries(SB), Y13
	VPXOR          Y11, Y11, Y11   // zero
	VPXOR          Y10, Y10, Y10   // costs, in four lanes

	// Two made-up blocks wait to be settled first. Each is one run of 64, which
	// passes on whether the digit before saved, and adds 32 to the count in R11.
	XORL AX, AX
	XORL BX, BX
	XORL DX, DX
	XORL R10, R10
	MOVQ $-64, R11

batch:
	CMPQ    CX, $12
	JLT     rest
	VMOVDQA Y7, Y8
	VMOVDQA Y7, Y9
	THREE(0)
	THREE(192)
	THREE(384)
	THREE(576)
	GATHER(Y8)
	GATHER(Y9)
	ADDQ    $768, SI
	SUBQ    $12, CX
	JMP     batch

block:
	SETTLE(AX, BX)
	MOVL    DX, AX
	MOVL    R10, BX
	VMOVDQA Y6, Y8
	VMOVDQA Y6, Y9
	MARK(0, DX, R10)
	GATHER(Y8)
	GATHER(Y9)
	ADDQ    $64, SI

rest:
	DECQ CX
	JGE  block
	SETTLE(AX, BX)
	SETTLE(DX, R10)

	VEXTRACTI128 $1, Y10, X0
	VPADDQ       X0, X10, X0
	VPSRLDQ      $8, X0, X1
	VPADDQ       X1, X0, X0
	VMOVQ        X0, AX
	VZEROUPPER
	SUBQ         R11, AX
	MOVQ         R8, (DI)
	MOVQ         AX, ret+24(FP)
	RET
