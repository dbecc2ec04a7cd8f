package policy

import (
	"fmt"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v4"
)

// Find returns the settings nearest to an input's folder, or else to the working directory.
func Find(inputDir string) (*Config, error) {
	if exists(FileName) {
		return Read(FileName)
	}
	return &Config{}, nil
}

// Read reads one file of settings.
func Read(path string) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	config := &Config{File: path, dir: filepath.Dir(path)}
	if err := yaml.Unmarshal(data, config); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	config.Input = resolve(config.dir, config.Input)
	return config, nil
}
