// Package align lines up the steps of a sampled solution with those of a right one, as GRACE does (Khalifa et al. 2023).
//
// An [Embedder] turns each step into a vector. Needleman-Wunsch then finds the cheapest way to pair the steps in order,
// where a pair costs one minus its cosine similarity, or nothing at or above a threshold, and a step left alone costs a gap.
//
// [Steps] does all of that in one call. To align one solution with many, call [Embed] once and [Embeddings] for each.
// [Lexical], the default embedder, needs no download; [LoadEncoder] opens a pretrained sentence encoder; and
// [NewEmbedding] and [Matrix] take a caller's own vectors or similarities.
//
// [Similarity] and [Cost] put the same arithmetic into a Gorgonia graph, so that an embedder can be trained through it.
package align
