//go:build !purego

#include "textflag.h"

// An entry has min(d, 9-d) in its low half. Its high half says whether d is high, and whether it is a 4 or 5:
// in bits 7 and 6 for the first of two vectors, and in bits 5 and 4 for the second.
DATA ·planeFirst+0(SB)/8, $0x8283c44403020100
DATA ·planeFirst+8(SB)/8, $0x0000000000008081
GLOBL ·planeFirst(SB), RODATA|NOPTR, $16

DATA ·planeSecond+0(SB)/8, $0x2223341403020100
DATA ·planeSecond+8(SB)/8, $0x0000000000002021
GLOBL ·planeSecond(SB), RODATA|NOPTR, $16

// Where the bytes that say "high" lie in two transposed vectors, in the order of their digits.
// Those that say "4 or 5" lie just before them.
DATA ·planeOrder+0(SB)/8, $0x3f372f271f170f07
DATA ·planeOrder+8(SB)/8, $0x3d352d251d150d05
DATA ·planeOrder+16(SB)/8, $0x3b332b231b130b03
DATA ·planeOrder+24(SB)/8, $0x3931292119110901
DATA ·planeOrder+32(SB)/8, $0x7f776f675f574f47
DATA ·planeOrder+40(SB)/8, $0x7d756d655d554d45
DATA ·planeOrder+48(SB)/8, $0x7b736b635b534b43
DATA ·planeOrder+56(SB)/8, $0x7971696159514941
GLOBL ·planeOrder(SB), RODATA|NOPTR, $64

// PAIR leaves in flags the entries of 128 digits, and adds their costs to Z8.
#define PAIR(offset, flags) \
	VPSHUFB (offset)(SI), Z16, flags \
	VPSHUFB (offset+64)(SI), Z17, Z7 \
	VPADDB  Z7, flags, flags \
	VPANDQ  Z18, flags, Z7 \
	VPADDB  Z7, Z8, Z8

// FOUR packs the flags of 256 digits into one vector. Multiplying by the identity matrix then transposes each word,
// so that a byte holds one flag of eight digits, last digit first.
#define FOUR(offset, flags) \
	PAIR(offset, flags) \
	PAIR(offset+128, Z6) \
	VPSRLQ         $4, Z6, Z6 \
	VPTERNLOGQ     $0xd8, Z18, Z6, flags \
	VGF2P8AFFINEQB $0, flags, Z19, flags

// PLANE gathers one flag of all 512 digits from Z0 and Z1, and reverses the bits of each byte.
#define PLANE(order, plane) \
	VMOVDQA64      order, plane \
	VPERMI2B       Z1, Z0, plane \
	VGF2P8AFFINEQB $0, Z19, plane, plane

// BEFORE gives each digit the bit of the one before it. It is told the plane of the last batch, and keeps this one's.
#define BEFORE(plane, last, shifted) \
	VALIGNQ   $7, last, plane, shifted \
	VPSHLDQ   $1, shifted, plane, shifted \
	VMOVDQA64 plane, last

// func planeBatches(digits *byte, batches int, tail *[512]byte) int
TEXT ·planeBatches(SB), NOSPLIT, $0-32
	MOVQ digits+0(FP), SI
	MOVQ batches+8(FP), CX
	MOVQ tail+16(FP), DI

	VBROADCASTI32X4 ·planeFirst(SB), Z16
	VBROADCASTI32X4 ·planeSecond(SB), Z17
	MOVL            $0x0f, AX
	VPBROADCASTB    AX, Z18
	MOVQ            $0x8040201008040201, AX
	VPBROADCASTQ    AX, Z19                 // the identity matrix
	MOVQ            $0x5555555555555555, AX
	VPBROADCASTQ    AX, Z20                 // the even places
	VPTERNLOGQ      $0xff, Z20, Z20, Z21    // -1
	VMOVDQU64       ·planeOrder(SB), Z22
	VPADDB          Z21, Z22, Z23
	VPXOR           Y10, Y10, Y10           // moves, in eight lanes
	VPXOR           Y11, Y11, Y11           // zero
	VPXOR           Y12, Y12, Y12           // the last batch's planes
	VPXOR           Y13, Y13, Y13
	XORL            R8, R8                  // whether its last digit saved

batch:
	VPXOR   Y8, Y8, Y8
	FOUR(0, Z0)
	FOUR(256, Z1)
	VPSADBW Z11, Z8, Z8
	VPADDQ  Z8, Z10, Z10
	PLANE(Z22, Z2)
	PLANE(Z23, Z3)

	BEFORE(Z2, Z12, Z4)
	VPXORQ     Z4, Z2, Z2        // the changes
	VPANDQ     Z2, Z3, Z3        // each 4 or 5 that follows one
	BEFORE(Z3, Z13, Z4)
	VPTERNLOGQ $0x3f, Z2, Z2, Z4 // clear at a change that follows such a digit, and so may be saved

	// The subtraction of runs_amd64.s, in eight words at once, as if none followed a digit that saved.
	VPADDQ Z4, Z4, Z5
	VPANDQ Z20, Z5, Z5
	VPSUBQ Z4, Z5, Z5

	// A word tells the next if its last digit saves. One that is a single run passes on what it was told,
	// as a place of an addition passes on a carry. It saves 32 itself, whatever it is told.
	VPANDNQ   Z5, Z4, Z6
	VPMOVQ2M  Z6, K1
	VPTESTNMQ Z4, Z4, K2
	KMOVB     K1, AX
	KMOVB     K2, BX
	LEAL      (R8)(AX*2), R8
	ADDL      BX, R8
	KMOVB     R8, K1
	SHRL      $8, R8
	VPADDQ    Z21, Z5, K1, Z5

	VPTERNLOGQ $0x14, Z4, Z20, Z5 // the changes that are saved
	VPXORQ     Z5, Z2, Z2
	VPOPCNTQ   Z2, Z2
	VPADDQ     Z2, Z10, Z10

	ADDQ    $512, SI
	DECQ    CX
	CMOVQEQ DI, SI
	JGE     batch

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
