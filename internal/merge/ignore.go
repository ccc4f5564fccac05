package merge

import (
	"fmt"
	"slices"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// ignorer collects the ignore rules of one object, and applies them to its content.
type ignorer struct {
	id     object.ID
	viewer viewer
	shape  shape
	want   object.Map
	live   object.Map // nil if absent

	inForce   []fieldpath.Rule // the rules that match something
	toRecord  []string         // the rules that the object's state is to hold
	matched   []string         // the run's rules that matched something
	differing []string         // ignored fields whose live value is not the manifest's
	findings  []Finding
}

// addRecorded adds the rules in the object's state, but for those that the run lifts.
func (ig *ignorer) addRecorded(lines []string, unignore []fieldpath.Rule) {
	for _, line := range lines {
		lifting := ig.rulesThatLift(line, unignore)
		ig.matched = append(ig.matched, lifting...)
		if len(lifting) > 0 {
			continue
		}
		ig.toRecord = append(ig.toRecord, line)
		rule, err := fieldpath.Parse(line)
		if err != nil {
			ig.findings = append(ig.findings, malformedRule(object.AnnotationState, err))
			continue
		}
		ig.use(rule)
	}
}

func (ig *ignorer) rulesThatLift(line string, unignore []fieldpath.Rule) []string {
	recorded, err := fieldpath.Parse(line)
	if err != nil {
		return nil
	}
	var lifting []string
	for _, rule := range unignore {
		if ig.inScope(rule) && rule.SamePaths(recorded) {
			lifting = append(lifting, rule.String())
		}
	}
	return lifting
}

// addOwn adds the rules of the object's policy.
func (ig *ignorer) addOwn(rules []fieldpath.Rule) {
	for _, rule := range rules {
		matches := ig.use(rule)
		if matches || !ig.inScope(rule) {
			continue
		}
		// A rule may be there for a field that a controller adds later, so speak up
		// only when there is something that it nearly matches.
		if miss := NearMiss(rule, ig.want, ig.live); miss != "" {
			ig.findings = append(ig.findings, Finding{
				Severity: Warning, Code: Invalid, Message: fmt.Sprintf("the ignored path %s matches nothing", rule), Hint: "did you mean " + miss + "?",
			})
		}
	}
}

// addQuiet adds rules under which a difference is not worth telling.
func (ig *ignorer) addQuiet(rules []fieldpath.Rule) {
	for _, rule := range rules {
		ig.putInForce(rule)
	}
}

// addFlags adds the run's rules. With record, those that match go into the state.
func (ig *ignorer) addFlags(rules []fieldpath.Rule, record bool) {
	for _, rule := range rules {
		matches := ig.use(rule)
		if !matches {
			continue
		}
		ig.matched = append(ig.matched, rule.String())
		if record && !ig.isRecorded(rule) {
			ig.toRecord = append(ig.toRecord, rule.String())
		}
	}
}

func malformedRule(annotation string, err error) Finding {
	return Finding{
		Severity: Error, Code: Invalid, Path: annotationPath(annotation),
		Message: fmt.Sprintf("a path in %s is malformed: %v", annotation, err), Hint: "write one path a line",
	}
}

func (ig *ignorer) inScope(rule fieldpath.Rule) bool {
	return rule.AppliesTo(ig.id.Group, ig.id.Kind, ig.id.Name)
}

// use puts a rule in force, and reports whether it matches anything.
func (ig *ignorer) use(rule fieldpath.Rule) bool {
	sites := ig.putInForce(rule)
	for _, site := range sites {
		ig.noteDifferences(site)
	}
	return len(sites) > 0
}

func (ig *ignorer) putInForce(rule fieldpath.Rule) []fieldpath.Site {
	if !ig.inScope(rule) {
		return nil
	}
	rule = ig.asStored(rule)
	sites := rule.Sites(ig.want, ig.live, ig.shape.listKeyAt)
	if len(sites) > 0 {
		ig.inForce = append(ig.inForce, rule)
	}
	return sites
}

func (ig *ignorer) asStored(rule fieldpath.Rule) fieldpath.Rule {
	if ig.id.Type() == object.Secret {
		return rule.Rebased("stringData", "data")
	}
	return rule
}

func (ig *ignorer) noteDifferences(site fieldpath.Site) {
	if ig.live == nil || site.NewItem {
		return
	}
	for _, change := range fieldpath.Compare(site.Path, object.WithoutNulls(site.Want), site.Live) {
		path := change.Path.String()
		if change.Old != nil && compare(ig.shape.cursorAt(change.Path).typ, change.Old, change.New) > within && !slices.Contains(ig.differing, path) {
			ig.differing = append(ig.differing, path)
			ig.nameImage(change)
		}
	}
}

// nameImage takes a change from the manifest's value to the live one.
func (ig *ignorer) nameImage(change fieldpath.Change) {
	if !isImage(change.Path) {
		return
	}
	ig.findings = append(ig.findings, Finding{
		Severity: Warning, Code: IgnoredImage, Path: change.Path,
		Message: describeMismatch(ig.viewer, fieldpath.Change{Path: change.Path, Old: change.New, New: change.Old}) + ", and stays so because it is ignored",
		Hint:    "to deploy the manifest's image, drop that ignore rule; `kapply adopt --unignore PATH` drops a recorded one",
	})
}

func (ig *ignorer) isRecorded(rule fieldpath.Rule) bool {
	return slices.ContainsFunc(ig.toRecord, func(line string) bool {
		recorded, err := fieldpath.Parse(line)
		return err == nil && recorded.SamePaths(rule)
	})
}

// rewrite replaces the ignored values in content, but never the object's identity.
func (ig *ignorer) rewrite(content, live object.Map, replace func(fieldpath.Site) any) object.Map {
	if len(ig.inForce) == 0 || content == nil {
		return content
	}
	for _, rule := range ig.inForce {
		content = fieldpath.Rewriter{ListKey: ig.shape.listKeyAt, Replace: replace}.Rewrite(rule, content, live)
	}
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if value := object.Get[any](ig.want, path...); value != nil {
			content = object.With(content, value, path...)
		}
	}
	return content
}

func (ig *ignorer) withoutIgnored(content object.Map) object.Map {
	return object.WithoutNulls(ig.rewrite(content, nil, func(fieldpath.Site) any { return nil }))
}

// withLiveValues copies the live value to each ignored path. Leaving the
// path out instead would reset it. An item that is new has no live value, and
// starts from the manifest's as a new object does.
func (ig *ignorer) withLiveValues(content object.Map) object.Map {
	return ig.rewrite(content, ig.live, liveValue)
}

func liveValue(site fieldpath.Site) any {
	if site.NewItem {
		return site.Want
	}
	return site.Live
}

// NearMiss returns what a rule that matches nothing was probably meant to be.
func NearMiss(rule fieldpath.Rule, objects ...object.Map) string {
	for _, content := range objects {
		if miss := rule.NearMiss(content, text.Nearest); miss != "" {
			return miss
		}
	}
	return ""
}
