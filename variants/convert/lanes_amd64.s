//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// A cell has a value v, and a cost: the additions that were undone on the way down to it.
// Its walk is (v - x) / n, worked out modulo 2^32, so that it is exact wherever n divides.
// A thirding from u to v undoes (u - 3v) / n additions, which is walk(u) - 3 walk(v) - 2x/n.
// So one sum, cost + walk, is both what a cell offers as an answer and what it hands to the next row.
//
// Even rows are in one register and odd rows in another, so only one of the two has to be shifted.

#define WAIT Y6
#define WALK Y8
#define BEST Y10
#define TWO_X_OVER_N Y11
#define MOST_WALK Y12
#define INVERSE Y13
#define ALL_N Y14
#define ALL_X Y15

// HALVE takes v one cell to the right, in the rows whose WAIT has fallen below 0.
#define HALVE(v, cost) \
	VPSRLD  $31, WAIT, Y8; \
	VPAND   v, Y8, Y9; \
	VPADDD  Y9, cost, cost; \
	VPSIGND Y9, ALL_N, Y9; \
	VPSUBD  Y9, v, v; \
	VPSRAVD Y8, v, v

#define MEASURE(v) \
	VPSUBD  ALL_X, v, WALK; \
	VPMULLD INVERSE, WALK, WALK

// DESCEND turns the sum of the cell above into the cost of coming from there.
#define DESCEND(above) \
	VPADDD WALK, WALK, Y9; \
	VPADDD WALK, Y9, Y9; \
	VPADDD TWO_X_OVER_N, Y9, Y9; \
	VPSUBD Y9, above, above

// OFFER ignores a walk beyond MOST_WALK: its value lies below x, or n does not divide the distance.
#define OFFER(cost, sum) \
	VPADDD    WALK, cost, sum; \
	VPMAXUD   MOST_WALK, WALK, Y9; \
	VPCMPEQD  MOST_WALK, Y9, Y9; \
	VPBLENDVB Y9, sum, BEST, Y9; \
	VPMINSD   Y9, BEST, BEST

DATA evenRows<>+0(SB)/8, $0x0e0c0a0806040200
GLOBL evenRows<>(SB), RODATA|NOPTR, $8

DATA firstLane<>+0(SB)/4, $-1
GLOBL firstLane<>(SB), RODATA|NOPTR, $32

DATA ones<>+0(SB)/8, $0x100000001
DATA ones<>+8(SB)/8, $0x100000001
DATA ones<>+16(SB)/8, $0x100000001
DATA ones<>+24(SB)/8, $0x100000001
GLOBL ones<>(SB), RODATA|NOPTR, $32

// func sweepDiagonals(grid *diagonals, last int) int
TEXT ·sweepDiagonals(SB), NOSPLIT, $0-24
	MOVQ grid+0(FP), SI
	MOVQ last+8(FP), CX
	VPBROADCASTD diagonals_x(SI), ALL_X
	VPBROADCASTD diagonals_n(SI), ALL_N
	VPBROADCASTD diagonals_inverse(SI), INVERSE
	VPBROADCASTD diagonals_mostWalk(SI), MOST_WALK
	VPMULLD      ALL_X, INVERSE, TWO_X_OVER_N
	VPADDD       TWO_X_OVER_N, TWO_X_OVER_N, TWO_X_OVER_N
	VPMOVZXBD    evenRows<>(SB), WAIT

	// Y0, Y2 and Y4 are the even rows' values, costs and sums, and Y1, Y3 and Y5 the odd ones'.
	VMOVDQU diagonals_rows(SI), Y0
	VMOVDQU diagonals_rows+32(SI), Y1
	VMOVDQU ones<>(SB), Y3
	VPSLLD  $29, Y3, Y3
	VMOVDQA Y3, BEST
	VMOVDQU firstLane<>(SB), Y2
	VPANDN  Y3, Y2, Y2
	MEASURE(Y0)
	OFFER(Y2, Y4)
	MEASURE(Y1)
	OFFER(Y3, Y5)
	JMP     check

diagonal:
	// Every move is a division too. Taking 1 off the best so far counts that for all later cells.
	VPSUBD     ones<>(SB), BEST, BEST
	VPERM2I128 $0x08, Y5, Y5, Y7
	VPALIGNR   $12, Y7, Y5, Y7

	HALVE(Y1, Y3)
	MEASURE(Y1)
	DESCEND(Y4)
	VPMINUD Y4, Y3, Y3
	OFFER(Y3, Y5)

	VPSUBD  ones<>(SB), WAIT, WAIT
	HALVE(Y0, Y2)
	MEASURE(Y0)
	DESCEND(Y7)
	VPOR    firstLane<>(SB), Y7, Y7 // the first row has none above it
	VPMINUD Y7, Y2, Y2
	OFFER(Y2, Y4)

check:
	DECQ CX
	JGE  diagonal

	VEXTRACTI128 $1, BEST, X0
	VPMINSD      X10, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPMINSD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMINSD      X1, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVLQSX      AX, AX
	ADDQ         last+8(FP), AX
	MOVQ         AX, ret+16(FP)
	RET
