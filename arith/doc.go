// Package arith finds the calculations in a worked solution and checks them with exact rationals.
//
// [Numbers] lists the numbers of a text. [Check] judges the equations of one step, as people and language models write
// them: with calculator annotations, units, currencies, percentages, Markdown, LaTeX or operators in words. A step is
// faulted only if no usual reading makes it hold, and what cannot be read, such as algebra, is left unjudged.
// A [Trace] follows a solution step by step and says where each number comes from. [Complete] is the calculator that a
// generator calls while it writes.
//
// All work is bounded and linear in the length of the text. The functions are safe for concurrent use.
package arith
