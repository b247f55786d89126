// Package local generates text in this process, from a Llama-family model such as SmolLM2, and trains small generators.
//
// Everything that is asked of a [Generator] at one time is decoded in one batch, a token a step. Samples that have drawn
// the same tokens so far are one row of that batch, and part only when they differ. Keys and values stay in a cache of
// bounded size, so a shared prompt, or a prefix that a search returns to, is computed once.
//
// None of this shows in the results: on one machine, a request gives the same text and the same log-probabilities
// whatever else is in the batch or in the cache.
package local
