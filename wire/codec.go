package wire

// A Codec encodes values of one type. Its methods are called from many goroutines at once.
//
// Snapshots are compared byte by byte, so equal values should give equal bytes, and a field
// that keeps its offset and length costs nothing while it does not change.
type Codec[T any] interface {
	// Append adds the encoding of v to dst.
	Append(dst []byte, v T) ([]byte, error)

	// Decode reads one whole value. The data comes from the network and may be anything.
	// Decode must not change it or keep it.
	Decode(data []byte) (T, error)

	// Layout names the encoding, and changes whenever the encoding does.
	// A server refuses a client whose layouts differ from its own.
	Layout() string
}
