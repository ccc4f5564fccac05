package explain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kapply/kapply/internal/kube"
)

// Cause is one reason why the server rejected an object.
type Cause struct {
	Field     string // as the server spells it; may be empty
	Message   string
	Unknown   bool // the field is not in the schema
	Immutable bool
}

// Causes cuts an error down to its reasons. The server's own text can hold the
// whole object, live data included. With secret set, no value is quoted at all.
func Causes(err error, secret bool) []Cause {
	status := kube.StatusOf(err)
	if causes := decodingCauses(err.Error()); causes != nil {
		return causes
	}
	var causes []Cause
	for _, c := range status.Details.Causes {
		message := firstLine(withoutValue(c.Message, secret))
		if c.Field == "<nil>" || c.Field == "patch" {
			c.Field = ""
		}
		cause := Cause{Field: c.Field, Message: message, Immutable: status.Reason == "Invalid" && saysImmutable(message)}
		if !slices.Contains(causes, cause) && !strings.Contains(message, "some validation rules were not checked") {
			causes = append(causes, cause)
		}
	}
	// An admission error repeats itself as a cause, without saying who denied it.
	if causes == nil || status.Reason != "Invalid" || strings.Contains(status.Message, " denied ") {
		return []Cause{{Message: withoutValue(strings.TrimPrefix(err.Error(), "Internal error occurred: "), secret)}}
	}
	return causes
}

// decodingCauses reads the errors that come before validation, which have their
// fields only in the text.
func decodingCauses(message string) []Cause {
	var causes []Cause
	if at := strings.LastIndex(message, "strict decoding error: "); at >= 0 {
		for _, m := range regexp.MustCompile(`unknown field ("(?:[^"\\]|\\.)*")`).FindAllStringSubmatch(message[at:], -1) {
			field, _ := strconv.Unquote(m[1]) // the server quoted it
			causes = append(causes, Cause{Field: field, Message: "unknown field", Unknown: true})
		}
		return causes
	}
	rest, ok := strings.CutPrefix(message, "failed to create typed patch object (")
	if !ok {
		return nil
	}
	_, rest, _ = strings.Cut(rest, "): ")
	for line := range strings.Lines(strings.TrimPrefix(rest, "errors:\n")) {
		field, reason, _ := strings.Cut(strings.TrimSpace(line), ": ")
		reason, _, _ = strings.Cut(reason, ", got ")
		cause := Cause{Field: strings.TrimPrefix(field, "."), Message: reason}
		if reason == "field not declared in schema" {
			cause.Message, cause.Unknown = "unknown field", true
		}
		causes = append(causes, cause)
	}
	return causes
}

// withoutValue drops the value from `Invalid value: VALUE: reason` unless it is a
// short scalar that may be shown.
func withoutValue(message string, secret bool) string {
	before, rest, ok := strings.Cut(message, " value: ")
	if !ok {
		return message
	}
	value := rest[:valueLength(rest)]
	if !secret && len(value) <= 80 && !strings.ContainsAny(value, "{[") {
		return message
	}
	return before + " value" + rest[len(value):]
}

// valueLength finds the ": " that ends a value in JSON or Go syntax.
func valueLength(s string) int {
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			if quoted, err := strconv.QuotedPrefix(s[i:]); err == nil {
				i += len(quoted) - 1
			}
		case '{', '[', '(':
			depth++
		case '}', ']', ')':
			depth--
		case ':':
			if depth == 0 && strings.HasPrefix(s[i:], ": ") {
				return i
			}
		}
	}
	return len(s)
}

// firstLine drops the diff that follows the refusal to update a Pod or a claim.
func firstLine(message string) string {
	message, _, _ = strings.Cut(message, "\n")
	return strings.TrimSpace(message)
}

// saysImmutable has to go by the wording: the server has no cause type for it.
func saysImmutable(message string) bool {
	return containsAny(strings.ToLower(message), "immutable", "may not change", "may not be changed", "cannot change", "cannot be changed") ||
		strings.Contains(message, "updates to ") && strings.Contains(message, " are forbidden")
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
