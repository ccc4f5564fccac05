package cli

import (
	"strings"
	"testing"
)

func TestChoice(t *testing.T) {
	for value, want := range map[string]string{"Server": "server", "1": "true", "TRUE": "true", "false": "", "serve": ""} {
		flag := choice{allowed: []string{"server", "true"}}
		err := flag.Set(value)
		if flag.value != want || (err != nil) != (want == "") {
			t.Errorf("%s gives %q and %v, want %q", value, flag.value, err, want)
		}
	}
}

func TestKubectlsVerbosityIsUnderstood(t *testing.T) {
	for args, want := range map[string]string{
		"apply -v 6 -f a": "apply -v=6 -f a",
		"apply -v6":       "apply -v=6",
		"apply --v 10":    "apply --v=10",
		"apply -v -f 6":   "apply -v -f 6",
		"-v apply":        "-v apply",
	} {
		if got := strings.Join(withVerbosityJoined(strings.Fields(args)), " "); got != want {
			t.Errorf("%s became %s, want %s", args, got, want)
		}
	}
}

func TestARepeatedCommandHasNoCredentials(t *testing.T) {
	for args, want := range map[string]string{
		"apply --token hunter2 -f a":                      "apply --token *** -f a",
		"apply --token=hunter2":                           "apply --token=***",
		"apply -f https://me:hunter2@example.com/a?sig=1": "apply -f https://***@example.com/a?***",
		"apply -f a --":                                   "apply -f a",
	} {
		if got := strings.Join(withoutCredentials(strings.Fields(args)), " "); got != want {
			t.Errorf("%s became %s, want %s", args, got, want)
		}
	}
}
