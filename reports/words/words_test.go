package words

import "testing"

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{Tick(1e-5, "sec/op"), "10 µs"}, {Tick(1e5, ""), "100k"}, {Tick(1<<20, "B/op"), "1 MiB"}, {Tick(3e-10, "sec/op"), "0.3 ns"},
		{Quantity(0.000999_7, "sec/op", 3), "1.00 ms"}, {Quantity(1020, "B/op", 3), "1,020 B"}, {Quantity(0, "B/op", 3), "0 B"},
		{Quantity(3<<30, "B/s", 2), "3.0 GiB/s"}, {Quantity(29, "allocs/op", 3), "29"}, {Quantity(-1500, "delta", 2), "-1.5k"},
		{Quantity(5.432, "sec/op", Digits(5.432, 5.1, 5.7)), "5.4 s"}, {Quantity(5.432, "sec/op", Digits(5.432, 5.42, 5.45)), "5.43 s"},
		{Times(7345, 2), "7,300×"}, {Times(1.04, 2), "1.04×"}, {Percent(0.04), "4%"}, {Exact(933119), "933,119"},
		{Name("a, b"), "“a, b”"}, {Name("a and b"), "“a and b”"}, {Name("q[1:]"), "q[1:]"},
		{List([]string{"a", "b", "c"}), "a, b and c"}, {List([]string{"a", "b", "c", "d", "e", "f", "g"}), "a, b, c, d, e and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
