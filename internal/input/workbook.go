package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	maxWorkbook         = 200 << 20
	maxUnzippedWorkbook = 2 << 30
)

// readWorkbook reads the first sheet that has a URL column.
func (l List) readWorkbook(r io.Reader) (iter.Seq2[Row, error], error) {
	content, err := io.ReadAll(io.LimitReader(r, maxWorkbook+1))
	if err != nil || len(content) > maxWorkbook {
		return nil, errors.Join(err, fmt.Errorf("%s cannot be read, or is larger than the limit of %d MiB: save it as CSV", l.Name, maxWorkbook>>20))
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnzippedWorkbook})
	if err != nil {
		return nil, fmt.Errorf("%s is not an xlsx workbook: %w", l.Name, err)
	}
	var first []string
	for _, name := range book.GetSheetList() {
		rows, err := book.Rows(name)
		if err != nil {
			continue // a chart
		}
		s := &sheet{book: book, name: name, rows: rows}
		for seen := 0; seen < headerSearch; seen++ {
			cells, ok := s.next()
			if !ok {
				break
			}
			if h, ok := l.header(cells); ok {
				return l.sheetRows(s, h), nil
			}
			if first == nil {
				first = cells
			}
		}
		_ = rows.Close() // nothing was written
	}
	return nil, errors.Join(l.noURLColumn(first), book.Close())
}

type sheet struct {
	book   *excelize.File
	name   string
	rows   *excelize.Rows
	number int
	err    error
}

// next returns the next row that is not empty.
func (s *sheet) next() ([]string, bool) {
	for s.rows.Next() {
		s.number++
		cells, err := s.rows.Columns()
		if s.err = err; err != nil {
			return nil, false
		}
		if !isEmpty(strings.Join(cells, "")) {
			return cells, true
		}
	}
	s.err = s.rows.Error()
	return nil, false
}

// link returns the target of a cell that shows a label in place of its URL.
func (s *sheet) link(column int) (string, bool) {
	cell, _ := excelize.CoordinatesToCellName(column+1, s.number) // both came from the sheet
	linked, target, err := s.book.GetCellHyperLink(s.name, cell)
	return target, linked && err == nil
}

func (l List) sheetRows(s *sheet, h header) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		defer s.book.Close()
		defer s.rows.Close()
		for cells, ok := s.next(); ok; cells, ok = s.next() {
			for len(h.names) < min(len(cells), maxColumns) { // in a sheet, a cell without a heading is no mistake
				h.names = append(h.names, fmt.Sprintf("(column %d)", len(h.names)+1))
			}
			if h.url < len(cells) && urlRow(strings.TrimSpace(cells[h.url])).Problem != "" {
				if target, ok := s.link(h.url); ok {
					cells[h.url] = target
				}
			}
			if !yield(l.at("row", s.number, l.tableRow(h, cells)), nil) {
				return
			}
		}
		if s.err != nil {
			yield(Row{}, fmt.Errorf("%s row %d: %w", l.Name, s.number, s.err))
		}
	}
}
