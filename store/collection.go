package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A Collection is a named set of records that share a schema.
type Collection struct {
	Name   string
	Schema json.RawMessage
}

// ErrCollection is wrapped by the error for a collection's name that is not
// allowed, or a schema that the collection cannot take.
var ErrCollection = errors.New("collection")

// ErrNoCollection is wrapped too by the error for a name that none has.
var ErrNoCollection = errors.New("does not exist")

// AllCollections returns them by name.
func (s *Store) AllCollections(ctx context.Context) ([]Collection, error) {
	rows, _ := s.pool.Query(ctx, `SELECT name, schema FROM collections ORDER BY name`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Collection])
}

// Collection returns one. Its error for a name that none has lists those that exist.
func (s *Store) Collection(ctx context.Context, name string) (Collection, error) {
	all, err := s.AllCollections(ctx)
	if at := slices.IndexFunc(all, func(c Collection) bool { return c.Name == name }); at >= 0 {
		return all[at], nil
	}
	names := strings.Join(column(all, func(c Collection) string { return c.Name }), ", ")
	return Collection{}, cmp.Or(err, fmt.Errorf("%w %q %w: there are %s", ErrCollection, name, ErrNoCollection, cmp.Or(names, "none yet")))
}

// check refuses a schema that changes the collection's in any way but by adding
// optional fields.
func (c Collection) check(ctx context.Context, tx pgx.Tx) error {
	if err := CheckName(c.Name); err != nil {
		return fmt.Errorf("%w %w", ErrCollection, err)
	}
	if c.Name == HNCollection {
		return fmt.Errorf("%w %q: that name stands for Hacker News", ErrCollection, c.Name)
	}
	var held, given any // two JSON documents
	var sound bool
	err := tx.QueryRow(ctx, `SELECT (SELECT schema FROM collections WHERE name = $1), pg_input_is_valid($2, 'jsonb')`, c.Name, string(c.Schema)).Scan(&held, &sound)
	if err == nil && !sound {
		return fmt.Errorf(`%w %q: its schema has a character that cannot be stored, such as \u0000`, ErrCollection, c.Name)
	} else if err != nil || held == nil {
		return err
	}
	if err := json.Unmarshal(c.Schema, &given); err != nil {
		return err
	}
	if at, changed := breakingChange(held, given, "", false); changed {
		return fmt.Errorf("%w %q has another schema (they differ at %s), and only optional fields may be added to it: choose another collection", ErrCollection, c.Name, at)
	}
	return nil
}

// save creates or upgrades the collection, and returns its id.
func (c Collection) save(ctx context.Context, tx pgx.Tx) (id int32, err error) {
	// The empty update locks the row, so nobody changes it between check and upgrade.
	err = tx.QueryRow(ctx, `
		INSERT INTO collections (name, schema) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET created_at = collections.created_at RETURNING id`, c.Name, c.Schema).Scan(&id)
	if err != nil {
		return 0, err
	}
	if err := c.check(ctx, tx); err != nil {
		return 0, err
	}
	changed, err := tx.Exec(ctx, `UPDATE collections SET schema = $2 WHERE id = $1 AND (schema::jsonb <> $2::json::jsonb OR view_name IS NULL)`, id, c.Schema)
	if err != nil || changed.RowsAffected() == 0 {
		return id, err
	}
	return id, c.saveView(ctx, tx, id)
}

// breakingChange finds the first place where two schemas differ, other than by
// new properties and definitions. names marks an object whose keys are those.
func breakingChange(old, given any, at string, names bool) (string, bool) {
	switch old := old.(type) {
	case map[string]any:
		given, ok := given.(map[string]any)
		if !ok {
			return at, true
		}
		for _, key := range slices.Sorted(maps.Keys(given)) {
			if _, had := old[key]; !had && !names && !holdsNames(key) {
				return at + "/" + key, true
			}
		}
		for _, key := range slices.Sorted(maps.Keys(old)) {
			if key == "required" && !names && sameSet(old[key], given[key]) {
				continue
			}
			if at, changed := breakingChange(old[key], given[key], at+"/"+key, !names && holdsNames(key)); changed {
				return at, true
			}
		}
		return "", false
	case []any:
		given, ok := given.([]any)
		if !ok || len(given) != len(old) {
			return at, true
		}
		for i := range old {
			if at, changed := breakingChange(old[i], given[i], fmt.Sprint(at, "/", i), false); changed {
				return at, true
			}
		}
		return "", false
	}
	return at, !reflect.DeepEqual(old, given)
}

func holdsNames(keyword string) bool {
	return keyword == "properties" || keyword == "$defs" || keyword == "definitions"
}

func sameSet(a, b any) bool {
	first, _ := a.([]any)
	second, _ := b.([]any)
	return len(first) == len(second) && !slices.ContainsFunc(first, func(name any) bool {
		return !slices.ContainsFunc(second, func(other any) bool { return reflect.DeepEqual(name, other) })
	})
}
