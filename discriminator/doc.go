// Package discriminator trains GRACE's step discriminator (Khalifa et al. 2023), which rates a candidate step as the
// continuation of a prefix that is taken to be right, and lets it guide a generator.
//
// No step labels are needed. [BuildPairs] aligns each wrong sample with a right solution of the same question, and turns
// the place where they part into a [Pair]: a prefix, a right step and a wrong one. [Train] builds such pairs and teaches an
// encoder to rate the right step above the wrong one by a margin. [Model.Rate] then compares candidates for a next step.
//
// [Decode] is the paper's guided decoding: it writes a solution a step at a time, and at each takes the candidate that a
// [Rule] scores highest, from the generator's probability and the rating of any [assay.Scorer].
//
// The losses are functions on Gorgonia nodes, which work in any graph: [MaxMarginLoss], and the paper's ablations
// [PairwiseLoss] and [CrossEntropyLoss].
package discriminator
