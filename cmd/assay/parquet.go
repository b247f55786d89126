package main

import _ "github.com/assay/assay/dataset/parquet" // every verb reads Parquet
