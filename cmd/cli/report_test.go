//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// hostile has names that a page or a spreadsheet could take for code.
func (l *lab) hostile() {
	const script = `</svg><img src=x onerror="document.title='owned'">`
	l.write("d.csv", "=who,TN,perturbation,adaptation\n"+learner("=1+1", 1, 0.2)+learner(strings.ReplaceAll(script, `"`, ""), 1, 0.1)+learner("Zoë 007", -1, 0.3))
	l.sweep(fmt.Sprintf(`{name: %q, runs: 20, refine: {max_runs: 60}, data: {file: d.csv, columns: {participant: =who, trial: TN}}, fit: {effort: 0.002},
	  record: [motor_output, weighted_state, weighted_responsibility, state_density], models: [{model: coin, label: %[1]q, params: {particles: 8}}, dual-rate]}`, script), "out")
}

func TestTheReport(t *testing.T) {
	l := newLab(t)
	l.hostile()
	page := l.read("out/report.html")
	check(os.Remove(l.path("out/report.html")))
	check(os.Remove(l.path("d.csv")))
	if l.expect(exitDone, "report", "out", "--figures", "figures"); l.read("out/report.html") != page {
		t.Error("the folder alone gives another report")
	}
	pdfs, figures := must(filepath.Glob(l.path("figures/*.pdf"))), strings.Count(page, "<figure>")
	if len(pdfs) != figures || figures != 7 || !bytes.HasPrefix(must(os.ReadFile(pdfs[0])), []byte("%PDF")) {
		t.Errorf("%d figures give %v", figures, pdfs)
	}

	_, err := exec.LookPath("chromium")
	need(t, "Chromium", err)
	need(t, "a network namespace", exec.Command("unshare", "--net", "true").Run())
	// The page is given a script that reports what the browser made of it, and what the first button saves.
	l.write("shown.html", page+`<script>
	  URL.createObjectURL = blob => (document.body.dataset.saved = blob.type + " " + (blob.size > 1000), "#");
	  HTMLAnchorElement.prototype.click = () => {};
	  document.querySelector("button").click();
	  document.body.dataset.seen = [document.images.length, [...document.querySelectorAll("figure > svg")].filter(s => s.getBoundingClientRect().height > 100).length];
	</script>`)
	flags := "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile"
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	shown := l.shell("unshare --net chromium " + flags + " --dump-dom file://$PWD/shown.html 2>/dev/null")
	l.contains(shown, `data-saved="image/svg+xml true"`, `data-seen="0,7"`, "<title>&lt;/svg&gt;", ">Zoë 007</text>", ">context 1</text>", "Nature 600", "version 1")
}

func TestASweepsReport(t *testing.T) {
	l := newLab(t)
	l.sweep(mixed, "scored")
	l.contains(l.read("scored/report.html"), "The best points", "Curves of coin on data", "Effect of each parameter of dual-rate", "Pairs of parameters of coin", "To see the contexts")
	l.sweep(`{runs: 2, task: {name: savings, params: {washout_trials: [0, 50]}}, record: [motor_output, state],
	  models: [{model: coin, params: {particles: 4, updating: [sampled, most_responsible]}}, {model: dual-rate, params: {fast_retention: [0, 1], fast_learning_rate: 1, slow_learning_rate: 1}}]}`, "plain")
	l.contains(l.read("plain/report.html"), "updating = most_responsible, washout_trials = 0", "Beliefs of coin on savings", ">task washout_trials<", "from 4 of 4 points")
}
