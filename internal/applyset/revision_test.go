package applyset

import (
	"slices"
	"testing"
)

func TestTrimmed(t *testing.T) {
	for _, test := range []struct {
		name     string
		outcomes []Outcome
		chunks   int
		keep     int
		want     []int
	}{
		{"the newest", []Outcome{Succeeded, Succeeded, Succeeded}, 0, 2, []int{2, 3}},
		{"and the last success", []Outcome{Succeeded, Succeeded, Failed, Running}, 0, 1, []int{2, 4}},
		{"none", []Outcome{Succeeded}, 0, 0, nil},
		{"as many as fit", []Outcome{Succeeded, Succeeded, Succeeded}, 3000, 10, []int{2, 3}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var h History
			for i, outcome := range test.outcomes {
				h = append(h, Revision{Number: i + 1, Outcome: outcome, Chunks: slices.Repeat([]string{"0123456789abcdef"}, test.chunks)})
			}
			var got []int
			for _, r := range h.Trimmed(test.keep) {
				got = append(got, r.Number)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("kept %v, want %v", got, test.want)
			}
		})
	}
}
