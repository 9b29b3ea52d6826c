package calibration

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strings"
	"testing"
)

var keptFloat float64

func BenchmarkTunedRegexp(b *testing.B) {
	address, text := regexp.MustCompile(`\w+@\w+\.org`), strings.Repeat("some words ", 8)+"me@example.org"
	threeWays(b, func() {
		if address.MatchString(text) {
			keptIndex++
		}
	})
}

func BenchmarkTunedJSON(b *testing.B) {
	text := []byte(`{"name": "gopher", "sizes": [1, 2, 3, 5, 8, 13], "owner": {"id": 7, "tags": ["a", "b"]}}`)
	threeWays(b, func() {
		var value struct {
			Name  string
			Sizes []int
			Owner struct{ Tags []string }
		}
		if err := json.Unmarshal(text, &value); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkTunedFloats(b *testing.B) {
	threeWays(b, func() {
		for i := range 200 {
			keptFloat += math.Sin(float64(i)) * math.Sqrt(float64(i))
		}
	})
}

func BenchmarkTunedBase64(b *testing.B) {
	data, encoded := make([]byte, 3000), make([]byte, 4000)
	threeWays(b, func() { base64.StdEncoding.Encode(encoded, data) })
}

func BenchmarkTunedBigInt(b *testing.B) {
	x, product := new(big.Int).Exp(big.NewInt(7), big.NewInt(1000), nil), new(big.Int)
	threeWays(b, func() { product.Mul(x, x) })
}

func BenchmarkTunedFormat(b *testing.B) {
	threeWays(b, func() { keptText = fmt.Sprintf("%s has %d items at %.2f", "the basket", 1234, 5.678) })
}
