package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/service"
	"github.com/sluice/sluice/store"
)

func schedulesCommand() *cobra.Command {
	list := func(name, short string) *cobra.Command {
		return listCommand(name, short, "There are no schedules. Give a job --every or --cron.", (*store.Store).Schedules, service.ScheduleOf)
	}
	pausing := func(paused bool) func(*store.Store, context.Context, string) error {
		return func(ledger *store.Store, ctx context.Context, name string) error { //nolint:revive // the shape of a method expression
			return ledger.PauseSchedule(ctx, name, paused)
		}
	}
	cmd := list("schedules", "List, pause, resume and remove recurring jobs")
	cmd.Example = "  enqueue schedules\n  enqueue schedules pause prices"
	cmd.AddCommand(list("list", "List the schedules"),
		onName("pause", "Start no more runs for now", pausing(true)),
		onName("resume", "Go on, with one run at once if any was missed", pausing(false)),
		onName("remove", "End a schedule, and keep its records", (*store.Store).RemoveSchedule))
	return cmd
}
