//go:build !purego

#include "textflag.h"

// min(d, 9-d) by digit. The top bit flags 4 and 5.
DATA folded<>+0(SB)/8, $0x0203848403020100
DATA folded<>+8(SB)/8, $0x0000000000000001
GLOBL folded<>(SB), RODATA|NOPTR, $16

// VECTOR leaves the costs of 32 digits in cost, and their lone 4s and 5s in mask.
#define VECTOR(offset, cost, mask) \
	VMOVDQU   (offset+1)(SI), Y0 \
	VPCMPGTB  (offset)(SI), Y14, Y1 \
	VPCMPGTB  Y0, Y14, Y2 \
	VPCMPGTB  (offset+2)(SI), Y14, Y3 \
	VPSHUFB   Y0, Y13, cost \
	VPXOR     Y2, Y1, Y1 \
	VPXOR     Y2, Y3, Y3 \
	VPAND     cost, Y1, Y1 \
	VPAND     Y3, Y1, Y1 \
	VPMOVMSKB Y1, mask \
	VPSUBB    Y3, cost, cost

// func sumBlocks(before *byte, blocks int, state *runState) int
TEXT ·sumBlocks(SB), NOSPLIT, $0-32
	MOVQ before+0(FP), SI
	MOVQ blocks+8(FP), CX
	MOVQ state+16(FP), DI
	MOVQ 0(DI), R8               // 1 if the previous digit was lone
	MOVQ 8(DI), R9               // all ones if its run began on an even bit
	MOVQ $0x5555555555555555, R10
	XORQ R11, R11                // moves saved

	MOVL           $0x35, AX
	VMOVD          AX, X14
	VPBROADCASTB   X14, Y14      // '5'
	MOVL           $0x7f, AX
	VMOVD          AX, X12
	VPBROADCASTB   X12, Y12
	VBROADCASTI128 folded<>(SB), Y13
	VPXOR          Y11, Y11, Y11 // zero
	VPXOR          Y10, Y10, Y10 // moves, in four lanes

batch:
	// Costs gather in bytes: 12 blocks add at most 120, which stays below the flag bit.
	MOVQ    $12, R12
	CMPQ    CX, R12
	CMOVQLT CX, R12
	SUBQ    R12, CX
	VPXOR   Y9, Y9, Y9

block:
	VECTOR(0, Y4, AX)
	VECTOR(32, Y5, BX)
	VPADDB Y4, Y5, Y4
	VPADDB Y4, Y9, Y9
	SHLQ   $32, BX
	ORQ    BX, AX                // lone digits

	// Adding its first bit clears a run. Do so for the runs that begin on an even
	// bit: they then count their even bits, and the others their odd bits.
	LEAQ    (R8)(AX*2), BX
	ANDNQ   AX, BX, BX
	ANDQ    R10, BX
	NEGQ    R9
	ADCQ    AX, BX
	SBBQ    R9, R9
	XORQ    R10, BX
	ANDQ    AX, BX
	POPCNTQ BX, BX
	ADDQ    BX, R11
	SHRQ    $63, AX
	MOVQ    AX, R8

	ADDQ $64, SI
	DECQ R12
	JNZ  block

	VPAND   Y12, Y9, Y9
	VPSADBW Y11, Y9, Y9
	VPADDQ  Y9, Y10, Y10
	TESTQ   CX, CX
	JNZ     batch

	VEXTRACTI128 $1, Y10, X0
	VPADDQ       X0, X10, X0
	VPSRLDQ      $8, X0, X1
	VPADDQ       X1, X0, X0
	VMOVQ        X0, AX
	VZEROUPPER
	SUBQ         R11, AX
	MOVQ         R8, 0(DI)
	MOVQ         R9, 8(DI)
	MOVQ         AX, ret+24(FP)
	RET
