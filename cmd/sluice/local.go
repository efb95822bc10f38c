package main

import (
	"context"
	"errors"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/app"
	"github.com/sluice/sluice/internal/cli"
	"github.com/sluice/sluice/internal/local"
	"github.com/sluice/sluice/internal/output"
)

func localCommand() *cobra.Command {
	return cli.Group(&cobra.Command{
		Use:     "local",
		Short:   "Manage the private PostgreSQL and Redis",
		Long:    "Manage the private PostgreSQL and Redis, which start on first need unless\nSLUICE_DATABASE_URL and SLUICE_REDIS_URL name others.",
		Example: "  sluice local status\n  sluice local down",
	},
		stackCommand("up", "Start the servers", func(ctx context.Context, stack local.Stack, server local.Server) error {
			_, err := stack.Up(ctx, server)
			return err
		}),
		stackCommand("down", "Stop the servers, and keep their data", func(ctx context.Context, stack local.Stack, server local.Server) error {
			return stack.Down(ctx, server)
		}),
		stackCommand("status", "Show the servers", func(context.Context, local.Stack, local.Server) error { return nil }),
	)
}

type serverStatus struct {
	Server  local.Server `json:"server"`
	Running bool         `json:"running"`
	URL     string       `json:"url"`
	Log     string       `json:"log"`
}

// stackCommand acts on each server, and then shows them.
func stackCommand(name, short string, act func(context.Context, local.Stack, local.Server) error) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	format := cli.FormatFlag(cmd)
	passwords := cmd.Flags().Bool("show-passwords", false, "print the URLs with their passwords, for psql and the like")
	cmd.RunE = cli.Run(func(cmd *cobra.Command, _ []string, a *app.App) error {
		var failures error
		var statuses []serverStatus
		for _, server := range local.Servers {
			failures = errors.Join(failures, act(cmd.Context(), a.Stack(), server))
			status := serverStatus{Server: server, Log: a.Stack().Log(server)}
			status.URL, status.Running = a.Stack().Status(cmd.Context(), server)
			if address, err := url.Parse(status.URL); !status.Running || err != nil {
				status.URL = ""
			} else if !*passwords {
				status.URL = address.Redacted()
			}
			statuses = append(statuses, status)
		}
		if failures != nil {
			return failures
		}
		return output.All(cmd.OutOrStdout(), *format, statuses)
	})
	return cmd
}
