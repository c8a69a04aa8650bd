package prediction

import "reflect"

// taps serves a game that has not declared its presses. If a field of the input
// changes and changes back in Updates that run no tick, the next tick gets the
// value that it would have missed. It must not be copied.
type taps[I any] struct {
	current, last, missed I // of this Update, of the last tick, and of some Update between
	fields                []tapField
	skipped               bool // no tick has taken current
}

// tapField points to one field in each of those inputs.
type tapField struct {
	current, last, missed reflect.Value
	tapped                bool // missed holds something
}

func (t *taps[I]) findFields() {
	t.addField(reflect.ValueOf(&t.current), reflect.ValueOf(&t.last), reflect.ValueOf(&t.missed))
}

func (t *taps[I]) addField(current, last, missed reflect.Value) {
	if current.Elem().Kind() != reflect.Struct {
		t.fields = append(t.fields, tapField{current: current, last: last, missed: missed})
		return
	}
	for i := range current.Elem().NumField() {
		pointer := func(input reflect.Value) reflect.Value {
			field := input.Elem().Field(i)
			return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()) // it may be unexported
		}
		t.addField(pointer(current), pointer(last), pointer(missed))
	}
}

func (f *tapField) changed() bool {
	return !reflect.DeepEqual(f.current.Interface(), f.last.Interface())
}

// keep saves the field's current value for the next tick.
func (f *tapField) keep() {
	f.missed.Elem().Set(f.current.Elem())
	f.tapped = true
}

// note takes an Update's input, and reports whether it differs from the last tick's.
func (t *taps[I]) note(input I) (changed bool) {
	for i := range t.fields {
		if f := &t.fields[i]; t.skipped && !f.tapped && f.changed() {
			f.keep()
		}
	}
	t.current, t.skipped = input, true
	for i := range t.fields {
		changed = changed || t.fields[i].tapped || t.fields[i].changed()
	}
	return changed
}

// take returns the input for a tick.
func (t *taps[I]) take() I {
	for i := range t.fields {
		f := &t.fields[i]
		if f.tapped && !f.changed() {
			f.last.Elem().Set(f.missed.Elem())
			f.keep() // the value that has made way may be a press too
		} else {
			f.last.Elem().Set(f.current.Elem())
			f.tapped = false
		}
	}
	t.skipped = false
	return t.last
}

// clear forgets the inputs so far.
func (t *taps[I]) clear() {
	t.last, t.skipped = *new(I), false
	for i := range t.fields {
		t.fields[i].tapped = false
	}
}
