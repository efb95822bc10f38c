package local

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/gofrs/flock"
)

// lifeline is a file that a detached process holds locked for as long as it lives. Its
// id alone would not do: after a restart of the machine that may be another's.
func (s Stack) lifeline(server Server) string { return filepath.Join(s.folder(server), "alive") }

func (s Stack) lives(server Server) bool {
	lifeline := flock.New(s.lifeline(server))
	defer lifeline.Close()
	free, err := lifeline.TryRLock()
	return err == nil && !free
}

// detach starts a process that outlives this one, and writes its id in its lifeline.
func (s Stack) detach(server Server, cmd *exec.Cmd) error {
	if err := os.MkdirAll(s.folder(server), 0o700); err != nil {
		return err
	}
	lifeline, err := os.OpenFile(s.lifeline(server), os.O_CREATE|os.O_TRUNC|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer lifeline.Close()
	if err := syscall.Flock(int(lifeline.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	log, err := os.OpenFile(s.Log(server), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = s.folder(server), log, log, []*os.File{lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // reaps it, should it end before this process
	_, err = lifeline.WriteString(strconv.Itoa(cmd.Process.Pid))
	return err
}
