package web

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// chromium is a browser that is driven through its DevTools protocol.
type chromium struct {
	ctx context.Context
	*console
}

func TestInChromium(t *testing.T) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t, "chromium")), chromedp.WSURLReadTimeout(patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Drawing the browser's own window would cost more than the pages do.
		chromedp.Flag("kiosk", true), chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,BackForwardCache"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	downloads := t.TempDir()
	allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(free)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	must(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: preload()}))
	must(chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloads}))

	c, messages := chromium{ctx, new(console)}, chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			wrong := err == nil && (message.Type == "error" || message.Type == chromedp.ConsoleException)
			if text := fmt.Sprint(message); wrong && !strings.Contains(text, "Failed to load resource") { // the page words those itself
				c.report(text)
			}
		}
	}()
	runSuite(t, c, downloads)
}

func (c chromium) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }
func (c chromium) reload() error             { return chromedp.Do(c.ctx, chromedp.Reload()) }
func (c chromium) click(x, y float64) error  { return chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y)) }
func (c chromium) press(keys string) error   { return chromedp.Do(c.ctx, chromedp.KeyEvent(keys)) }

func (c chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}

func (c chromium) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c chromium) evaluate(script string) ([]byte, error) {
	value, err := chromedp.Run(c.ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (c chromium) holdEnter(repeat bool) error {
	_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent,
		input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Text: "\r", AutoRepeat: &repeat})
	return err
}
