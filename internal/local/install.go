package local

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// packages come from conda-forge. Postgres's major version is fixed, since its
// data folder does not open under another.
var packages = []string{"postgresql=18", "pgvector", "redis-server"}

func (s Stack) programs() string { return absolute(filepath.Join(s.Cache, "stack-pg18")) }

func (s Stack) marker() string { return filepath.Join(s.programs(), "installed") }

// Installed reports whether the servers' programs are in the cache.
func (s Stack) Installed() bool {
	_, err := os.Stat(s.marker())
	return err == nil
}

func (s Stack) install(ctx context.Context) error {
	if s.Installed() {
		return nil
	}
	unlock, err := lock(ctx, s.Cache, "install")
	if err != nil {
		return err
	}
	defer unlock()
	if s.Installed() {
		return nil
	}
	s.say("Installing PostgreSQL, pgvector and Redis from conda-forge into %s (once)", s.Cache)
	installer, err := s.installer(ctx)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(s.programs()); err != nil {
		return err
	}
	downloads := absolute(filepath.Join(s.Cache, "downloads"))
	// The shell only sets the mask: root's may keep Postgres's user from the programs.
	args := []string{"-c", `umask 022 && exec "$@"`, "sh", installer, "create", "--yes", "--quiet", "--prefix", s.programs(), "--override-channels", "--channel", "conda-forge"}
	cmd := exec.CommandContext(ctx, "/bin/sh", append(args, packages...)...)
	cmd.Env = append(os.Environ(), "MAMBA_ROOT_PREFIX="+downloads, "CONDA_PKGS_DIRS="+filepath.Join(downloads, "pkgs"))
	if err := run(cmd); err != nil {
		return fmt.Errorf("install the programs with %s (or set SLUICE_DATABASE_URL and SLUICE_REDIS_URL to servers of your own): %w", installer, err)
	}
	return os.WriteFile(s.marker(), nil, 0o600)
}

func (s Stack) installer(ctx context.Context) (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	build, ok := micromambaBuilds[runtime.GOOS+"/"+runtime.GOARCH]
	if !ok {
		return "", fmt.Errorf("there is no micromamba for %s/%s: put conda on the PATH", runtime.GOOS, runtime.GOARCH)
	}
	path := absolute(filepath.Join(s.Cache, "micromamba"))
	if err := download(ctx, micromambaRelease+build.file, build.sha256, path); err != nil {
		return "", fmt.Errorf("download micromamba (or put micromamba, mamba or conda on the PATH): %w", err)
	}
	return path, nil
}

const micromambaRelease = "https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/"

var micromambaBuilds = map[string]struct{ file, sha256 string }{
	"linux/amd64":  {"micromamba-linux-64", "366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3"},
	"linux/arm64":  {"micromamba-linux-aarch64", "9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7"},
	"darwin/amd64": {"micromamba-osx-64", "1e71054bb3ac9a076e21f7ec48acfef536f9b3f1408f371a942784bf5ef83d8a"},
	"darwin/arm64": {"micromamba-osx-arm64", "ec2a072f028e1a7cf20f3e2e74d5a8127cf5a5f27636375b5359811565f4e5be"},
}

// download saves a program only if it has the expected checksum.
func download(ctx context.Context, url, checksum, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	program, err := io.ReadAll(io.LimitReader(response.Body, 64<<20))
	if err != nil {
		return err
	}
	if sum := sha256.Sum256(program); hex.EncodeToString(sum[:]) != checksum {
		return fmt.Errorf("%s has the checksum %x, not %s", url, sum, checksum)
	}
	return os.WriteFile(path, program, 0o700)
}
