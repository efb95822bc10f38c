package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/sluice/sluice/internal/app"
	"github.com/sluice/sluice/internal/cli"
	"github.com/sluice/sluice/internal/input"
	"github.com/sluice/sluice/internal/output"
	"github.com/sluice/sluice/store"
	"github.com/sluice/sluice/tasks"
)

func extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract [URL|FILE ...] --schema NAME|FILE|JSON",
		Short: "Queue pages for extraction into PostgreSQL",
		Example: `  enqueue extract --schema product --from products.csv --wait
  enqueue extract --schema product --sitemap https://shop.example/sitemap.xml --collection shop
  enqueue extract --schema products https://shop.example/kettles --pages 20 --details product
  enqueue extract --schema recipe.json saved/*.html --wait --format csv`,
	}
	flags := cli.NewExtractFlags(cmd)
	collection := cmd.Flags().String("collection", "", "the `name` to store the records under (default: the schema's)")
	crawl := newCrawlFlags(cmd)
	wait := cmd.Flags().Bool("wait", false, waitHelp)
	cmd.RunE = cli.Run(func(cmd *cobra.Command, args []string, a *app.App) error {
		asked, err := flags.Check(cmd, args, a)
		if err != nil {
			return err
		}
		job := tasks.ExtractJob{
			Schema: asked.Schema, Collection: cmp.Or(*collection, asked.Collection), Inputs: inputs(asked.Rows),
			Rate: asked.Policy.Rate, Header: asked.Policy.Header, Proxy: asked.Policy.Proxy, Timeout: asked.Policy.Timeout, IgnoreRobots: asked.Policy.IgnoreRobots,
			Template: asked.Tiers.Template, NoLearn: asked.Tiers.NoLearn,
			Instruction: asked.Tiers.Instruction, AlwaysLLM: asked.Tiers.AlwaysLLM, NoLLM: asked.Tiers.NoLLM, MaxLLMCalls: asked.Tiers.MaxLLMCalls,
		}
		if _, err := a.WorkerOptions(); err != nil && *wait {
			return cli.Usage(err)
		}
		if err := crawl.apply(&job, *collection != ""); err != nil {
			return cli.Usage(err)
		}
		queue, ledger, err := a.Queue(cmd.Context())
		if err != nil {
			return err
		}
		receipt, err := queue.SubmitExtract(cmd.Context(), job)
		if errors.Is(err, store.ErrCollection) {
			return cli.Usage(err)
		} else if err != nil {
			return fmt.Errorf("nothing was submitted: %w", err)
		}
		if *wait {
			return follow(cmd, a, receipt.Job, *flags.Format, flags.Explain)
		}
		warnIfNoWorker(cmd, ledger, receipt.Job)
		return output.One(cmd.OutOrStdout(), cmp.Or(*flags.Format, output.JSONL), struct {
			store.Receipt
			Collection string `json:"collection"`
			Details    string `json:"details_collection,omitempty"`
		}{receipt, job.Collection, job.DetailsCollection})
	})
	return cmd
}

// inputs reads each row's saved copy, so that it travels with the job.
func inputs(rows iter.Seq2[input.Row, error]) iter.Seq2[tasks.Input, error] {
	return func(yield func(tasks.Input, error) bool) {
		for row, err := range rows {
			in := tasks.Input{URL: row.URL, Address: row.Address, Columns: row.Columns, Problem: row.Problem}
			if err == nil && row.Problem == "" {
				var unreadable error
				if in.Content, unreadable = row.Content(); unreadable != nil {
					in.Problem = unreadable.Error()
				} else if in.Address == "" { // piped in, and known only by what it holds
					in.Address = fmt.Sprintf("stdin:%x", sha256.Sum256(in.Content))
				}
			}
			if !yield(in, err) {
				return
			}
		}
	}
}
