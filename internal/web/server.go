// Package web is Sluice over HTTP. The chat is for anyone, and all else is for staff.
package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"embed"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/sluice/sluice/internal/agent"
	"github.com/sluice/sluice/store"
)

// A Server answers HTTP. Set its fields before it serves.
type Server struct {
	Store *store.Store
	// StaffToken is asked of staff. Without one the server must be on loopback, and answers
	// only to names of loopback, so that no other site's page can reach it.
	StaffToken  string
	BehindProxy bool

	Agent   *agent.Agent
	NoAgent error // why Agent is nil
	Secret  agent.Secret
}

//go:embed static
var static embed.FS

// Check reports settings under which the server must not listen on an address.
func (s *Server) Check(address net.Addr) error {
	const shortestToken = 16
	switch {
	case s.StaffToken == "" && (s.BehindProxy || !isLoopback(address.String())), s.StaffToken != "" && len(s.StaffToken) < shortestToken:
		return errors.New("to serve beyond this machine, set SLUICE_STAFF_TOKEN to at least 16 random characters")
	case s.Secret != "":
		return s.Secret.Check()
	}
	return nil
}

// Serve answers until ctx ends, and then gives requests in progress a moment to finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s.Handler(), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 10 * time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // whatever is left is cut off next
	return server.Close()
}

// Handler returns all the routes, behind their guards.
func (s *Server) Handler() http.Handler {
	staff := http.NewServeMux()
	staff.Handle("GET /api/tickets", answering(s.tickets))

	all := http.NewServeMux()
	all.Handle("/", s.forStaff(staff))
	all.Handle("GET /static/", http.FileServerFS(static))
	all.HandleFunc("GET /chat", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, static, "static/chat.html") })
	all.HandleFunc("POST /api/chat", s.chat)
	all.Handle("POST /api/chat/confirm", answering(s.confirm))
	return s.guarded(http.NewCrossOriginProtection().Handler(all))
}

const contentPolicy = "default-src 'self'; base-uri 'none'; form-action 'self'"

func (s *Server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		if s.StaffToken == "" && !isLoopback(r.Host) {
			fail(w, r, problem{http.StatusMisdirectedRequest, "without SLUICE_STAFF_TOKEN this server answers only as localhost"})
			return
		}
		next.ServeHTTP(w, r)
	})
}

func isLoopback(host string) bool {
	if bare, _, err := net.SplitHostPort(host); err == nil {
		host = bare
	}
	address, _ := netip.ParseAddr(strings.Trim(host, "[]")) // a name gives the zero address
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

func bearer(r *http.Request) string {
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return token
	}
	return ""
}

// forStaff takes the token as a bearer's, or from a browser as the password of any user.
func (s *Server) forStaff(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(s.StaffToken))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if got := sha256.Sum256([]byte(password + bearer(r))); s.StaffToken != "" && subtle.ConstantTimeCompare(got[:], want[:]) == 0 {
			w.Header().Set("WWW-Authenticate", `Basic realm="Sluice staff"`)
			fail(w, r, problem{http.StatusUnauthorized, "this needs the staff token"})
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'") // only the chat may be framed by a shop
		next.ServeHTTP(w, r)
	})
}

// tickets returns the newest that are open.
func (s *Server) tickets(r *http.Request) ([]store.SupportTicket, error) {
	const most = 1000
	tickets := []store.SupportTicket{}
	for ticket, err := range s.Store.Tickets(r.Context(), false) {
		if err != nil || len(tickets) == most {
			return tickets, err
		}
		tickets = append(tickets, ticket)
	}
	return tickets, nil
}
