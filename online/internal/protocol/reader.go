package protocol

import (
	"encoding/binary"
	"fmt"
	"time"
)

// maxCount bounds counters and microseconds, so that sums and durations made of them cannot overflow.
const maxCount = 1 << 50

// A reader takes fields off a message. After its first error it returns only zeros.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.data, r.err = nil, fmt.Errorf(format, args...)
	}
}

func (r *reader) take(what string, n int) []byte {
	if n > len(r.data) {
		r.fail("%s is cut short", what)
		return nil
	}
	b := r.data[:n:n]
	r.data = r.data[n:]
	return b
}

func (r *reader) byte(what string) byte {
	if len(r.data) == 0 {
		r.fail("%s is cut short", what)
		return 0
	}
	b := r.data[0]
	r.data = r.data[1:]
	return b
}

func (r *reader) uint(what string, limit uint64) uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.fail("%s is cut short or overlong", what)
		return 0
	}
	if v > limit {
		r.fail("%s is %d, over the limit of %d", what, v, limit)
		return 0
	}
	r.data = r.data[n:]
	return v
}

func (r *reader) count(what string, limit int) int { return int(r.uint(what, uint64(limit))) }

func (r *reader) bytes(what string, limit int) []byte { return r.take(what, r.count(what, limit)) }

func (r *reader) int(what string) int64 { return unzigzag(r.uint(what, 1<<64-1)) }

func (r *reader) nanos(what string) time.Duration { return time.Duration(r.int(what)) }

func (r *reader) u32(what string) uint32 {
	if b := r.take(what, 4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

func (r *reader) channel() int { return r.count("a channel", MaxChannels-1) }

func (r *reader) seq() uint32 { return uint32(r.uint("an input's number", 1<<32-1)) }

// flagIf is flag if on, and otherwise 0.
func flagIf(on bool, flag byte) byte {
	if on {
		return flag
	}
	return 0
}

func zigzag(n int64) uint64 { return uint64(n<<1) ^ uint64(n>>63) }

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

func (r *reader) micros(what string) time.Duration {
	return time.Duration(r.uint(what, maxCount)) * time.Microsecond
}

// end reports the first error, or that bytes are left over.
func (r *reader) end() error {
	if len(r.data) > 0 {
		r.fail("%d bytes follow the last field", len(r.data))
	}
	return r.err
}

// open starts on a message, and returns its type.
func open(message []byte) (reader, byte) {
	r := reader{data: message}
	if len(message) > MaxMessage {
		r.fail("a message has %d bytes, over the limit of %d", len(message), MaxMessage)
	}
	kind := r.byte("the message type")
	return r, kind
}

func appendCount(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendBytes[B []byte | string](dst []byte, b B) []byte {
	return append(appendCount(dst, len(b)), b...)
}

func appendNanos(dst []byte, d time.Duration) []byte { return binary.AppendVarint(dst, int64(d)) }

func appendMicros(dst []byte, d time.Duration) []byte {
	return binary.AppendUvarint(dst, uint64(max(0, d.Microseconds())))
}
