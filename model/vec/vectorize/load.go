package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

const directive = "//vec:kernel"

var sizes = types.SizesFor("gc", "amd64")

// source is a package with everything that its kernels can call.
type source struct {
	name      string
	positions *token.FileSet
	kernels   []kernel
	functions map[*types.Func]function
}

type function struct {
	*ast.FuncDecl
	info *types.Info
}

// kernel is a marked method. The exported fields feed the wrappers' templates.
type kernel struct {
	function
	Name, Block, Shared string
	blockSize           int64
}

// load tolerates type errors, because a package has some until its wrappers exist.
func load(dir string) (*source, error) {
	config := &packages.Config{Dir: dir, Mode: packages.LoadAllSyntax}
	roots, err := packages.Load(config, ".")
	if err != nil {
		return nil, err
	}
	root := roots[0]
	s := &source{name: root.Name, positions: root.Fset, functions: map[*types.Func]function{}}
	for pkg := range packages.Postorder(roots) {
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
					if err := s.declare(function{decl, pkg.TypesInfo}, pkg == root); err != nil {
						return nil, err
					}
				}
			}
		}
	}
	return s, nil
}

func (s *source) declare(f function, inRoot bool) error {
	object, ok := f.info.Defs[f.Name].(*types.Func)
	if !ok {
		return nil
	}
	s.functions[object] = f
	marked := f.Doc != nil && slices.ContainsFunc(f.Doc.List, func(c *ast.Comment) bool { return c.Text == directive })
	if !inRoot || !marked {
		return nil
	}
	signature := object.Signature()
	if signature.Recv() != nil && signature.Params().Len() == 2 && signature.Results().Len() == 0 {
		block, shared := pointee(signature.Recv().Type()), pointee(signature.Params().At(1).Type())
		if block != nil && shared != nil {
			s.kernels = append(s.kernels, kernel{f, f.Name.Name, block.Obj().Name(), shared.Obj().Name(), sizes.Sizeof(block)})
			return nil
		}
	}
	return fmt.Errorf("%s: a kernel has the form func (b *block) name(i vec.Lane, s *shared)", s.positions.Position(f.Pos()))
}

// pointee returns T for a pointer to a named type T, and otherwise nil.
func pointee(t types.Type) *types.Named {
	pointer, ok := t.(*types.Pointer)
	if !ok {
		return nil
	}
	named, _ := pointer.Elem().(*types.Named)
	return named
}
