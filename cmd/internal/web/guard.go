package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard keeps other sites' pages away from a server that listens on host.
func guard(host string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		switch {
		case !answersTo(host, (&url.URL{Host: r.Host}).Hostname()):
			refuse(w, refusef(http.StatusForbidden, "this server does not answer to %.80q: use the address that it printed", r.Host))
		case foreign(r):
			refuse(w, refusef(http.StatusForbidden, "only this server's own pages may ask that"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo refuses any name that another site could point at this machine.
func answersTo(host, asked string) bool {
	if address, err := netip.ParseAddr(asked); err == nil {
		return address.IsLoopback() || !Loopback(host)
	}
	return strings.EqualFold(asked, "localhost") || asked != "" && strings.EqualFold(asked, host)
}

// Loopback reports whether only this machine can reach a server that listens on host.
func Loopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// foreign reports a request made by another site's page. A link to the table is fine.
func foreign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return strings.HasPrefix(r.URL.Path, "/api/") && (site == "cross-site" || site == "same-site")
}
