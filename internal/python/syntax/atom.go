package syntax

func (p *parser) atom() Expr {
	t := p.token
	switch t.kind {
	case name:
		return p.name()
	case number:
		p.advance()
		return &Literal{Value: numeral(t)}
	case quoted:
		return p.strings()
	}
	switch {
	case p.accept("None"):
		return &Literal{}
	case p.accept("True"), p.accept("False"):
		return &Literal{Value: t.text == "True"}
	case p.accept("..."):
		return &Literal{Value: Ellipsis{}}
	case p.accept("("):
		return p.parenthesised()
	case p.accept("["):
		if p.accept("]") {
			return &Display{Shape: List}
		}
		return p.display(List, p.starredOr(p.named), "]")
	case p.accept("{"):
		return p.braced()
	}
	p.unexpected()
	return nil
}

func (p *parser) parenthesised() Expr {
	if p.accept(")") {
		return &Display{}
	}
	if p.is("yield") {
		x := p.yieldOrItems()
		p.expect(")")
		return x
	}
	x := p.starredOr(p.named)
	if !p.accept(")") {
		return p.display(Tuple, x, ")")
	}
	if _, starred := x.(*Starred); starred {
		invalid(p.line(), "cannot use starred expression here")
	}
	return x
}

// display reads the rest of a tuple, list or set, or of a comprehension.
func (p *parser) display(shape Shape, first Expr, closer string) Expr {
	if p.is("for") {
		c := p.comprehension(shape, nil, first)
		p.expect(closer)
		return c
	}
	d := &Display{Shape: shape, Items: []Expr{first}}
	for p.accept(",") && !p.is(closer) {
		d.Items = append(d.Items, p.starredOr(p.named))
	}
	p.expect(closer)
	return d
}

func (p *parser) braced() Expr {
	d := &Display{Shape: Dict}
	if p.is("*") || p.nameBefore(":=") {
		return p.display(Set, p.starredOr(p.named), "}")
	}
	for !p.is("}") {
		if p.accept("**") {
			d.Items = append(d.Items, nil, p.bitwise())
		} else {
			key := p.expression()
			if d.Items == nil && !p.is(":") {
				return p.display(Set, key, "}")
			}
			p.expect(":")
			item := p.expression()
			if d.Items == nil && p.is("for") {
				c := p.comprehension(Dict, key, item)
				p.expect("}")
				return c
			}
			d.Items = append(d.Items, key, item)
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect("}")
	return d
}

func (p *parser) comprehension(shape Shape, key, item Expr) Expr {
	c := &Comprehension{Shape: shape, Key: key, Item: item}
	for p.accept("for") {
		clause := Clause{Target: p.loopTarget(), In: p.disjunction()}
		for p.accept("if") {
			clause.Ifs = append(clause.Ifs, p.disjunction())
		}
		c.Clauses = append(c.Clauses, clause)
	}
	return c
}
