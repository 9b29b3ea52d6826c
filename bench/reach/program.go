package reach

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"puzzlebench/bench/build"
	"puzzlebench/bench/results"
)

// program is all the symbols that a binary is linked from, as a graph.
//
// A symbol has an id that is the same in both builds. For most that is the name. But the compiler numbers its
// temporaries, so that an edit elsewhere renames them, and they go by their content instead.
type program struct {
	toolchain string
	archives  map[string]*archive
	// foreign has, by package, the sum of what is not Go.
	foreign map[string]sum
	// defined has, by id, the definitions of each function and of all that a function can get at. Several packages may
	// define one, as they do a generic function. sums has the sums of their contents.
	defined map[string][]symbol
	sums    map[string]map[sum]bool
	// users has, by id, the ids that change with it.
	users map[string][]string
	// strings returns the string constants outside the standard library.
	strings func() []byte

	ids map[symbol]string
	// holders has the variables that point to a temporary.
	holders map[symbol][]string
}

type sum = [sha256.Size]byte

// loadPair reads the programs of two test binaries.
func loadPair(old, now *build.Compiled) (before, after *program, err error) {
	defer func() {
		if failure := recover(); failure != nil { // an offset led out of its object
			err = fmt.Errorf("an object file cannot be read: %v", failure)
		}
	}()
	before, oldErr := read(old)
	after, err = read(now)
	if err = cmp.Or(oldErr, err); err != nil {
		return nil, nil, err
	}
	// Most of a program is the standard library, which imports nothing else. So where that is the same in both,
	// only its init functions matter, and what the other packages also define.
	common := commonLibrary(before, after)
	for _, p := range []*program{before, after} {
		p.each(func(pkg string) bool { return !common[pkg] }, p.noteHolder)
		p.each(func(pkg string) bool { return !common[pkg] }, p.define)
	}
	for _, p := range []*program{before, after} {
		p.each(func(pkg string) bool { return common[pkg] }, func(s symbol) {
			if !s.isHashed() &&
				(s.isInitTask() || before.sums[s.fullName()] != nil || after.sums[s.fullName()] != nil) {
				p.define(s)
			}
		})
	}
	return before, after, nil
}

// commonLibrary returns the standard packages that both programs have, unless one of those differs.
func commonLibrary(before, after *program) map[string]bool {
	common := map[string]bool{}
	for pkg, a := range after.archives {
		if other := before.archives[pkg]; other != nil && a.objects[0].isStandard() {
			if !bytes.Equal(a.content, other.content) {
				return nil
			}
			common[pkg] = true
		}
	}
	return common
}

// each visits what some packages define.
func (p *program) each(isWanted func(pkg string) bool, visit func(symbol)) {
	for pkg, a := range p.archives {
		if !isWanted(pkg) {
			continue
		}
		for _, o := range a.objects {
			for index := range o.first(referencesBlock) {
				visit(symbol{o, index})
			}
		}
	}
}

func read(compiled *build.Compiled) (*program, error) {
	p := &program{
		archives: map[string]*archive{}, foreign: map[string]sum{},
		defined: map[string][]symbol{}, sums: map[string]map[sum]bool{}, users: map[string][]string{},
		ids: map[symbol]string{}, holders: map[symbol][]string{},
	}
	for pkg, path := range compiled.Archives {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		a, err := readArchive(path, content)
		if err != nil {
			return nil, err
		}
		if len(a.foreign) > 0 {
			p.foreign[pkg] = sha256.Sum256(compiled.WithoutMirror(a.foreign))
		}
		for _, o := range a.objects {
			o.pkg = pkg
		}
		p.archives[pkg] = a
	}
	p.toolchain, p.strings = p.archives["runtime"].toolchain, sync.OnceValue(p.allStrings)
	return p, nil
}

// resolve returns the symbol that a reference leads to. It has no object if that is none, or one of the
// runtime's that the compiler knows by number.
func (p *program) resolve(r reference) symbol {
	pkg, index := r.number(r.at), r.number(r.at+4)
	switch pkg {
	case 0, builtinPackage:
		return symbol{nil, pkg ^ index}
	case ownPackage:
		return symbol{r.object, index}
	case shortHashedPackage:
		return symbol{r.object, r.first(shortHashedBlock) + index}
	case hashedPackage:
		return symbol{r.object, r.first(hashedBlock) + index}
	case sharedPackage:
		return symbol{r.object, r.first(sharedBlock) + index}
	default:
		importPath := results.Unescaped(string(r.text(r.block(packagesBlock) + pkg*stringSize)))
		return symbol{p.archives[importPath].objects[0], index}
	}
}

func (s symbol) isTemporary() bool {
	return s.index < s.first(referencesBlock) && strings.Contains(s.name(), "..stmp_")
}

func (s symbol) goesByContent() bool { return s.isHashed() || s.isTemporary() || s.name() == "" }

// noteHolder keeps two temporaries with the same content apart. It matters whether two variables share one.
func (p *program) noteHolder(s symbol) {
	if s.isFunction() || s.isHashed() || s.name() == "" {
		return
	}
	for r := range s.relocations() {
		if target := p.resolve(r.target()); target.object != nil && target.isTemporary() {
			holder, _, _ := strings.Cut(s.name(), "..stmp_")
			p.holders[target] = append(p.holders[target], fmt.Sprint(holder, " ", r.offset()))
		}
	}
}

// fullName is what the linker knows a symbol by.
func (s symbol) fullName() string {
	if s.abi() == math.MaxUint16 {
		return s.name() + " in " + s.pkg
	}
	return s.name() + " " + strconv.Itoa(int(s.abi()))
}

func (p *program) idOf(s symbol) string {
	if s.object == nil {
		return strconv.Itoa(s.index)
	}
	if id, known := p.ids[s]; known {
		return id
	}
	p.ids[s] = s.fullName() // this also stands if its content leads back to itself
	if s.goesByContent() {
		content := p.record(s)
		p.ids[s] = string(content.sum[:])
		p.add(s, content)
	}
	return p.ids[s]
}

// define adds a named symbol or a function. Any other is added once something leads to it.
func (p *program) define(s symbol) {
	if !s.goesByContent() {
		p.add(s, p.record(s))
	} else if s.isFunction() {
		p.idOf(s)
	}
}

// content is the sum of a symbol's bytes and of the ids that it refers to.
type content struct {
	sum     sum
	targets []string
}

func (p *program) record(s symbol) (c content) {
	hash := sha256.New()
	hash.Write(s.shape())
	hash.Write(s.data())
	refer := func(r reference) {
		id := p.idOf(p.resolve(r))
		hash.Write([]byte(id))
		c.targets = append(c.targets, id)
	}
	for r := range s.relocations() {
		hash.Write(r.form())
		refer(r.target())
	}
	if itsType, has := s.aux(typeAux); has { // the collector goes by that
		refer(itsType)
	}
	for _, holder := range slices.Sorted(slices.Values(p.holders[s])) {
		hash.Write([]byte(holder))
	}
	hash.Sum(c.sum[:0])
	return c
}

func (p *program) add(s symbol, c content) {
	id := p.idOf(s)
	p.defined[id] = append(p.defined[id], s)
	if p.sums[id] == nil {
		p.sums[id] = map[sum]bool{}
	}
	if !p.sums[id][c.sum] {
		p.sums[id][c.sum] = true
		for _, target := range c.targets {
			p.users[target] = append(p.users[target], id)
		}
	}
}
