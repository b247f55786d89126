package interp

import (
	"github.com/assay/assay/internal/python/syntax"
	"github.com/assay/assay/internal/python/value"
)

func (m *Machine) try(f *frame, s *syntax.Try) (flow syntax.Flow) {
	m.t.Spend(4)
	e := m.t.Catch(func() { flow = m.block(f, s.Body) })
	switch {
	case e != nil && s.Handlers != nil:
		flow, e = m.during(e, func() syntax.Flow { return m.handle(f, s.Handlers, e) })
	case e == nil && flow == syntax.Next && s.Else != nil:
		e = m.t.Catch(func() { flow = m.block(f, s.Else) })
	}
	if s.Finally != nil {
		result := f.result
		last, failure := m.during(e, func() syntax.Flow { return m.block(f, s.Finally) })
		if failure != nil || last != syntax.Next {
			flow, e = last, failure
		} else {
			f.result = result
		}
	}
	if e != nil {
		panic(e)
	}
	return flow
}

// during runs a clause while an exception, if any, is being handled, and catches what the clause raises.
func (m *Machine) during(e *value.Exception, clause func() syntax.Flow) (flow syntax.Flow, raised *value.Exception) {
	outer := m.handling
	if e != nil {
		m.handling = e
	}
	raised = m.t.Catch(func() { flow = clause() })
	m.handling = outer
	return flow, raised
}

func (m *Machine) handle(f *frame, handlers []syntax.Handler, e *value.Exception) syntax.Flow {
	for _, h := range handlers {
		if h.Class != nil && !m.matches(e, m.eval(f, h.Class)) {
			continue
		}
		if h.Target != nil {
			slot := m.slot(f, h.Target)
			*slot = e
			defer func() { *slot = nil }()
		}
		return m.block(f, h.Body)
	}
	panic(e)
}

func (m *Machine) matches(e *value.Exception, v value.Value) (found bool) {
	classes, ok := v.(value.Tuple)
	if !ok {
		classes = value.Tuple{v}
	}
	m.t.Spend(len(classes))
	for _, v := range classes {
		class, _ := v.(*value.Type)
		if !class.Is(value.BaseException) {
			m.t.Halt(value.TypeError.Name, "catching classes that do not inherit from BaseException is not allowed")
		}
		found = found || e.Class.Is(class)
	}
	return found
}

func (m *Machine) raise(f *frame, s *syntax.Raise) {
	if s.X == nil && m.handling == nil {
		m.t.Throw(value.RuntimeError, "No active exception to reraise")
	}
	if s.X == nil {
		panic(m.handling)
	}
	v, cause := m.eval(f, s.X), m.optional(f, s.Cause)
	e := m.exception(v)
	if value.Given(cause) {
		m.exception(cause)
	}
	e.Line = s.Start()
	panic(e)
}

func (m *Machine) exception(v value.Value) *value.Exception {
	if class, _ := v.(*value.Type); class.Is(value.BaseException) {
		v = m.t.Call(class)
	}
	e, ok := v.(*value.Exception)
	if !ok {
		m.t.Throw(value.TypeError, "exceptions must derive from BaseException")
	}
	return e
}

func (m *Machine) assert(f *frame, s *syntax.Assert) {
	switch {
	case m.test(f, s.Test):
	case s.Message == nil:
		m.t.Throw(value.AssertionError)
	default:
		m.t.Throw(value.AssertionError, m.eval(f, s.Message))
	}
}
