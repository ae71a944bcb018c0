GO ?= go
PYTHON ?= python3
LINT_VERSION := 2.12.2
LINT := bin/lint-$(LINT_VERSION)/bin/golangci-lint

.PHONY: build test lint lint-web race noasm neon cross examples docs python js test-js baseline dist fuzz belief pretrained clean

build: ## bin/rlcard
	CGO_ENABLED=0 $(GO) build -trimpath -o bin/rlcard ./cmd/rlcard

test: ## needs only Go
	$(GO) test -timeout 30m ./...

lint: $(LINT)
	$(LINT) run
	GOOS=wasip1 GOARCH=wasm $(GO) vet -tags nomodels ./cmd/wasm

$(LINT): # ready-made if there is micromamba, since it takes minutes to compile
ifneq ($(shell command -v micromamba),)
	micromamba create --yes --quiet --prefix "$(CURDIR)/bin/lint-$(LINT_VERSION)" --channel conda-forge golangci-lint=$(LINT_VERSION)
else
	GOBIN="$(CURDIR)/$(@D)" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
endif

lint-web: ## the card table's JavaScript, and the package's; needs npx
	npx --yes @biomejs/biome@2.6.11 lint --error-on-warnings cmd/internal/web/static/js js
	npx --yes --package typescript@7.1.2 tsc --checkJs --project cmd/internal/web/jsconfig.json
	npx --yes --package typescript@7.1.2 tsc --project js/jsconfig.json

race: ## the packages whose goroutines share memory
	CGO_ENABLED=1 $(GO) test -race -short -timeout 30m ./agents ./train/... $(addprefix ./cmd/internal/,cluster engine terminal web)

noasm: ## the portable kernels
	$(GO) test -tags noasm ./models/...
	$(GO) test -tags noasm ./env/ruler -run Pinned

neon: ## the Arm kernels, emulated; needs qemu-user
	GOARCH=arm64 $(GO) test -exec qemu-aarch64 ./models/internal/kernel
	GOARCH=arm64 $(GO) test -exec qemu-aarch64 ./train -run EachKernelLearns/neon

cross examples docs: ## builds for other systems; the manual's Go, and the last release's; the manual's commands
	.ci/$@

python: ## the Python package, and then each way to install; needs micromamba
	.ci/python
	.ci/install

js: ## dist/rlcard-go-VERSION.tgz, the JavaScript package; needs npm; TAGS=networks adds those other than mlp
	.ci/pack

test-js: js build ## that package, installed outside the checkout, in Node and in Chromium
	.ci/js

baseline: build ## measures rlcard beside the baseline; PYTHON needs PyTorch and NumPy, and finds gcc
	$(GO) build -o bin/sparring ./docs/baseline/bot
	$(PYTHON) docs/baseline/compare.py bin/rlcard bin/sparring

TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
dist: ## an archive and a Python wheel for each of TARGETS
	.ci/dist $(TARGETS)

FUZZ_TIME ?= 10s
fuzz: ## each parser, for FUZZ_TIME
	grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		$(GO) test $$(dirname $$file) -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) || exit 1; \
	done

belief: ## fits the table of Ruler's belief again
	$(GO) run ./cmd/internal/fitbelief

pretrained: ## retrains the built-in models, or those named in MODELS
	$(GO) run ./cmd/internal/retrain $(MODELS)

clean:
	rm -rf bin dist
