// Package wire turns a game's states, events and inputs into bytes for package online.
//
// [Struct] makes a [Codec] for any plain struct, and its tags round floats for fewer bytes.
// A game with types that Struct refuses writes its own.
//
// # The encoding
//
// This is for a peer in another language. Struct writes fields in the order declared, with no
// padding, names or counts. It leaves out those named _ or tagged wire:"-". A named type is
// written as its underlying type, and an embedded struct as a field named after its type.
//
//	Type              Bytes                              Layout
//	bool              0 or 1                             bool
//	int8 to int64     little-endian, two's complement    i8 to i64
//	uint8 to uint64   little-endian                      u8 to u64
//	int, uint         as 64 bits                         i64, u64
//	float32, float64  IEEE 754, little-endian, finite    f32, f64
//	string            a byte of length, then UTF-8       str64, or strN with max=N
//	[N]T              N elements                         [N] and T's layout
//	struct            its fields                         {Name:layout,Name:layout}
//
// So struct{ Pos gmath.Vec; HP int16 } takes 18 bytes, and its layout is {Pos:{X:f64,Y:f64},HP:i16}.
//
// If any field has a round tag, the type is packed, and every field is written as zigzag varints:
//
//   - A rounded float is the nearest count of steps, ties to even, up to 2^48 either way. Its layout
//     is f32~N/D or f64~N/D, with the step in lowest terms. It decodes as count × N / D, in 64 bits.
//   - A signed integer is its value.
//   - Any other float, an unsigned integer or a bool is its bits, padded with zeros to 64 and taken as signed.
//   - A string is its length, then one number for each 6 bytes, little-endian.
//
// A type that is not packed leaves netclient.View.Detail and netclient.Entity.Received out of their
// places and its layout. Unless they are all zero, they follow the value, in order. Package online
// writes them in place in a command, and for a peer whose fingerprints have them there.
package wire
