package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hibiken/asynq"

	"github.com/sluice/sluice/internal/testenv"
	"github.com/sluice/sluice/internal/testenv/scripted"
)

// checkQueueUpgrade has a release store records, save a schedule and queue tasks.
// The current commands must keep the records, finish the tasks and run the schedule.
func checkQueueUpgrade(t *testing.T, released build) {
	current, pages := newServers(t), testenv.NewShop(t, nil).Pages(9)
	old := current.using(released)
	extract := []string{"extract", "--schema", "product", "--rate", "0"}
	old.run("enqueue", slices.Concat(extract, pages[:3], []string{"--wait"})...)
	old.run("enqueue", slices.Concat(extract, pages[3:6], []string{"--every", "1d", "--wait"})...)
	old.run("enqueue", slices.Concat(extract, pages[6:])...)
	leaveTasksInRedis(t, old, 3)
	const stored = `SELECT key, data, score FROM records ORDER BY key LIMIT 3`
	before := old.run("sluice", "sql", stored)

	worker := current.start("worker")
	t.Cleanup(func() { _ = worker.Wait() })
	okItems := func(job int) int {
		return testenv.Value[int](t, current.database, fmt.Sprintf(`SELECT count(*) FROM sluice.items WHERE job = %d AND status = 'ok'`, job))
	}
	testenv.Await(t, "the release's tasks", func() bool { return okItems(3) == 3 })
	testenv.Exec(t, current.database, `UPDATE schedules SET next_at = now()`)
	testenv.Await(t, "the schedule's next run", func() bool { return okItems(4) == 3 })
	if after := current.run("sluice", "sql", stored); after != before || strings.Count(before, `"price":5`) != 3 {
		t.Errorf("the stored records were\n%s\nand now are\n%s", before, after)
	}
	if n := testenv.Value[int](t, current.database, `SELECT count(*) FROM sluice.records WHERE collection = 'product'`); n != len(pages) {
		t.Errorf("the collection has %d records, want %d", n, len(pages))
	}
}

// leaveTasksInRedis has a worker dispatch n items and die before it claims any. Their leases
// are then extended, so that the items can be finished only through those very tasks.
func leaveTasksInRedis(t *testing.T, s servers, n int) {
	redis, err := asynq.ParseRedisURI(s.redis)
	testenv.Must(t, err)
	inspector := asynq.NewInspector(redis)
	defer inspector.Close()
	queue := "sluice:" + testenv.Value[string](t, s.database, `SELECT id::text FROM ledger`)
	testenv.Must(t, inspector.PauseQueue(queue))
	worker := s.start("worker")
	testenv.Await(t, "the tasks to reach Redis", func() bool {
		info, err := inspector.GetQueueInfo(queue)
		return err == nil && info.Pending >= n
	})
	testenv.Must(t, worker.Process.Kill())
	_ = worker.Wait()
	testenv.Exec(t, s.database, `UPDATE items SET lease_until = now() + interval '1 day' WHERE state = 'queued'`)
	testenv.Must(t, inspector.UnpauseQueue(queue))
}

// checkTemplateUpgrade has a release learn a template, for a page that no other tier can read.
func checkTemplateUpgrade(t *testing.T, released build) {
	folder := t.TempDir()
	path := func(name string) string { return filepath.Join(folder, name) }
	site := testenv.NewSite(t, map[string]string{"/1": scripted.HarbourPage(1), "/2": scripted.HarbourPage(2), "/3": scripted.HarbourPage(3), "/4": scripted.HarbourPage(4)})
	current := servers{t: t, settings: []string{"SLUICE_HOME=" + folder}}
	old := current.using(released)
	old.settings = slices.Concat(old.settings, scripted.HarbourModel().Serve(t))
	extract := []string{"extract", "--schema", scripted.HarbourSchema, "--rate", "0"}
	old.run("sluice", append(extract, site.URL+"/1", site.URL+"/2", site.URL+"/3")...)
	old.run("sluice", "templates", "export", site.URL, "--out", path("template.json"))

	for source, flags := range map[string][]string{"home folder": nil, "file": {"--no-learn", "--template", path("template.json")}} {
		record := current.run("sluice", slices.Concat(extract, flags, []string{site.URL + "/4"})...)
		if !strings.Contains(record, `"tier":"template"`) || !strings.Contains(record, `"toll":128.5`) {
			t.Errorf("the template in the %s gave %s", source, record)
		}
	}
}

// checkJournalUpgrade has a release submit a form for two rows. The current command gets
// those rows and a third, and must submit only the third.
func checkJournalUpgrade(t *testing.T, released build) {
	site := testenv.NewSiteFunc(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/new":
			fmt.Fprint(w, personForm)
		case "/people":
			fmt.Fprint(w, "<p>Saved")
		}
	})
	folder := t.TempDir()
	flow, rows := filepath.Join(folder, "add.yaml"), filepath.Join(folder, "people.csv")
	steps := "version: 1\nurl: " + site.URL + "/new\nsteps:\n- fill: Full name\n  value: ${name}\n- click: Save\n"
	testenv.Must(t, os.WriteFile(flow, []byte(steps), 0o600))
	run := func(s servers, table string) {
		testenv.Must(t, os.WriteFile(rows, []byte(table), 0o600))
		s.run("sluice", "flow", "run", flow, "--rows", rows, "--rate", "0")
	}
	current := servers{t: t, settings: []string{"SLUICE_HOME=" + folder, "PATH=" + os.Getenv("PATH")}}
	run(current.using(released), "name\nA\nB\n")
	run(current, "name\nA\nB\nC\n")
	if got, want := site.Requests("POST"), []string{"POST /people name=A", "POST /people name=B", "POST /people name=C"}; !slices.Equal(got, want) {
		t.Errorf("the site got %q, want %q", got, want)
	}
}
