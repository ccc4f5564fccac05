package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/text"
	"github.com/kapply/kapply/pkg/apply"
)

// printNotes says what is worth knowing of a plan and is no problem.
func (s *session) printNotes() {
	s.printGrouped("goes server-side", "go server-side", func(c *apply.Change) []string {
		if c.ModeReason == "" || !c.Action.Writes() {
			return nil
		}
		return []string{c.ModeReason}
	})
	s.printGrouped("keeps what its manifest lacks", "keep what their manifests lack", func(c *apply.Change) []string { return c.Kept })
	s.printOrder()
	s.printUnvalidated()
	if s.verbose > 0 {
		s.printGrouped("differs in an ignored field", "", func(c *apply.Change) []string { return c.Ignored })
		s.printGrouped("has the policy", "", describePolicy)
	}
}

// hasManyUnvalidated says that they are counted in one line, and not named one by one.
func (s *session) hasManyUnvalidated() bool {
	return len(s.unvalidated()) > 5 && !s.full && s.verbose == 0
}

func (s *session) printUnvalidated() {
	if reasons := s.unvalidated(); s.hasManyUnvalidated() {
		s.console.label("note", fmt.Sprintf("the server has not validated %s, which -v names; the first, because %s", text.Count(len(reasons), "object"), reasons[0]))
	}
}

// printOrder names the waves if there are several, and the Jobs that will run.
func (s *session) printOrder() {
	if s.plan == nil {
		return
	}
	waves := s.plan.Waves()
	var tasks []string
	for n, wave := range waves {
		names := make([]string, len(wave.Changes))
		for i, c := range wave.Changes {
			names[i] = c.Ref.String()
			if c.Runs {
				tasks = append(tasks, names[i])
			}
		}
		if len(waves) > 1 {
			s.console.label("note", fmt.Sprintf("step %d of %d, %s: %s", n+1, len(waves), wave.Name, s.few(names)))
		}
	}
	if tasks != nil {
		s.console.label("note", "to run: "+s.few(tasks))
	}
}

// few names them all with -v.
func (s *session) few(names []string) string {
	if s.verbose > 0 {
		return strings.Join(names, ", ")
	}
	return text.Few(names, 8)
}

// printResting names what a wait has passed over.
func (s *session) printResting() {
	s.printGrouped("was not awaited", "were not awaited", func(c *apply.Change) []string {
		return slices.DeleteFunc([]string{c.Resting}, func(reason string) bool { return reason == "" })
	})
}

func describePolicy(c *apply.Change) (lines []string) {
	for _, setting := range c.Policy {
		lines = append(lines, fmt.Sprintf("%s: %s, from %s", setting.Key, strings.Join(setting.Values, ", "), setting.Source))
	}
	return lines
}

// printGrouped prints each remark once, on one line with the other remarks that are
// about the same objects.
func (s *session) printGrouped(singular, plural string, remarksOf func(*apply.Change) []string) {
	type group struct{ names, remarks []string }
	var order []string
	objects := map[string][]string{}
	for _, c := range s.changes() {
		for _, remark := range remarksOf(c) {
			if s.verbose > 0 {
				s.console.label("note", fmt.Sprintf("%s %s: %s", c.Ref, singular, remark))
				continue
			}
			if objects[remark] == nil {
				order = append(order, remark)
			}
			objects[remark] = append(objects[remark], c.Ref.String())
		}
	}
	var groups []*group
	byNames := map[string]*group{}
	for _, remark := range order {
		key := strings.Join(objects[remark], " ")
		if byNames[key] == nil {
			byNames[key] = &group{names: objects[remark]}
			groups = append(groups, byNames[key])
		}
		byNames[key].remarks = append(byNames[key].remarks, remark)
	}
	for _, g := range groups {
		verb := plural
		if len(g.names) == 1 {
			verb = singular
		}
		s.console.label("note", fmt.Sprintf("%s %s: %s", text.Few(g.names, 2), verb, strings.Join(g.remarks, ", ")))
	}
}
