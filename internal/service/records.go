package service

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/store"
)

// A Collection is a named set of records.
type Collection struct {
	Name    string   `json:"name"`
	Records int64    `json:"records"`
	Columns []Column `json:"columns"`
}

// A Column is a field that is not an object.
type Column struct {
	Name string   `json:"name"`
	Path []string `json:"path" jsonschema:"leads to it in the data of a row"`
	Type string   `json:"type"`
}

func columnsOf(schema *extract.Schema) []Column {
	columns := []Column{}
	for _, c := range schema.Columns() {
		columns = append(columns, Column{c.Name(), c.Path, c.Type})
	}
	return columns
}

// Collections is all of them, by name.
type Collections struct {
	Collections []Collection `json:"collections"`
}

// Collections lists them.
func (s *Service) Collections(ctx context.Context, _ struct{}) (Collections, error) {
	reply := Collections{[]Collection{}}
	ledger, err := s.app.Store(ctx)
	if err != nil {
		return reply, err
	}
	all, errAll := ledger.AllCollections(ctx)
	counts, errCounts := ledger.CountRecords(ctx)
	for _, c := range all {
		schema, err := extract.ParseSchema(c.Schema)
		if err != nil {
			return reply, err
		}
		reply.Collections = append(reply.Collections, Collection{c.Name, counts[c.Name], columnsOf(schema)})
	}
	return reply, cmp.Or(errAll, errCounts)
}

// A RowsRequest asks for some of a collection's.
type RowsRequest struct {
	Collection string `json:"collection"`
	Sort       string `json:"sort,omitempty" jsonschema:"the name of a column; by default the rows are in the order in which they first came"`
	Descending bool   `json:"descending,omitempty"`
	After      string `json:"after,omitempty" jsonschema:"the next of the page before, under the same sort"`
	Limit      int    `json:"limit,omitempty" jsonschema:"100 by default, and at most 1,000"`
}

// Rows is a page of records. A record that is an array has a row for each element.
type Rows struct {
	Columns []Column    `json:"columns"`
	Rows    []store.Row `json:"rows"`
	Next    string      `json:"next,omitempty" jsonschema:"absent on the last page"`
}

func (s *Service) collection(ctx context.Context, name string) (*store.Store, *extract.Schema, error) {
	ledger, err := s.app.Store(ctx)
	if err != nil {
		return nil, nil, err
	}
	c, err := ledger.Collection(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	schema, err := extract.ParseSchema(c.Schema)
	return ledger, schema, err
}

// Rows returns the latest valid data.
func (s *Service) Rows(ctx context.Context, r RowsRequest) (reply Rows, err error) {
	most, errLimit := limit(r.Limit, 100, 1000)
	ledger, schema, err := s.collection(ctx, r.Collection)
	if err := cmp.Or(errLimit, err); err != nil {
		return reply, err
	}
	query := store.TableQuery{Collection: r.Collection, Elements: schema.IsArray(), Descending: r.Descending, After: r.After, Limit: most + 1}
	for _, c := range schema.Columns() {
		if c.Name() == r.Sort {
			query.Sort = &c
		}
	}
	if r.Sort != "" && query.Sort == nil {
		return reply, bad(fmt.Errorf("the collection has no column %q", r.Sort))
	}
	var more bool
	if reply.Rows, more, err = page(ledger.Table(ctx, query), most, func(r store.Row) int { return len(r.Data) + len(r.Input) }); more {
		reply.Next = reply.Rows[len(reply.Rows)-1].Cursor
	}
	reply.Columns = columnsOf(schema)
	return reply, err
}

// A RecordRequest names one.
type RecordRequest struct {
	Collection string `json:"collection"`
	Key        string `json:"key" jsonschema:"the URL as it was submitted, or the key of an import"`
}

// A Record has its evidence and its latest changes.
type Record struct {
	store.Dossier
	Columns []Column `json:"columns"`
}

// Record returns one.
func (s *Service) Record(ctx context.Context, r RecordRequest) (Record, error) {
	ledger, schema, err := s.collection(ctx, r.Collection)
	if err != nil {
		return Record{}, err
	}
	dossier, err := ledger.Dossier(ctx, r.Collection, r.Key)
	return Record{dossier, columnsOf(schema)}, err
}
