// Command coinsweep sweeps the parameters of models of learning and memory.
package main

import (
	"coinsweep/cmd/cli"
	"coinsweep/model/all"
)

func main() { cli.Main(all.Models()...) }
