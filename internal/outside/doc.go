// Package outside holds the tests that use Assay as another module does. It has no code of its own.
package outside
