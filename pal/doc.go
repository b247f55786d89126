// Package pal solves problems with programs, as in PAL (Gao et al. 2023): a language model writes Python, an interpreter
// runs it, and the result is the answer. The model sets the problem out and never has to do the arithmetic.
//
// [Solve] prompts a generator for a [Task], takes the program out of each reply, runs it and votes on the results.
// Programs run in a [Sandbox], which needs no Python, unless the caller brings another [Runner].
//
// Pools of programs can be treated as other solutions are, with the result as the final answer and the statements as the
// steps: [Judge] reads their answers, [Scorer] lets a verifier score them, and [Records] prepares them for training one.
package pal
