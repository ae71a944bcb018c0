package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// firefox is a browser that is driven through WebDriver BiDi: https://w3c.github.io/webdriver-bidi/.
type firefox struct {
	socket *websocket.Conn
	tab    string
	sent   int
	console
}

type object = map[string]any

func TestInFirefox(t *testing.T) {
	path, profile, downloads := findBrowser(t, "firefox-esr"), t.TempDir(), t.TempDir()
	var preferences []byte
	for name, value := range (object{
		"browser.download.folderList": 2, "browser.download.dir": downloads, "browser.download.alwaysOpenPanel": false,
		"network.dns.disabled": true, "network.proxy.type": 0, // it has no business beyond the test's own server
		"fission.autostart": false, "dom.ipc.processPrelaunch.enabled": false, "browser.sessionhistory.max_total_viewers": 0,
	}) {
		preferences = fmt.Appendf(preferences, "user_pref(%q, %#v);\n", name, value)
	}
	command := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	command.Env = append(os.Environ(), "HOME="+profile)
	if err := cmp.Or(os.WriteFile(filepath.Join(profile, "user.js"), preferences, 0o666), command.Start()); err != nil {
		t.Fatal(err)
	}
	f := new(firefox)
	t.Cleanup(func() {
		if f.socket == nil || f.call(nil, "browser.close", object{}) != nil {
			_ = command.Process.Kill()
		}
		defer time.AfterFunc(patience, func() { _ = command.Process.Kill() }).Stop()
		_ = command.Wait()
	})
	if err := f.connect(t.Context(), profile); err != nil {
		t.Fatal(err)
	}
	runSuite(t, f, downloads)
}

// connect waits for Firefox to write down its port, and begins a session in a new tab.
func (f *firefox) connect(ctx context.Context, profile string) (err error) {
	var server struct {
		Port int `json:"ws_port"`
	}
	for began := time.Now(); server.Port == 0; time.Sleep(50 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		if json.Unmarshal(text, &server) != nil && time.Since(began) > 2*patience {
			return fmt.Errorf("firefox has not begun to listen in %v", 2*patience)
		}
	}
	if f.socket, _, err = websocket.Dial(ctx, fmt.Sprintf("ws://127.0.0.1:%d/session", server.Port), nil); err != nil {
		return err
	}
	f.socket.SetReadLimit(-1)
	var created struct{ Context string }
	err = cmp.Or(
		f.call(nil, "session.new", object{"capabilities": object{}}),
		f.call(&created, "browsingContext.create", object{"type": "tab"}),
		f.call(nil, "session.subscribe", object{"events": []string{"log.entryAdded"}, "contexts": []string{created.Context}}),
		f.call(nil, "script.addPreloadScript", object{"functionDeclaration": "() => {" + preload() + "}", "contexts": []string{created.Context}}))
	f.tab = created.Context
	return err
}

// call sends a command and reads its result, noting any errors that the console reports meanwhile.
func (f *firefox) call(result any, method string, params object) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	f.sent++
	err := wsjson.Write(ctx, f.socket, object{"id": f.sent, "method": method, "params": params})
	for err == nil {
		message := struct {
			Type, Error, Message string
			Result               any
			Params               struct{ Level, Text string }
		}{Result: result}
		switch err = wsjson.Read(ctx, f.socket, &message); {
		case message.Type == "success":
			return err
		case message.Type == "error":
			return fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
		case message.Params.Level == "error":
			f.report(message.Params.Text)
		}
	}
	return fmt.Errorf("%s: %w", method, err)
}

func (f *firefox) navigate(url string) error {
	return f.call(nil, "browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"})
}

func (f *firefox) reload() error {
	return f.call(nil, "browsingContext.reload", object{"context": f.tab, "wait": "complete"})
}

func (f *firefox) resize(width, height int) error {
	return f.call(nil, "browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}})
}

func (f *firefox) screenshot() ([]byte, error) {
	var picture struct{ Data []byte }
	err := f.call(&picture, "browsingContext.captureScreenshot", object{"context": f.tab})
	return picture.Data, err
}

func (f *firefox) evaluate(script string) ([]byte, error) {
	var answer struct {
		Result           struct{ Value any }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call(&answer, "script.evaluate", object{"expression": script, "target": object{"context": f.tab}, "awaitPromise": true})
	if answer.ExceptionDetails != nil {
		err = fmt.Errorf("the script threw %s", answer.ExceptionDetails.Text)
	}
	if items, isList := answer.Result.Value.([]any); isList { // each comes wrapped with its type
		for i, item := range items {
			items[i] = item.(object)["value"]
		}
	}
	return must(json.Marshal(answer.Result.Value)), err
}

func (f *firefox) perform(device string, actions ...object) error {
	return f.call(nil, "input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}})
}

// release lets go of every key, and keeps the next click from counting as a double one.
func (f *firefox) release() error {
	return f.call(nil, "input.releaseActions", object{"context": f.tab})
}

func (f *firefox) click(x, y float64) error {
	return cmp.Or(f.release(),
		f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}))
}

var webDriverKeys = strings.NewReplacer(kb.Enter, "\ue006", kb.Escape, "\ue00c", kb.ArrowRight, "\ue014")

func (f *firefox) press(keys string) error {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return cmp.Or(f.release(), f.perform("key", actions...))
}

// Firefox marks the repeats itself.
func (f *firefox) holdEnter(bool) error {
	return f.perform("key", object{"type": "keyDown", "value": webDriverKeys.Replace(kb.Enter)})
}
