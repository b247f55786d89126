// Package parquet lets package dataset read Parquet files. Import it for that effect alone, as one does image/png:
//
//	import _ "github.com/assay/assay/dataset/parquet"
//
// Each row is read as the JSON object with the same fields in the same order, so every layout, mapping and label that
// package dataset knows applies. It is a package of its own so that a program which only scores links none of it.
//
// The metadata and the delta and split encodings are decoded by github.com/parquet-go/parquet-go. The pages are walked here,
// because that library's reader allocates whatever size a damaged page states.
package parquet
