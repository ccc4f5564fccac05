package cli

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheStatusLineLeavesAPromptAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const width, prompt = 80, "Enter your code: "
		var screen strings.Builder
		c := newConsole(io.Discard, &screen)
		for _, when := range []string{"at the start", "when the token has expired"} {
			c.drawStatus(width)
			resume := c.pauseProgress()
			screen.WriteString(prompt)
			time.Sleep(time.Second)
			c.drawStatus(width)
			c.result("configmap/a created")
			resume()
			if !strings.HasSuffix(screen.String(), prompt) {
				t.Errorf("%s the screen has %q", when, &screen)
			}
		}
		c.drawStatus(width)
		if strings.HasSuffix(screen.String(), prompt) {
			t.Error("the status line does not come back")
		}
	})
}
