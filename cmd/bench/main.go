//go:build unix

// Bench measures COIN through the command line, beside a baseline, and prints
// the ratios. Run it from the repository's root; docs/performance.md gives the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"coinsweep/cmd/cli"
	"coinsweep/model/coin"
	"coinsweep/model/vec"
)

// repeats is how many times each ratio is measured. The median is printed.
const repeats = 3

type bench struct {
	dir       string
	coinsweep string
	// yardstick is empty if the baseline is the portable path.
	yardstick string
}

// portable is the environment in which kernels run on plain scalar loops.
var portable = []string{"GODEBUG=cpu.avx2=off"}

func main() {
	if os.Getenv(asProgram) != "" {
		cli.Main(standIn{})
	}
	log.SetFlags(0)
	scale := flag.String("scale", "", "measure some of these instead: grids,remote,workers,jobs,beliefs,models,commands")
	yardstick := flag.String("yardstick", "", "the folder of a scalar COIN in Go; without it, the baseline is the portable path")
	published := flag.String("published", "", "a CSV file of published parameter sets, to time each of them")
	flag.Parse()

	b := bench{dir: must(os.MkdirTemp("", "coinsweep-bench"))}
	defer func() { check(os.RemoveAll(b.dir)) }()
	b.coinsweep = b.build("coinsweep", "cmd/coinsweep")
	if *scale != "" {
		b.scale(strings.Split(*scale, ","))
		return
	}
	baseline := "portable"
	if exists(*yardstick) {
		b.yardstick, baseline = b.build("yardstick", *yardstick), "yardstick"
	}

	fmt.Printf("%-42s %10s %10s %7s  %s\n", "CPU ms per run, one worker", vec.Chosen, baseline, "ratio", "target")
	for k, c := range cases() {
		target := 20
		if k == 0 {
			target = 25
		}
		b.print(b.compare(c, nil, repeats), target)
	}
	for _, c := range cases() {
		if c.name = "portable: " + c.name; b.yardstick != "" {
			b.print(b.compare(c, portable, repeats), 2)
		}
	}
	if exists(*published) {
		var all []comparison
		for _, c := range publishedCases(*published) {
			all = append(all, b.compare(c, nil, 1))
		}
		slices.SortFunc(all, byRatio)
		for k, place := range []int{0, len(all) / 2, len(all) - 1} {
			c := all[place]
			c.name = fmt.Sprintf("%s of %d published sets (%s)", [...]string{"worst", "median", "best"}[k], len(all), c.name)
			b.print(c, 20)
		}
	}
	fmt.Println()
	b.scaling()
	b.beliefs()
	b.quickstart()
}

func (b *bench) print(c comparison, target int) {
	fmt.Printf("%-42s %10.2f %10.1f %7.1f", c.name, c.ours, c.baseline, c.ratio())
	if b.yardstick != "" {
		fmt.Printf("  %d", target)
	}
	fmt.Println()
}

func (b *bench) scaling() {
	short := cases()[0]
	for _, long := range longCases() {
		fmt.Printf("%-45s %7.2f times the cost, at most 13\n", long.name,
			median(func() float64 { return b.perRun(nil, long, 200) / b.perRun(nil, short, 2000) }))
	}
	const runs = 8000
	fmt.Printf("%-45s %7.2f times as fast, at least 1.85\n", "two cores against one", median(func() float64 {
		return b.sweep(nil, short, runs, 1).wall.Seconds() / b.sweep(nil, short, runs, 2).wall.Seconds()
	}))
}

// beliefs times everything that COIN can record of its contexts, with a few of them in use and with all ten.
func (b *bench) beliefs() {
	var names []string
	for _, m := range (coin.Model{}).Info().Measures {
		if m.Index != "" {
			names = append(names, m.Name)
		}
	}
	var ten []string
	for block := range 34 {
		ten = append(ten, fmt.Sprintf("{trials: 10, perturbation: %d}", block%10))
	}
	for _, c := range [][2]string{{"3 contexts", "spontaneous-recovery"}, {"10 contexts", "{blocks: [" + strings.Join(ten, ", ") + "]}"}} {
		cost := func(record ...string) float64 {
			spec := fmt.Sprintf("{runs: 2000, task: %s, models: [{model: coin, params: {prior_mean_retention: 0.99, sigma_process_noise: 0.03}}], record: [%s]}", c[1], strings.Join(record, ", "))
			return b.run(nil, b.coinsweep, "run", b.write("spec.yaml", spec), b.fresh(), "--workers=1").cpu.Seconds()
		}
		plain := cost("motor_output")
		fmt.Printf("%-45s %7.2f times a plain run, and %.2f with the densities too; at most 3\n", "every measure of "+c[0], cost(names[:len(names)-3]...)/plain, cost(names...)/plain)
	}
}

func (b *bench) quickstart() {
	b.run(nil, b.coinsweep, "example", "quickstart")
	used := b.run(nil, b.coinsweep, "run", "quickstart.yaml", "--out", filepath.Join(b.dir, "quickstart"))
	fmt.Printf("%-45s %7.0f MB at its peak; %v, at most 30 s\n", "quickstart", used.peakBytes/1e6, used.wall.Round(time.Second))
}

func median(measure func() float64) float64 {
	values := make([]float64, repeats)
	for k := range values {
		values[k] = measure()
	}
	slices.Sort(values)
	return values[repeats/2]
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
