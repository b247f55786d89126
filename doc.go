// Package assay holds what the rest of the module speaks of: problems, solutions, records and scores,
// the [Scorer] and [Generator] interfaces, and the votes that turn scored solutions into one answer.
//
// Start with package verifier, which has a built-in scorer and trains new ones. Package dataset reads records from
// files, and package eval says whether a scorer is worth using.
//
// To answer questions, open a generator from generator/local or generator/remote, and give it to package solve (votes,
// reranking and beam search), discriminator (guided decoding), mcts (tree search) or pal (programs).
package assay
