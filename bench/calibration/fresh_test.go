package calibration

import (
	"bytes"
	"container/list"
	"encoding/binary"
	"encoding/csv"
	"encoding/hex"
	"hash/adler32"
	"math/bits"
	"net/netip"
	"net/url"
	"path"
	"sort"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// The Lean kinds allocate nothing.

func BenchmarkFreshLeanChecksum(b *testing.B) {
	data := bytes.Repeat([]byte("checksum"), 40)
	threeWays(b, func() { keptIndex += int(adler32.Checksum(data)) })
}

func BenchmarkFreshLeanRunes(b *testing.B) {
	text := strings.Repeat("größer, 큰, más grande ", 8)
	threeWays(b, func() { keptIndex += utf8.RuneCountInString(text) })
}

func BenchmarkFreshLeanParseFloat(b *testing.B) {
	threeWays(b, func() {
		for _, text := range []string{"3.14159", "-2.5e-8", "123456789.125"} {
			value, _ := strconv.ParseFloat(text, 64)
			keptFloat += value
		}
	})
}

func BenchmarkFreshLeanSearch(b *testing.B) {
	values := make([]int, 2000)
	for i := range values {
		values[i] = 3 * i
	}
	threeWays(b, func() {
		for wanted := 0; wanted < 6000; wanted += 1100 {
			keptIndex += sort.SearchInts(values, wanted)
		}
	})
}

func BenchmarkFreshLeanHex(b *testing.B) {
	text, decoded := bytes.Repeat([]byte("c0ffee42"), 30), make([]byte, 120)
	threeWays(b, func() { keptIndex, _ = hex.Decode(decoded, text) })
}

func BenchmarkFreshLeanVarint(b *testing.B) {
	buffer := make([]byte, 0, 512)
	threeWays(b, func() {
		encoded := buffer
		for i := range 32 {
			encoded = binary.AppendUvarint(encoded, bits.RotateLeft64(0x9e37, i))
		}
		keptIndex += len(encoded)
	})
}

func BenchmarkFreshLeanAddress(b *testing.B) {
	threeWays(b, func() {
		address, _ := netip.ParseAddr("2001:db8:85a3::8a2e:370:7334")
		keptIndex += address.BitLen()
	})
}

func BenchmarkFreshLeanDate(b *testing.B) {
	moment, buffer := time.Date(2020, 2, 29, 12, 0, 0, 0, time.UTC), make([]byte, 0, 64)
	threeWays(b, func() { keptIndex += len(moment.AppendFormat(buffer, time.RFC1123)) })
}

// The Light kinds allocate, and meet a collection only now and then.

func BenchmarkFreshLightPath(b *testing.B) {
	threeWays(b, func() { keptText = path.Clean("/usr/./local/../share//doc/go/../puzzles/") })
}

func BenchmarkFreshLightUpper(b *testing.B) {
	threeWays(b, func() { keptText = strings.ToUpper("straße und größe, città e più") })
}

// The Garbage kinds are bound by the collector.

func BenchmarkFreshGarbageList(b *testing.B) {
	threeWays(b, func() {
		items := list.New()
		for range 20 {
			items.PushBack(make([]byte, 200))
		}
		keptIndex += items.Len()
	})
}

func BenchmarkFreshGarbageCSV(b *testing.B) {
	threeWays(b, func() {
		rows, _ := csv.NewReader(strings.NewReader("a,b,c\n1,2,3\n")).ReadAll()
		keptIndex += len(rows)
	})
}

func BenchmarkFreshGarbageQuery(b *testing.B) {
	threeWays(b, func() {
		values, _ := url.ParseQuery("a=1&b=two&c=3&d=four")
		keptIndex += len(values)
	})
}
