// Package fit takes a scorer of any kind from records to a calibrated model folder. It holds out questions, starts the
// model, deals the batches to package train, and saves the result. A kind of model only says what to draw from each
// question and what the loss is.
package fit
