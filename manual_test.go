package netlerp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

var (
	program = regexp.MustCompile("(?s)```go\n(package .*?)```")
	code    = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	dropped = regexp.MustCompile(`[^a-z0-9 -]`)
)

// pages returns the text of each page by its path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("docs/*.md")
	testkit.Must(t, err)
	texts := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(path)
		testkit.Must(t, err)
		texts[path] = string(text)
	}
	return texts
}

func TestEveryWholeFileInTheManualCompiles(t *testing.T) {
	compiled := map[string]bool{}
	for path, text := range pages(t) {
		for i, block := range program.FindAllStringSubmatch(text, -1) {
			file := filepath.Join(t.TempDir(), fmt.Sprintf("block%d.go", i+1))
			testkit.Must(t, os.WriteFile(file, []byte(block[1]), 0o600))
			if output, err := exec.Command("go", "vet", file).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", path, err, output)
			}
			compiled[filepath.Base(path)] = true
		}
	}
	testkit.Equal(t, "found the README's code", compiled["README.md"], true)
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	texts := pages(t)
	for path, text := range texts {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(target); err != nil || m[2] != "" && !hasAnchor(texts[target], m[2]) {
				t.Errorf("%s: broken link %s", path, m[0])
			}
		}
	}
}

func hasAnchor(text, anchor string) bool {
	for _, m := range heading.FindAllStringSubmatch(text, -1) {
		if strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
