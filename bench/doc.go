// Package bench holds the benchmarks. docs/accuracy.md says how to run them.
package bench
