package reach

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"strconv"
	"strings"
)

// This file reads Go's object files, whose format is described in cmd/internal/goobj/objfile.go.
// It has been the same since Go 1.20, and a later one would have another magic.
const magic = "\x00go120ld"

// The blocks of an object, in the order of the offsets in its header.
const (
	packagesBlock = 1 + iota
	filesBlock
	ownBlock // the four kinds of definition and then the references are one array of symbols
	shortHashedBlock
	hashedBlock
	sharedBlock
	referencesBlock
	_
	_
	_
	relocationIndexBlock
	auxIndexBlock
	dataIndexBlock
	relocationsBlock
	auxBlock
	dataBlock
)

// The sizes of entries.
const (
	stringSize     = 8
	symbolSize     = 21
	relocationSize = 23
	auxSize        = 9
	inlinedSize    = 24
)

// A reference is a package's number and a symbol's. These numbers stand for no imported package.
const (
	sharedPackage = 1<<31 - 1 - iota
	shortHashedPackage
	hashedPackage
	builtinPackage
	ownPackage
)

// The kinds of auxiliary symbol that matter here.
const (
	typeAux = iota
	functionAux
)

// archive is a compiled package.
type archive struct {
	path    string
	content []byte
	// objects are the compiler's, and then the assembler's. They share their bytes with content.
	objects []*object
	// toolchain names the compiler's version, platform and experiments.
	toolchain string
	// foreign is all that the linker takes from it besides: C objects, and cgo's directives.
	foreign []byte
}

func readArchive(path string, content []byte) (*archive, error) {
	const headerSize, nameSize, sizeFrom, sizeTo = 60, 16, 48, 58
	a := &archive{path: path, content: content}
	rest, isArchive := bytes.CutPrefix(content, []byte("!<arch>\n"))
	if !isArchive {
		return nil, errors.New("a package is not an archive")
	}
	for len(rest) >= headerSize {
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[sizeFrom:sizeTo])))
		if err != nil {
			return nil, err
		}
		name, member := rest[:nameSize], rest[headerSize:headerSize+size]
		rest = rest[min(headerSize+size+size%2, len(rest)):]
		switch {
		case bytes.HasPrefix(name, []byte("__.PKGDEF")): // only the compiler reads it
		case bytes.HasPrefix(member, []byte("go object ")):
			if err := a.addObject(member); err != nil {
				return nil, err
			}
		default:
			a.foreign = append(append(a.foreign, name...), member...)
		}
	}
	return a, nil
}

func (a *archive) addObject(member []byte) error {
	header, body, _ := bytes.Cut(member, []byte("\n!\n"))
	if !bytes.HasPrefix(body, []byte(magic)) {
		return errors.New("this Go writes object files of a new format")
	}
	a.toolchain, _, _ = strings.Cut(string(header), "\n")
	_, directives, _ := bytes.Cut(header, []byte("// cgo\n"))
	a.foreign = append(a.foreign, directives...)
	a.objects = append(a.objects, &object{archive: a, bytes: body, start: cap(a.content) - cap(body)})
	return nil
}

// object is what the compiler or the assembler wrote.
type object struct {
	archive *archive
	pkg     string
	bytes   []byte
	// start is where the bytes lie in the archive.
	start int
}

func (o *object) number(at int) int { return int(binary.LittleEndian.Uint32(o.bytes[at:])) }

func (o *object) text(at int) []byte { return o.bytes[o.number(at+4):][:o.number(at)] }

// The header has the magic, a fingerprint, flags and the blocks' offsets.
const flagsAt, offsetsAt = len(magic) + 8, len(magic) + 12

func (o *object) block(which int) int { return o.number(offsetsAt + 4*which) }

func (o *object) isStandard() bool {
	const standardFlag = 1 << 4
	return o.number(flagsAt)&standardFlag != 0
}

// first is the index of the first symbol in a block.
func (o *object) first(block int) int { return (o.block(block) - o.block(ownBlock)) / symbolSize }

// symbol is a function, some static data, or a reference to one by its name.
type symbol struct {
	*object
	index int
}

func (s symbol) entry() int { return s.block(ownBlock) + s.index*symbolSize }

func (s symbol) name() string { return string(s.text(s.entry())) }

// abi tells a function from its wrapper of the same name. The highest marks a symbol that only its object can see.
func (s symbol) abi() uint16 { return binary.LittleEndian.Uint16(s.bytes[s.entry()+stringSize:]) }

// shape is its kind and its size, which for a variable is more than its data.
func (s symbol) shape() []byte {
	const kindAt, sizeAt = 10, 13
	return append([]byte{s.bytes[s.entry()+kindAt]}, s.bytes[s.entry()+sizeAt:][:4]...)
}

func (s symbol) isHashed() bool {
	return s.index >= s.first(shortHashedBlock) && s.index < s.first(sharedBlock)
}

// span returns where a symbol's entries of some size lie in a block.
func (s symbol) span(indexBlock, block, size int) (from, to int) {
	at := s.block(indexBlock) + 4*s.index
	return s.block(block) + size*s.number(at), s.block(block) + size*s.number(at+4)
}

func (s symbol) data() []byte {
	from, to := s.span(dataIndexBlock, dataBlock, 1)
	return s.bytes[from:to]
}

// reference is where an object has a package's number and a symbol's.
type reference struct {
	*object
	at int
}

// relocation is a place in a symbol where the linker puts the address of another. One of size 0 is only a note.
type relocation struct {
	*object
	at int
}

const relocationSizeAt, addendAt, targetAt = 4, 7, 15

func (r relocation) offset() int { return r.number(r.at) }

func (r relocation) size() int { return int(r.bytes[r.at+relocationSizeAt]) }

func (r relocation) hasAddend() bool { return binary.LittleEndian.Uint64(r.bytes[r.at+addendAt:]) != 0 }

// form is all of it but its target.
func (r relocation) form() []byte { return r.bytes[r.at:][:targetAt] }

func (r relocation) target() reference { return reference{r.object, r.at + targetAt} }

func (s symbol) relocations() iter.Seq[relocation] {
	return func(yield func(relocation) bool) {
		from, to := s.span(relocationIndexBlock, relocationsBlock, relocationSize)
		for at := from; at < to && yield(relocation{s.object, at}); {
			at += relocationSize
		}
	}
}

func (s symbol) aux(kind byte) (reference, bool) {
	for at, to := s.span(auxIndexBlock, auxBlock, auxSize); at < to; at += auxSize {
		if s.bytes[at] == kind {
			return reference{s.object, at + 1}, true
		}
	}
	return reference{}, false
}

func (s symbol) isFunction() bool {
	_, has := s.aux(functionAux)
	return has
}

// fileList returns where a function's record has the count of its source files. Their numbers follow,
// and then the count and the entries of the calls that were inlined.
func (s symbol) fileList() (at int) {
	const fileCountAt = 16
	record, _ := s.aux(functionAux)
	from, _ := symbol{s.object, s.number(record.at + 4)}.span(dataIndexBlock, dataBlock, 1)
	return from + fileCountAt
}

// isFrom reports whether any of a function's code is from a file whose name ends so.
func (s symbol) isFrom(suffix string) bool {
	at := s.fileList()
	for i := range s.number(at) {
		if bytes.HasSuffix(s.text(s.block(filesBlock)+stringSize*s.number(at+4+4*i)), []byte(suffix)) {
			return true
		}
	}
	return false
}

// inlined returns the functions that were inlined into a function.
func (s symbol) inlined() (functions []reference) {
	const functionAt = 12
	at := s.fileList() + 4 + 4*s.number(s.fileList())
	for i := range s.number(at) {
		functions = append(functions, reference{s.object, at + 4 + i*inlinedSize + functionAt})
	}
	return functions
}
