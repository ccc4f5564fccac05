package text

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Nearest returns the candidate that word is most likely a misspelling of, or
// "" if none is close.
func Nearest(word string, candidates []string) string {
	differ := diffmatchpatch.New()
	best, limit := "", min(len(word)/3, 3)+1
	for _, candidate := range candidates {
		if len(candidate)-len(word) > limit || len(word)-len(candidate) > limit {
			continue
		}
		distance := differ.DiffLevenshtein(differ.DiffMain(strings.ToLower(word), strings.ToLower(candidate), false))
		if distance < limit || distance == limit && (best == "" || candidate < best) {
			best, limit = candidate, distance
		}
	}
	return best
}
