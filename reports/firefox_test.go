package reports

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// inFirefox uses the page's buttons, and posts what came of them.
const inFirefox = `<script>addEventListener("load", async () => {
	const found = [], figure = document.querySelector("figure");
	HTMLAnchorElement.prototype.click = async function () { found.push(this.download + " " + (await (await fetch(this.href)).blob()).type) };
	navigator.clipboard.writeText = () => Promise.reject(); // as on a page that was opened as a file
	document.execCommand = () => found.push(document.querySelector("textarea").value.split("\n")[1]);
	for (const button of figure.querySelectorAll("button")) button.click();
	for (let tries = 0; found.length < 6 && tries < 200; tries++) await new Promise((done) => setTimeout(done, 50));
	fetch("/found", {method: "POST", body: found.sort().join("\n")});
})</script>`

func TestDownloadsAndCopyingInFirefox(t *testing.T) {
	firefox, err := exec.LookPath("firefox")
	if err != nil {
		t.Skip("no Firefox on PATH")
	}
	page := report(t, parse(t, "BenchmarkA/impl=a 1 5 ns/op\n"), out(t), "svg")["out/index.html"]
	found := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/found" {
			found <- string(body)
		} else if r.Host == r.Context().Value(http.LocalAddrContextKey).(net.Addr).String() {
			_, _ = io.WriteString(w, page+inFirefox)
		}
	}))
	defer server.Close()

	// The test's server is also Firefox's proxy, so none of its own background requests leaves the machine.
	profile, _ := os.MkdirTemp("", "firefox-") // it is still written to while Firefox ends
	defer os.RemoveAll(profile)
	host, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	preferences := `user_pref("network.proxy.type", 1); user_pref("network.proxy.failover_direct", false); user_pref("network.trr.mode", 5);`
	for _, scheme := range []string{"http", "ssl"} {
		preferences += fmt.Sprintf(`user_pref("network.proxy.%s", %q); user_pref("network.proxy.%[1]s_port", %[3]s);`,
			scheme, host, port)
	}
	preferences += `user_pref("network.captive-portal-service.enabled", false); user_pref("network.connectivity-service.enabled", false);`
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(firefox, "--headless", "--no-remote", "--profile", profile, server.URL)
	cmd.Env = append(cmd.Environ(), "HOME="+profile)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	want := `<source media="(prefers-color-scheme: dark)" srcset="a-ranking-dark.svg">
a-ranking-dark.png image/png
a-ranking-dark.svg image/svg+xml
a-ranking.csv text/csv
a-ranking.png image/png
a-ranking.svg image/svg+xml`
	select {
	case got := <-found:
		if got != want {
			t.Errorf("got\n%s", got)
		}
	case <-time.After(90 * time.Second):
		t.Error("the page gave no answer")
	}
}
