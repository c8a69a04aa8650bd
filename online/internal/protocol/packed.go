package protocol

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sync"
)

// A packed value is a list of signed varints. A change to one is sent as the difference of each
// number, in as few bits as it needs.

// countNumbers returns the length of a packed value's list.
func countNumbers(value []byte) (n int) {
	for ; len(value) >= 8; value = value[8:] { // a byte without its top bit ends a number
		n += bits.OnesCount64(^binary.LittleEndian.Uint64(value) & 0x8080808080808080)
	}
	for _, b := range value {
		n += int(^b >> 7)
	}
	return n
}

func (e Record) numbers() int { return countNumbers(e.Data[:len(e.Data)-counters]) }

// checkPacked refuses a value that is not a list of numbers, each in its shortest form.
// A change to it could not give back the same bytes.
func (r *reader) checkPacked(value []byte) {
	for len(value) > 0 {
		_, n := binary.Varint(value)
		if n <= 0 || n > 1 && value[n-1] == 0 {
			r.fail("a packed value has a number that is cut short or overlong")
			return
		}
		value = value[n:]
	}
}

// nextNumber takes the first number off a packed value.
func nextNumber(value []byte) (n int64, rest []byte) {
	var u uint64
	for i, b := range value {
		if u |= uint64(b&0x7f) << (7 * uint(i) & 63); b < 0x80 {
			return unzigzag(u), value[i+1:]
		}
	}
	return 0, nil
}

// appendDifferences adds next less prev, number by number. They have equally many.
func appendDifferences(dst []int64, prev, next []byte) []int64 {
	for len(next) > 0 {
		var a, b int64
		a, prev = nextNumber(prev)
		b, next = nextNumber(next)
		dst = append(dst, b-a)
	}
	return dst
}

// inputWidth is the width that the differences between two inputs are written for.
const inputWidth = 4

func appendPackedPatch(dst, prev, next []byte) []byte {
	w := bitWriter{dst: dst}
	var scratch [32]int64
	for _, d := range appendDifferences(scratch[:0], prev, next) {
		w.difference(d, inputWidth)
	}
	return w.end()
}

func (r *reader) packedPatch(prev []byte) []byte {
	block, next := bitReader{reader: r}, make([]byte, 0, len(prev)+2)
	for len(prev) > 0 {
		var n int64
		n, prev = nextNumber(prev)
		next = binary.AppendVarint(next, n+block.difference(inputWidth))
	}
	block.end()
	return next
}

// A changeList gathers the changes to the packed records of one snapshot. They form a table,
// with a row for each record that has changed, and a column for each counter and each number.
type changeList struct {
	rows        []changedRow
	differences []int64 // of all the rows, one after another
	columns     []column
}

type changedRow struct{ index, length int }

// A column sums up its differences that are not zero, to find their usual width.
type column struct{ count, widths int }

func (c column) width() int { return (c.widths + c.count/2) / c.count }

var changeLists = sync.Pool{New: func() any { return new(changeList) }}

func newChangeList() *changeList { return changeLists.Get().(*changeList) }

func (l *changeList) release() {
	l.rows, l.differences, l.columns = l.rows[:0], l.differences[:0], l.columns[:0]
	changeLists.Put(l)
}

// add compares a run of records, of which the first has that index in the new snapshot.
func (l *changeList) add(index int, prev, next []Record) {
	for i := range next {
		if bytes.Equal(prev[i].Data, next[i].Data) {
			continue
		}
		start := len(l.differences)
		before, lifeBefore, teleportsBefore := prev[i].Fields()
		after, life, teleports := next[i].Fields()
		l.differences = append(l.differences, int64(int8(life-lifeBefore)), int64(int8(teleports-teleportsBefore)))
		l.differences = appendDifferences(l.differences, before, after)
		row := l.differences[start:]
		l.rows = append(l.rows, changedRow{index + i, len(row)})
		for len(l.columns) < len(row) {
			l.columns = append(l.columns, column{})
		}
		for j, d := range row {
			if d != 0 {
				l.columns[j].count++
				l.columns[j].widths += widthOf(d)
			}
		}
	}
}

func (l *changeList) append(dst []byte) []byte {
	w := bitWriter{dst: dst}
	w.small(len(l.rows))
	w.small(len(l.columns))
	var widths [MaxState + counters]uint8 // 0 for a column with no change
	for j, c := range l.columns {
		if c.count > 0 {
			widths[j] = uint8(c.width())
		}
		w.small(int(widths[j]))
	}
	differences, next := l.differences, 0
	for _, row := range l.rows {
		w.small(row.index - next)
		for j, d := range differences[:row.length] {
			if widths[j] > 0 {
				w.difference(d, int(widths[j]))
			}
		}
		differences, next = differences[row.length:], row.index+1
	}
	return w.end()
}

// changes reads a changeList, and puts a changed copy in place of each record that it names.
func (r *reader) changes(records []Record) {
	block := bitReader{reader: r}
	defer block.end()
	rows := block.small("the number of changed entities", len(records))
	var widths [MaxState + counters]uint8
	for j := range block.small("the number of columns", len(widths)) {
		widths[j] = uint8(block.small("a column's width", 64))
	}
	difference := func(column int) int64 {
		if widths[column] == 0 {
			return 0
		}
		return block.difference(int(widths[column]))
	}
	for ; rows > 0 && r.err == nil; rows-- {
		records = records[block.small("the gap to a changed entity", len(records)-rows):]
		state, life, teleports := records[0].Fields()
		life, teleports = life+uint8(difference(0)), teleports+uint8(difference(1))
		data := make([]byte, 0, len(state)+counters+2)
		for j := counters; len(state) > 0; j++ {
			var n int64
			n, state = nextNumber(state)
			data = binary.AppendVarint(data, n+difference(j))
		}
		if len(data) > MaxState {
			r.fail("entity %d has grown to %d bytes, over the limit of %d", records[0].ID, len(data), MaxState)
			return
		}
		records[0].Data, records = EndRecord(data, life, teleports), records[1:]
	}
}
