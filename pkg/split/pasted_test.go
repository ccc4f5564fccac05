package split_test

import (
	"strings"
	"testing"

	"github.com/kapply/kapply/pkg/split"
)

func TestWhatCameAlongWithPastedTextIsNamed(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMap\n"
	for text, want := range map[string]string{
		"```yaml\n" + head + "```\n":                                                            "f:1: this line is the fence",
		head + "metadata: {name: a}\n```\n":                                                     "f:4: this line is the fence",
		head + "metadata:\n\u00a0\u00a0name: a\n":                                               "f:4: this line has a no-break space",
		"apiVersion: v1\nkind:\u00a0Secret\ntype: a\n":                                          "f:2: this line has a no-break space",
		"// generated\n{\"kind\": \"Secret\",\n\"a\": 1}":                                       "f:1: this line has a comment",
		"{\n\"url\": \"http://a\",\n// why\n\"apiVersion\": \"v1\",\n\"kind\": \"Secret\"\n}\n": "f:3: this line has a comment",
		head + "data:\n  text: |\n    \u00a0indented\n    ```\n  url: http://a\n":               "",
	} {
		got := ""
		for document, err := range split.Documents("f", strings.NewReader(text)) {
			if err != nil {
				got += err.Error()
			}
			for _, problem := range document.Parse().Errors {
				got += problem.Error()
			}
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
