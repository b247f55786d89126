// Package tasks generates small reasoning problems with labelled solutions, so that every method can run offline.
//
// There are three: Coin Flip and Tracking Shuffled Objects, after the benchmarks of those names but in our own words,
// and arithmetic word problems. All are synthetic. In each, a few events change a small state, and a solution has one
// step for each event and then states the answer. A step can be checked from the question and the step before it.
//
// A wrong sample makes one mistake at a known step, carries it through, and ends in a wrong answer. Right and wrong
// samples are worded by the same code, which is not told which is which.
//
// Everything here is safe for concurrent use.
package tasks
