//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func pages() []string {
	return slices.Concat([]string{"../../README.md", "../../CHANGELOG.md"}, must(filepath.Glob("../../docs/*.md")), must(filepath.Glob("../../docs/*/*.md")))
}

// blocks returns a page's code in some language.
func blocks(page, language string) (code []string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
		code = append(code, block[1])
	}
	return code
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			headings := regexp.MustCompile(`[^\w\n #-]`).ReplaceAllString(strings.ToLower(string(text)), "")
			if err != nil || link[2] != "" && !strings.Contains(strings.ReplaceAll(headings, " ", "-"), "#-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}

// The commands that need a cluster or take minutes are run by other tests. Here, all must be ones that the program takes.
func TestTheManualsCommandsAndFlagsExist(t *testing.T) {
	l, found := newLab(t), 0
	for _, page := range pages() {
		for _, command := range regexp.MustCompile("(?m)(?:^|`)coinsweep ([a-z-][^`#>|\n]*)").FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if words := strings.Fields(command[1]); !strings.HasPrefix(command[0], "coinsweep sweeps") {
				l.contains(l.expect(exitDone, append(words, "--help")...).out, "Usage:")
				if found++; len(words) == 2 && slices.Contains([]string{"example", "models", "tasks"}, words[0]) && words[1] != "NAME" {
					l.expect(exitDone, words...)
				}
			}
		}
	}
	if found < 30 {
		t.Errorf("only %d commands were found", found)
	}
}

func TestTheManualsSpecsCanBePlanned(t *testing.T) {
	l := newLab(t)
	l.write("reaches.csv", l.read("people.csv"))
	l.sweep("{runs: 2, refine: {max_runs: 2}, data: {file: people.csv, participants: [S1]}, fit: {effort: 0.001}, models: [{model: coin, params: {particles: 2}}, dual-rate]}", "results")
	l.write("choices.csv", "participant,choice,reward\nA,left,1\nA,right,0\n")
	l.write("ratings.csv", "participant,cue,context,outcome,rating\nA,tone,red,1,10\nA,tone,red,1,60\n")
	specs := must(filepath.Glob("../../docs/*/*.yaml"))
	for _, page := range pages() {
		for _, spec := range blocks(page, "yaml") {
			// The others are parts of specs, or need another file or program.
			if strings.Contains(spec, "models:") && !strings.Contains(spec, ".xlsx") && !strings.HasSuffix(page, "add-a-model.md") {
				specs = append(specs, l.path(fmt.Sprint(len(specs), ".yaml")))
				check(os.WriteFile(specs[len(specs)-1], []byte(spec), 0o666))
			}
		}
	}
	for _, spec := range specs {
		l.contains(l.expect(exitDone, "plan", absolute(spec)).out, "CPU time")
	}
	if len(specs) < 10 {
		t.Errorf("only %d specs were found", len(specs))
	}
}

// clone commits the checkout as it is to a new repository, and returns its URL.
func (l *lab) clone() string {
	if testing.Short() {
		l.Skip("compiles the program again")
	}
	root := absolute("../..")
	need(l.T, "a git checkout", exec.Command("git", "-C", root, "rev-parse").Run())
	l.shell(fmt.Sprintf(`mkdir origin && git -C %q ls-files -z --cached --others --exclude-standard | tar -C %[1]q --null -T - --ignore-failed-read -c | tar -x -C origin
	  cd origin && git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm Snapshot`, root))
	return "file://" + l.path("origin")
}

// withoutStamps starts a script in which Go would not note the commit by itself.
const withoutStamps = `export GOFLAGS="$(go env GOFLAGS) -buildvcs=false"; `

func TestTheReadmeInstallsFromAGitURL(t *testing.T) {
	l := newLab(t)
	l.shell("git clone -q " + l.clone() + " clone && mkdir elsewhere")
	install, rest, _ := strings.Cut(blocks("../../README.md", "sh")[1], "\n")
	l.write("env", fmt.Sprintf("export GOBIN=%q PATH=%[1]q:$PATH", l.path("bin")))
	l.slowShell(withoutStamps + "cd clone && " + install + " && cd .. && rm -rf clone origin")
	l.contains(l.slowShell("set -e; cd elsewhere\n"+rest), "Comparison", "report.html")
	l.contains(l.shell("coinsweep --version; coinsweep completion bash"), "coinsweep version v0.0.0-", "bash completion")
}

func TestALabAddsAModelFromItsOwnModule(t *testing.T) {
	const page = "../../docs/add-a-model.md"
	l := newLab(t)
	l.shell("git clone -q " + l.clone() + " coinsweep && mkdir mylab")
	code := blocks(page, "go")
	l.write("mylab/main.go", code[0])
	l.write("mylab/main_test.go", code[1])
	l.contains(l.slowShell("set -e; cd mylab\n"+blocks(page, "sh")[0]), "ok  \tmylab", "results/report.html")
	last := where(l.rows("mylab/results/trials"), "measure", "recalled", "trial", "20")
	if len(last) != 2 || last[0].number("mean") < 0.05 || last[0].number("mean") > last[1].number("mean")-0.2 {
		t.Errorf("got %v", last)
	}
}

func TestTheLinuxArchiveRunsTheQuickstart(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	l := newLab(t)
	l.shell("git clone -q " + l.clone() + " clone && mkdir elsewhere")
	l.slowShell(withoutStamps + "make -C clone dist PLATFORMS=linux/" + runtime.GOARCH + " && mv clone/dist . && rm -rf clone origin")
	l.contains(l.slowShell(`set -e; cd dist; sha256sum -c SHA256SUMS; cd ../elsewhere; tar -xf ../dist/*.tar.gz --strip-components 1; ls
	  ./coinsweep --version; ./coinsweep example quickstart; sed -i 's/^runs: .*/runs: 2/; s/^refine: .*/refine: {max_runs: 2}/; s/^fit: .*/fit: {effort: 0.001}/' quickstart.yaml; ./coinsweep run quickstart.yaml --out results`),
		"OK", "CITATION.cff", "LICENSE", "spec.schema.json", "coinsweep version v0.0.0-", "Comparison")
}
