package store

import (
	"errors"
	"fmt"
	"os"
)

// ReplaceFile writes a file whole or not at all, even if the machine then loses power.
func ReplaceFile(path string, content []byte) error { return replace(path, content, 0o666) }

func replace(path string, content []byte, mode os.FileMode) error {
	draft, err := os.OpenFile(fmt.Sprintf("%s.%d.tmp", path, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
