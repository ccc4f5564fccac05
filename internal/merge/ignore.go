package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kapply/kapply/internal/fieldpath"
	"github.com/kapply/kapply/internal/object"
	"github.com/kapply/kapply/internal/text"
)

// gatherRules collects the ignore rules of the run, the live object and the
// manifest, and takes the ignored paths out of the record.
func (j *job) gatherRules() bool {
	if j.state != nil {
		j.next.Ignore = slices.DeleteFunc(slices.Clone(j.state.Ignore), j.isUnignored)
		j.next.Keep = j.state.Keep
	}
	for _, recorded := range j.next.Ignore {
		j.addRule(recorded, object.AnnotationState)
	}
	for line := range strings.Lines(object.Get[string](j.want, "metadata", "annotations", object.AnnotationIgnore)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			j.addRule(line, object.AnnotationIgnore)
		}
	}
	for _, rule := range j.policy.Ignore {
		if j.use(rule) {
			j.Matched = append(j.Matched, rule.String())
			j.recordRule(rule)
		}
	}
	j.record = j.withoutIgnored(j.want)
	j.recorded = object.EncodeLastApplied(j.record)
	return !slices.ContainsFunc(j.Findings, func(f Finding) bool { return f.Severity == Error })
}

func (j *job) addRule(line, annotation string) {
	path := fieldpath.Path{}.Field("metadata").Field("annotations").Field(annotation)
	rule, err := fieldpath.Parse(line)
	if err != nil {
		j.fail(Invalid, path, fmt.Sprintf("a path in %s is malformed: %v", annotation, err), "write one path a line")
	} else if !j.use(rule) && annotation == object.AnnotationIgnore && j.inScope(rule) {
		// A rule may be there for a field that a controller adds later, so speak up
		// only when there is something that it nearly matches.
		if miss := NearMiss(rule, j.want, j.Before); miss != "" {
			j.warn(Invalid, path, fmt.Sprintf("%s in %s matches nothing", line, annotation), "did you mean "+miss+"?")
		}
	}
}

func (j *job) inScope(rule fieldpath.Rule) bool {
	id := j.manifest.ID
	return rule.AppliesTo(id.Group, id.Kind, id.Name)
}

// use puts a rule in force, and reports whether it matches anything.
func (j *job) use(rule fieldpath.Rule) bool {
	if !j.inScope(rule) {
		return false
	}
	if j.manifest.ID.Type() == object.Secret {
		rule = rule.Rebased("stringData", "data")
	}
	sites := rule.Sites(j.want, j.Before, j.shape().listKeyAt)
	if len(sites) > 0 {
		j.rules = append(j.rules, rule)
	}
	for _, site := range sites {
		j.noteIgnored(site)
	}
	return len(sites) > 0
}

func (j *job) noteIgnored(site fieldpath.Site) {
	if j.live == nil || site.NewItem {
		return
	}
	for _, change := range fieldpath.Compare(site.Path, object.WithoutNulls(site.Want), site.Live) {
		path := change.Path.String()
		if change.Old != nil && compare(j.shape().cursorAt(change.Path).typ, change.Old, change.New) > within && !slices.Contains(j.Ignored, path) {
			j.Ignored = append(j.Ignored, path)
		}
	}
}

func (j *job) recordRule(rule fieldpath.Rule) {
	known := slices.ContainsFunc(j.next.Ignore, func(line string) bool {
		recorded, err := fieldpath.Parse(line)
		return err == nil && recorded.SamePaths(rule)
	})
	if j.policy.Adopt && !known {
		j.next.Ignore = append(j.next.Ignore, rule.String())
	}
}

func (j *job) isUnignored(line string) bool {
	recorded, err := fieldpath.Parse(line)
	found := false
	for _, rule := range j.policy.Unignore {
		if err == nil && j.inScope(rule) && rule.SamePaths(recorded) {
			j.Matched, found = append(j.Matched, rule.String()), true
		}
	}
	return found
}

// rewrite replaces the sites of rules in content, but never the object's identity.
func (j *job) rewrite(content, live object.Map, rules []fieldpath.Rule, replace func(fieldpath.Site) any) object.Map {
	if len(rules) == 0 || content == nil {
		return content
	}
	for _, rule := range rules {
		content = fieldpath.Rewriter{ListKey: j.shape().listKeyAt, Replace: replace}.Rewrite(rule, content, live)
	}
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if value := object.Get[any](j.want, path...); value != nil {
			content = object.With(content, value, path...)
		}
	}
	return content
}

func (j *job) withoutIgnored(content object.Map) object.Map {
	return object.WithoutNulls(j.rewrite(content, nil, j.rules, func(fieldpath.Site) any { return nil }))
}

// withLiveValues copies the live value to each ignored path. Leaving the
// path out instead would reset it. An item that is new has no live value, and
// starts from the manifest's as a new object does.
func (j *job) withLiveValues(content object.Map) object.Map {
	return j.rewrite(content, j.Before, j.rules, liveValue)
}

func liveValue(site fieldpath.Site) any {
	if site.NewItem {
		return site.Want
	}
	return site.Live
}

// rulesFor returns the rules for exact paths, as Path.String writes them.
func rulesFor(paths []string) []fieldpath.Rule {
	var rules []fieldpath.Rule
	for _, path := range paths {
		if rule, err := fieldpath.Parse(path); err == nil {
			rules = append(rules, rule)
		}
	}
	return rules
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
