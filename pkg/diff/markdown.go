package diff

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/kapply/kapply/internal/text"
)

// markdownLimit is under the 65,536 characters of a comment on GitHub. It counts
// bytes, of which there are never fewer.
const markdownLimit = 64_000

// Markdown writes the review as a comment for a pull request, in less than 65,000
// characters. What does not fit is counted at the end. Every word that comes from
// an object is inside a code block. It writes nothing if nothing differs.
func Markdown(w io.Writer, objects iter.Seq[Object], options Options) error {
	r, err := newReview(objects, options)
	if err != nil || len(r.entries) == 0 {
		return err
	}
	var urgent, rest []string
	for _, s := range r.sections() {
		rows := &rest
		if s.urgent {
			rows = &urgent
		} else {
			rest = append(rest, "", "# "+text.Line(s.name))
		}
		for _, block := range s.blocks {
			for _, l := range block {
				*rows = append(*rows, l.rows(false)...)
			}
		}
	}
	out, leftOut := "### "+r.counts()+"\n", 0
	add := func(opening string, rows []string, closing string) {
		block, fitted := codeBlock(rows, markdownLimit-len(out))
		if leftOut += len(rows) - fitted; fitted > 0 {
			out += opening + block + closing
		}
	}
	add("\n**Look at these first**\n\n", urgent, "")
	add("\n<details><summary>Changes</summary>\n\n", rest[min(len(rest), 1):], "\n</details>\n")
	if leftOut > 0 {
		out += fmt.Sprintf("\n**%s did not fit.** `kapply diff` shows everything.\n", text.Count(leftOut, "more line"))
	}
	_, err = io.WriteString(w, out)
	return err
}

// codeBlock fences as many rows as fit, with more backticks than any of them has.
func codeBlock(rows []string, room int) (block string, fitted int) {
	var body strings.Builder
	fence := "```"
	for _, row := range rows {
		needed := fence
		for strings.Contains(row, needed) {
			needed += "`"
		}
		if body.Len()+len(row)+2*len(needed) > room {
			break
		}
		body.WriteString(row + "\n")
		fence, fitted = needed, fitted+1
	}
	return fence + "diff\n" + body.String() + fence + "\n", fitted
}
