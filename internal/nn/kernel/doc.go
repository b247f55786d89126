// Package kernel holds the loops in which a model spends its time: the matrix product, softmax, activations,
// norms, dropout, rotary positions, vector arithmetic and AdamW.
//
// # Kernel sets
//
// Each loop exists in plain Go, beside the function that calls it, and on amd64 and arm64 also in assembly, which the
// programs in gen write. One set is chosen when the process starts, and [Name] tells which:
//
//	avx512  the AVX2 set, with the loops that matter most twice as wide
//	avx2    AVX2 and FMA
//	neon    any arm64
//	go      plain Go, for every other processor
//
// ASSAY_KERNELS=avx2 or ASSAY_KERNELS=go in the environment forces a lower set, and [Check] refuses any other name. The
// build tag purego leaves the assembly out.
//
// # The same bits
//
// A text's score must not depend on what else is in its batch. So each element of a product is one chain of
// multiply-adds in increasing order of k, whatever the shapes, and the last few elements of a vector pass, under a mask
// or loaded lane by lane, through the same instructions as the others. This holds within one set on one architecture, as
// Go fuses multiplies and adds on some. Different sets agree to rounding error, and drop the same elements in [Dropout].
//
// # The matrix product
//
// The right operand is copied into a [Packed]: panels 16 or 32 columns wide, each contiguous. Frozen weights are packed
// once. The innermost loop keeps six rows of one panel's results in twelve registers, or 24 of NEON's. A stretch of the
// panel stays in the first-level cache while a block of the left operand, read where it lies, passes by from the second,
// and the next panel is fetched meanwhile. Only a transposed left operand that meets many panels is copied first.
//
// # Lower precision
//
// Frozen weights may instead be a [PackedBFloat16], or a [PackedInt8], which meets a [Quantised] left operand. Both use the
// same tiles over a panel's whole depth, so that a few rows read the weights in one stream. Where the processor has VNNI,
// the int8 product uses it once it has matched its twin at start-up. On arm64 it uses SDOT, or without that plain Go.
// Some processors also multiply pairs of BF16 numbers, which have no twin in plain Go: see [HasPairs].
//
// # Calling
//
// Every function runs on the caller's goroutine, allocates nothing once warm, and is safe for concurrent use on disjoint
// outputs. A vector output may be the very slice that is an input, but must not overlap one otherwise; the output of a
// product must not overlap its operands at all. Shapes that do not fit are a bug in the caller, and panic before any
// assembly runs.
package kernel

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg kernel
//go:generate go run -C gen ./neon ..
