package object

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Masked stands in for a secret value.
const Masked = "***"

// IsSecret reports whether m is a Secret.
func IsSecret(m Map) bool {
	return m["kind"] == Secret && !strings.Contains(Get[string](m, "apiVersion"), ".")
}

// Mask returns two versions of an object with no secret value in them, and with
// the keys whose values differ still telling apart. Either may be nil.
func Mask(before, after Map) (Map, Map) {
	if !IsSecret(before) && !IsSecret(after) {
		return before, after
	}
	r := NewRedactor(before, after)
	return r.mask(before, after, "before"), r.mask(after, before, "after")
}

func (r Redactor) mask(m, other Map, side string) Map {
	hide := func(path ...string) {
		mask := Masked
		if theirs := Get[any](other, path...); theirs != nil && !Equal(theirs, Get[any](m, path...)) {
			mask += " (" + side + ")"
		}
		m = With(m, mask, path...)
	}
	for key, value := range m {
		entries, isMap := value.(Map)
		switch {
		case !isMap && slices.Contains([]string{"apiVersion", "kind", "type", "immutable"}, key):
		case !isMap: // a misspelt or mistyped data is as secret as data
			hide(key)
		default:
			for name := range entries {
				if key != "metadata" || !isMetadataField(name) { // and so is one that is indented too far
					hide(key, name)
				}
			}
		}
	}
	for _, section := range []string{"annotations", "labels"} {
		for key, value := range Get[Map](m, "metadata", section) {
			// Other tools keep a copy of the whole Secret, current or old, in an annotation.
			if text, isText := value.(string); !isText || r.isCopiedIn(text) || strings.Contains(strings.ToLower(text), `data"`) {
				hide("metadata", section, key)
			}
		}
	}
	return m
}

func isMetadataField(name string) bool {
	return slices.Contains([]string{
		"name", "generateName", "namespace", "labels", "annotations", "ownerReferences", "finalizers", "managedFields",
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
	}, name)
}

// short is the length under which a value, such as "prod", turns up by chance.
const short = 6

func (r Redactor) isCopiedIn(text string) bool {
	return slices.ContainsFunc(r.values, func(value string) bool { return len(value) >= short && strings.Contains(text, value) })
}

// Redactor removes the values of Secrets from text that a server or a webhook
// wrote. The zero Redactor removes nothing.
type Redactor struct{ values []string }

// NewRedactor collects the values of those objects that are Secrets.
func NewRedactor(objects ...Map) Redactor {
	forms := map[string]bool{}
	for _, m := range objects {
		if !IsSecret(m) {
			continue
		}
		for _, section := range []string{"data", "stringData"} {
			for _, value := range Get[Map](m, section) {
				if value != nil {
					addForms(forms, fmt.Sprint(value))
				}
			}
		}
	}
	return redactorOf(forms)
}

// JoinRedactors returns one that removes what any of them does.
func JoinRedactors(redactors []Redactor) Redactor {
	forms := map[string]bool{}
	for _, r := range redactors {
		for _, value := range r.values {
			forms[value] = true
		}
	}
	return redactorOf(forms)
}

func redactorOf(forms map[string]bool) Redactor {
	delete(forms, "")
	// Longest first, so that no value survives in part.
	return Redactor{slices.SortedFunc(maps.Keys(forms), func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})}
}

// addForms adds each way in which a message may spell a value.
func addForms(forms map[string]bool, value string) {
	spellings := []string{value, base64.StdEncoding.EncodeToString([]byte(value))}
	if plain, err := base64.StdEncoding.DecodeString(value); err == nil {
		spellings = append(spellings, string(plain))
	}
	for _, s := range spellings {
		for _, quoted := range []string{strconv.Quote(s), string(encode(s, true))} {
			forms[quoted[1:len(quoted)-1]] = true
		}
		forms[s], forms[strings.TrimSpace(s)] = true, true
	}
}

// Redact masks the values in text. A value of a few characters is masked only
// as a whole word: masking it inside words would spell it out.
func (r Redactor) Redact(text string) string {
	for _, value := range r.values {
		if len(value) >= short {
			text = strings.ReplaceAll(text, value, Masked)
		} else {
			text = maskWord(text, value)
		}
	}
	return text
}

func maskWord(text, word string) string {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= '0' && text[i] <= '9' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z')
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		if strings.HasPrefix(text[i:], word) && !inWord(i-1) && !inWord(i+len(word)) {
			out.WriteString(Masked)
			i += len(word)
		} else {
			out.WriteByte(text[i])
			i++
		}
	}
	return out.String()
}
