package scripted

import (
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"
)

// An Embedder knows three subjects, and gives each a dimension.
type Embedder struct {
	Model string
	Down  atomic.Bool
	Texts atomic.Int64 // embedded so far
}

var subjects = []*regexp.Regexp{regexp.MustCompile(`(?i)kettle|boil`), regexp.MustCompile(`(?i)boot|hik`), regexp.MustCompile(`(?i)refund|return|money back`)}

// Name is its Model.
func (e *Embedder) Name() string { return e.Model }

// Embed adds noise of a text's own, so that texts on no subject are far apart.
func (e *Embedder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	if e.Down.Load() {
		return nil, errors.New("the model is away")
	}
	e.Texts.Add(int64(len(texts)))
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		noise := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(text))), 0))
		for range 200 {
			vectors[i] = append(vectors[i], float32(noise.NormFloat64())/20)
		}
		for _, subject := range subjects {
			vectors[i] = append(vectors[i], float32(len(subject.FindAllString(text, 1))))
		}
	}
	return vectors, nil
}

// Serve offers the model in OpenAI's protocol, and returns the settings that name it.
func (e *Embedder) Serve(t testing.TB) []string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		vectors, _ := e.Embed(r.Context(), request.Input)
		data := make([]map[string]any, len(vectors))
		for i, vector := range vectors { // backwards, as a server may
			data[len(data)-1-i] = map[string]any{"index": i, "embedding": vector}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(server.Close)
	return []string{"SLUICE_EMBED_URL=" + server.URL + "/v1", "SLUICE_EMBED_MODEL=scripted"}
}
