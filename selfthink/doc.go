// Package selfthink is CoRe's outer loop (Zhu et al. 2023): a generator and its verifiers learn from their own searches.
//
// In each round the training questions are searched with package mcts. A solution is kept if its answer is right, its
// score clears a threshold, and the generator finds it no more perplexing than the reference. The generator is trained
// again on the references and all that has been kept. Both verifiers are trained again on their old data and on every
// solution found, labelled by its answer, since the kept ones hold no mistakes. The rounds end when the search's accuracy
// on held-out questions stops rising.
package selfthink
