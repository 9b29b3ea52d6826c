//go:build !purego

#include "textflag.h"

// func readPairs(digits *byte, pairs int)
TEXT ·readPairs(SB), NOSPLIT, $0-16
	MOVQ digits+0(FP), SI
	MOVQ pairs+8(FP), CX

pair:
	VMOVDQU64 (SI), Z0
	VMOVDQU64 64(SI), Z1
	ADDQ      $128, SI
	DECQ      CX
	JG        pair
	VZEROUPPER
	RET
