//go:build !purego

#include "textflag.h"

// All ones for a digit below 5; min(t, 10-t) by t-1, with 0 past the table's end; and a bit for each lane.
DATA tables<>+0(SB)/8, $0x000000ffffffffff
DATA tables<>+8(SB)/8, $0x0000000000000000
DATA tables<>+16(SB)/8, $0x0203040504030201
DATA tables<>+24(SB)/8, $0x0000000000000001
DATA tables<>+32(SB)/8, $0x8040201008040201
DATA tables<>+40(SB)/8, $0x8040201008040201
GLOBL tables<>(SB), RODATA|NOPTR, $48

// VECTOR turns 16 digits into their costs. It leaves in next a bit for each that comes
// before a digit below 5, and in ties one for each with t = 5.
#define VECTOR(digits, next, ties) \
	VAND  V23.B16, next.B16, next.B16 \
	VAND  V23.B16, digits.B16, digits.B16 \
	VTBL  next.B16, [V20.B16], next.B16 \
	VADD  next.B16, digits.B16, digits.B16 \
	VTBL  digits.B16, [V21.B16], digits.B16 \
	VCMEQ V24.B16, digits.B16, ties.B16 \
	VAND  V22.B16, next.B16, next.B16 \
	VAND  V22.B16, ties.B16, ties.B16

// func carryBlocks(digits *byte, blocks int, state *chain) int
TEXT ·carryBlocks(SB), NOSPLIT, $0-32
	MOVD  digits+0(FP), R0
	MOVD  blocks+8(FP), R1
	MOVD  state+16(FP), R2
	LDP   (R2), (R3, R4)       // the carry, and 1 if the block's first digit is low
	ADD   $1, R0, R5
	MOVD  $tables<>(SB), R6
	VLD1  (R6), [V20.B16, V21.B16, V22.B16]
	VMOVI $15, V23.B16
	VMOVI $5, V24.B16
	VEOR  V25.B16, V25.B16, V25.B16 // moves

block:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R5), [V4.B16, V5.B16, V6.B16, V7.B16]
	VECTOR(V0, V4, V8)
	VECTOR(V1, V5, V9)
	VECTOR(V2, V6, V10)
	VECTOR(V3, V7, V11)

	VADDP V5.B16, V4.B16, V4.B16
	VADDP V7.B16, V6.B16, V6.B16
	VADDP V9.B16, V8.B16, V8.B16
	VADDP V11.B16, V10.B16, V10.B16
	VADDP V6.B16, V4.B16, V4.B16
	VADDP V10.B16, V8.B16, V8.B16
	VADDP V8.B16, V4.B16, V4.B16
	VMOV  V4.D[0], R6          // digits before a low one
	VMOV  V4.D[1], R7          // ties

	// A low digit starts a carry, a high one ends it, and a tie passes it on.
	// A tie saves a move where the carry that reaches it is not of its own kind.
	ORR   R6<<1, R4, R8        // low digits
	BIC   R7, R8, R9
	ORR   R7, R8
	CMP   $1, R3
	ADCS  R9, R8
	CSETM CS, R3
	EOR   R6, R8
	AND   R7, R8
	LSR   $63, R6, R4

	// Add the lanes' costs, less the moves saved.
	FMOVD   R8, F12
	VCNT    V12.B8, V12.B8
	VUADDLV V12.B8, V12
	VADD    V1.B16, V0.B16, V0.B16
	VADD    V3.B16, V2.B16, V2.B16
	VADD    V2.B16, V0.B16, V0.B16
	VUADDLV V0.B16, V0
	VSUB    V12.D2, V0.D2, V0.D2
	VADD    V0.D2, V25.D2, V25.D2

	SUB  $1, R1
	CBNZ R1, block

	STP  (R3, R4), (R2)
	VMOV V25.D[0], R0
	MOVD R0, ret+24(FP)
	RET
