package scene

// poolLimit is how many spare lists are kept of each kind. A frame frees a few at most.
const poolLimit = 32

// pool recycles lists, so that a steady stream allocates nothing. The game's
// goroutine may be reading a list when it is retired, so it stays untouched
// until that reader calls recycle.
type pool[T any] struct {
	retired, free [][]T
}

// get returns an empty list.
func (p *pool[T]) get() []T {
	n := len(p.free)
	if n == 0 {
		return nil
	}
	list := p.free[n-1]
	p.free = p.free[:n-1]
	return list[:0]
}

func (p *pool[T]) retire(list []T) {
	if cap(list) > 0 && len(p.retired) < poolLimit {
		p.retired = append(p.retired, list)
	}
}

func (p *pool[T]) recycle() {
	room := min(poolLimit-len(p.free), len(p.retired))
	p.free = append(p.free, p.retired[:room]...)
	clear(p.retired)
	p.retired = p.retired[:0]
}
