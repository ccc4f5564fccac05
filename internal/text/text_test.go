package text

import (
	"os/exec"
	"testing"
)

func TestLine(t *testing.T) {
	if got, want := Line("é\t\x1b[0m\r\n\u009b\u202e\xff"), "é\t"+`\u001b[0m\r\n\u009b\u202e`+"\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShellWordsSurviveAShell(t *testing.T) {
	for _, word := range []string{"", "plain.word", `a["b/*"]`, "it's", "$(id) `id`; a|b", "a b", "~", "#", "a;b"} {
		got, err := exec.Command("sh", "-c", "printf '<%s>' "+Shell(word)).Output()
		if err != nil || string(got) != "<"+word+">" {
			t.Errorf("%q came back as %s, %v", word, got, err)
		}
	}
}
