// Vectorize writes the AVX2 and AVX-512 bodies of the kernels in the current package.
//
// A kernel is a method marked with a //vec:kernel line:
//
//	func (b *block) step(i vec.Lane, s *shared)
//
// For each one it generates func step(blocks []block, s *shared), which runs the
// method on every lane of every block. docs/kernels.md describes the language.
//
// The work has three stages. The translator inlines every call and turns the
// method into basic blocks of vector operations, the scheduler orders each
// block's operations, and the assembler gives them registers and prints them.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
)

func main() {
	log.SetFlags(0)
	files, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the generated files of the package in dir, by name.
func generate(dir string) (map[string][]byte, error) {
	source, err := load(dir)
	if err != nil {
		return nil, err
	}
	if len(source.kernels) == 0 {
		return nil, fmt.Errorf("package %s has no method marked %s", source.name, directive)
	}
	files, err := wrappers(source)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		var file assembly
		for _, k := range source.kernels {
			program, err := translate(source, k, t)
			if err != nil {
				return nil, err
			}
			file.add(k, program, t)
		}
		files["kernels_gen_"+strings.ToLower(t.Name)+"_amd64.s"] = file.text()
	}
	return files, nil
}
