package cli

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"coinsweep/coordinator"
	"coinsweep/jobs/queue"
)

// A meter shows progress: one line that is rewritten on a terminal, and plain lines or records elsewhere.
// It also keeps the sweep's notices up to date.
type meter struct {
	log printer
	// records is nil unless the log is JSON.
	records *slog.Logger
	offer   *queue.Offer
	noun    string
	// remote is set if workers come from elsewhere, and may be lacking.
	remote bool

	latest   atomic.Pointer[coordinator.Progress]
	terminal bool
	began    time.Time
	// staffed is the time for which there have been workers.
	staffed  time.Duration
	stopping chan struct{}
	showing  sync.WaitGroup
}

func (m *meter) start(p coordinator.Progress) {
	file, isFile := m.log.Writer.(*os.File)
	m.terminal, m.began, m.stopping = isFile && term.IsTerminal(int(file.Fd())), time.Now(), make(chan struct{})
	m.update(p)
	m.progress()
	m.showing.Go(func() {
		const period = 200 * time.Millisecond
		shown, wasWaiting := m.began, false
		for last, tick := m.began, time.Tick(period); ; last = time.Now() {
			select {
			case <-m.stopping:
				return
			case <-tick:
			}
			staff := m.offer.Staff()
			if staff.Slots > 0 {
				m.staffed += time.Since(last)
			}
			// Lines in a log grow rarer, so that a week's sweep leaves a readable one.
			p, waiting, pause := m.progress(), m.remote && staff.Slots == 0, min(max(time.Since(m.began)/4, time.Second), time.Minute)
			if m.terminal || waiting && !wasWaiting || time.Since(shown) >= pause {
				m.show(p, progressLine(p, !waiting)+m.describeStaff(staff), "")
				shown, wasWaiting = time.Now(), waiting
			}
		}
	})
}

func (m *meter) update(p coordinator.Progress) { m.latest.Store(&p) }

func (m *meter) stop() {
	close(m.stopping)
	m.showing.Wait()
	if !m.remote || m.staffed == 0 {
		m.staffed = time.Since(m.began)
	}
	p := m.progress()
	m.show(p, progressLine(p, false)+", took "+duration(time.Since(m.began).Seconds()), "\n")
}

func (m *meter) show(p queue.Progress, line, end string) {
	switch {
	case m.records != nil:
		m.records.Info(strings.TrimSpace(line), "progress", p)
	case m.terminal:
		_, _ = fmt.Fprint(m.log, "\r", line, "\x1b[K", end)
	default:
		m.log.line("%s", line)
	}
}

func (m *meter) describeStaff(staff queue.Staff) string {
	switch {
	case !m.remote:
		return ""
	case staff.Slots > 0:
		return ", " + counted(int64(staff.Workers), "worker")
	case len(staff.Refusals) > 0:
		return fmt.Sprintf("; waiting for workers, since those there refuse: %q", staff.Refusals[0])
	}
	return "; waiting for workers"
}

func (m *meter) progress() queue.Progress {
	latest := m.latest.Load()
	p := queue.Progress{Noun: m.noun, Total: latest.Missing, Done: latest.Computed, Failed: latest.Failed, Share: 1, SecondsLeft: -1}
	done := latest.Done.Plus(1, latest.Underway)
	if latest.Missing == 0 {
		p.Noun, p.Total, p.Done = "final score", latest.Rescorings, latest.Rescored
	}
	if !latest.Finished() {
		p.Share = max(0, min(done.Seconds/max(latest.Total.Seconds, 1e-9), 0.99))
	}
	if worked := done.Plus(-1, latest.Reused); worked.Seconds > 1e-9 && m.staffed > 0 {
		p.RunRate, p.SecondsLeft = worked.Runs/m.staffed.Seconds(), (1-p.Share)*latest.Total.Seconds/worked.Seconds*m.staffed.Seconds()
	}
	m.offer.Update(func(n *queue.Notice) { n.Progress = p })
	return p
}

func progressLine(p queue.Progress, withTimeLeft bool) string {
	if p.Total == 0 {
		return ""
	}
	line := fmt.Sprintf("%3d%%  %s/%s %ss", int(100*p.Share), comma(p.Done), comma(p.Total), p.Noun)
	if p.Failed > 0 {
		line += fmt.Sprintf(", %s failed", comma(p.Failed))
	}
	if p.RunRate >= 10 {
		line += fmt.Sprintf(", %s runs/s", rounded(p.RunRate))
	} else {
		line += fmt.Sprintf(", %.2g runs/s", p.RunRate)
	}
	if withTimeLeft && p.SecondsLeft >= 0 {
		line += fmt.Sprintf(", %s left", duration(p.SecondsLeft))
	}
	return line
}

func (m *meter) metrics() []metric {
	of := func(get func(*coordinator.Progress) float64) func() float64 {
		return func() float64 { return get(m.latest.Load()) }
	}
	return []metric{
		{"sweep_points", "Points or fits that were missing at the start.", of(func(p *coordinator.Progress) float64 { return float64(p.Missing) })},
		{"sweep_done_total", "Points or fits computed.", of(func(p *coordinator.Progress) float64 { return float64(p.Computed) })},
		{"sweep_failed_total", "Points or fits that failed.", of(func(p *coordinator.Progress) float64 { return float64(p.Failed) })},
		{"sweep_jobs_total", "Jobs that have come back.", of(func(p *coordinator.Progress) float64 { return float64(p.Jobs) })},
		{"sweep_slots", "Slots of the workers that serve the sweep.", func() float64 { return float64(m.offer.Staff().Slots) }},
	}
}
