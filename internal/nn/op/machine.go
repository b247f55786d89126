package op

import (
	"fmt"
	"reflect"
	"runtime"

	"gorgonia.org/gorgonia"
)

// newMachine compiles the graph, and returns a function that runs its tape from the start.
//
// RunAll would lock the caller to its thread and run the tape on another. Those hand-overs leave a core idle for a tenth of
// a small model's time. Run works on the caller's goroutine, but Gorgonia exports no way to its argument.
func newMachine(g *Graph) (run func() error) {
	machine := gorgonia.NewTapeMachine(g.expr, gorgonia.WithEngine(engine{graph: g}))
	runtime.SetFinalizer(machine, nil) // the ops refer to the machine, and a cycle with a finalizer is never collected
	clear(machine.LocMap())            // or Run would end by giving each node the last value of a register that others share
	runTape := withField(machine.Run, machine.Prog(), "instructions")
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("running the graph: %v", cause)
			}
		}()
		machine.Reset()
		return runTape()
	}
}

// withField returns a call of f on an unexported field of a struct. It panics unless there is such a field, of f's type.
func withField[T any](f func(T) error, pointer any, name string) func() error {
	field := reflect.ValueOf(pointer).Elem().FieldByName(name)
	value := reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Interface().(T)
	return func() error { return f(value) }
}
