package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"puzzlebench/bench/results"
)

const profilesName = "profiles.json"

// ReadProfiles returns the profiles that a run stored, of which there may be none.
func ReadProfiles(dir string) (profiles []*results.Profile, err error) {
	path := filepath.Join(dir, profilesName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &profiles)
	}
	if err != nil || slices.Contains(profiles, nil) {
		return nil, fmt.Errorf("%s is damaged; remove it to profile anew", path)
	}
	return profiles, nil
}

// SaveProfiles stores a run's profiles.
func SaveProfiles(dir string, profiles []*results.Profile) error {
	text, err := json.Marshal(profiles)
	if err != nil {
		return err
	}
	return ReplaceFile(filepath.Join(dir, profilesName), append(text, '\n'))
}
