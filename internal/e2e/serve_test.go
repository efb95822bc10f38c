package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/sluice/sluice/internal/testenv"
	"github.com/sluice/sluice/internal/testenv/scripted"
)

func puppet(t testing.TB) []string {
	return []string{"SLUICE_LLM=openai", "SLUICE_LLM_MODEL=scripted", "SLUICE_LLM_URL=" + scripted.Provider(t, "openai", scripted.Puppet).URL}
}

// A site is a running "sluice serve".
type site struct {
	t   testing.TB
	url string
	api *contract // once it is read, every reply is held to it
}

func (s servers) serve() site {
	cmd := s.command("sluice", "serve", "--listen", "127.0.0.1:0")
	said, err := cmd.StderrPipe()
	testenv.Must(s.t, err)
	testenv.Must(s.t, cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok {
			go io.Copy(io.Discard, said) //nolint:errcheck // it ends with the process
			return site{t: s.t, url: url}
		}
	}
	s.t.Fatal("the server did not start")
	return site{}
}

// expect sends "METHOD /path" with pairs of headers, checks that "STATUS body" holds a text,
// and returns the body.
func (s site) expect(want, route, body string, headers ...string) gjson.Result {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	testenv.Must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	testenv.Must(s.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	testenv.Must(s.t, err)
	if got := fmt.Sprint(response.StatusCode, " ", string(reply)); !regexp.MustCompile("(?s)^" + want).MatchString(got) {
		s.t.Errorf("%s %.100s\n got %.500s\nwant %s", route, body, got, want)
	}
	if s.api != nil && response.Header.Get("Content-Type") == "application/json" {
		s.api.check(request, []byte(body), response.StatusCode, reply)
	}
	return gjson.ParseBytes(reply)
}

func TestTheChatIsOpenAndAllElseIsForStaff(t *testing.T) {
	t.Parallel()
	const staff = "staff-token-0123456789"
	s := newServers(t)
	s.settings = append(puppet(t), "SLUICE_AGENT_SECRET="+strings.Repeat("s", 32), "SLUICE_STAFF_TOKEN="+staff)
	s.run("sluice", "agent", "import", "orders", "../../examples/shop/orders.csv")
	web, customer := s.serve(), "Bearer "+strings.TrimSpace(s.run("sluice", "agent", "token", "C-1"))

	web.api = readContract(web, "Authorization", "Bearer "+staff)
	web.expect("200 .*<form>", "GET /chat", "")
	web.expect("401", "GET /", "")
	web.expect("401", "POST /api/jobs", "{}")
	web.expect("421", "GET /chat", "", "Host", "rebound.example")
	web.expect("200 event: tool\n.*event: answer\n.*TRK-55501", "POST /api/chat", `{"message": "order_status {}", "stream": true}`, "Authorization", customer)
	web.expect("200 .*ask the guest", "POST /api/chat", `{"message": "order_status {}"}`)
	web.expect("400 .*customer", "POST /api/chat", `{"message": "hello", "customer": "C-1"}`)
	web.expect("401", "POST /api/chat", `{"message": "hello"}`, "Authorization", customer+"x")
	web.expect("403", "POST /api/chat", `{"message": "hello"}`, "Origin", "https://other.example")
	web.expect("413", "POST /api/chat", `{"message": "`+strings.Repeat("a", 40_000)+`"}`)

	answer := web.expect("200", "POST /api/chat", `{"message": "create_ticket {\"subject\": \"Dent\", \"description\": \"It has one\"}"}`, "Authorization", customer)
	confirmation := answer.Get(`{conversation,"draft":draft.id}`).Raw
	web.expect("409", "POST /api/chat/confirm", confirmation)
	web.expect(`200 \[\]`, "GET /api/tickets", "", "Authorization", "Bearer "+staff)
	for range 2 {
		web.expect(`200 .*"ticket":1\b`, "POST /api/chat/confirm", confirmation, "Authorization", customer)
	}
	web.expect("401", "GET /api/tickets", "")
	web.expect("401", "GET /api/tickets", "", "Authorization", customer)
	web.expect("200 .*Dent", "GET /api/tickets", "", "Authorization", "Bearer "+staff)

	testenv.Await(t, "the rate limit", func() bool {
		return web.expect("(200|429)", "POST /api/chat", `{"message": "hello"}`).Get("error").Exists()
	})
}

func TestWithNoModelAndNoToken(t *testing.T) {
	t.Parallel()
	web := newServers(t).serve()
	web.expect("503 .*SLUICE_LLM", "POST /api/chat", `{"message": "hello"}`)
	web.expect("200", "GET /api/tickets", "")
	web.expect("421", "GET /api/tickets", "", "Host", "rebound.example")
}
