package protocol_test

import (
	"bytes"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// fuzz checks that whatever parses can be encoded again, into bytes that parse to the same.
func fuzz[T any](f *testing.F, parse func([]byte) (T, error), encode func(T, []byte) []byte, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(unhex(f, seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := parse(data)
		if err != nil {
			return
		}
		encoded := encode(first, nil)
		second, err := parse(encoded)
		testkit.Must(t, err)
		same(t, encode(second, nil), encoded)
	})
}

func FuzzHello(f *testing.F) {
	fuzz(f, protocol.ParseHello, protocol.Hello.Append, goldenHello, goldenHello2)
}

func FuzzReport(f *testing.F) {
	fuzz(f, protocol.ParseReport, protocol.Report.Append, goldenReport, goldenReport2)
}

func FuzzPacket(f *testing.F) {
	fuzz(f, protocol.ParsePacket, protocol.Packet.Append, goldenPing, goldenFragment, goldenPing2, goldenPacket2)
}

func FuzzFrame(f *testing.F) {
	encode := func(frame *protocol.Frame, dst []byte) []byte { return frame.Append(dst, full, v1) }
	fuzz(f, parser(v1, 3, full), encode, goldenFull, goldenDelta, "00 00 00 00")
}

func FuzzPackedFrame(f *testing.F) {
	encode := func(frame *protocol.Frame, dst []byte) []byte { return frame.Append(dst, full2, v2) }
	fuzz(f, parser(v2, 3, full2), encode, goldenFull2, goldenDelta2)
}

func FuzzUpload(f *testing.F) { fuzz(f, parseItems, appendItems, goldenUpload) }

func FuzzAssembler(f *testing.F) {
	f.Add(unhex(f, "04 01 00 07 00 02 61 ff "+goldenFragment))
	f.Fuzz(func(t *testing.T, data []byte) {
		var assembler protocol.Assembler
		done := map[uint64]bool{}
		for message := range bytes.SplitSeq(data, []byte{0xff}) {
			p, err := protocol.ParsePacket(message)
			if err != nil || p.Frame == 0 {
				continue
			}
			if body, _ := assembler.Add(p); body != nil {
				if done[p.Frame] || len(body) < p.Count || !bytes.Contains(body, p.Chunk) {
					t.Fatalf("frame %d is completed twice, or without its parts: %x", p.Frame, body)
				}
				done[p.Frame] = true
			}
		}
	})
}
