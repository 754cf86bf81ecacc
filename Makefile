# Builds and checks makegood itself. With REPO=dir, the implement targets work from here too.

PREFIX ?= $(HOME)/.local
export PATH := $(CURDIR)/bin:$(PATH)

# The tools in tools/ are links to one program. Any other in cmd/ is a program of its own.
linked := $(notdir $(patsubst %/main.go,%,$(wildcard tools/*/main.go)))
apart := $(filter-out $(linked),$(notdir $(wildcard cmd/*)))
programs := makegood-tools $(apart)
link_in = for tool in $(linked); do test "$$(readlink "$1/$$tool")" = makegood-tools || ln -sf makegood-tools "$1/$$tool" || exit; done
out := bin

clients := $(CURDIR)/.cache/clients
golangci_version := v2.16.0
go_build := CGO_ENABLED=0 go build -trimpath -ldflags=-s

.PHONY: build demo docs test test-clients soak bench lint install uninstall dist clean

build:
	@$(go_build) -o "$(out)/makegood-tools" ./tools
	@$(go_build) -o "$(out)/" $(addprefix ./cmd/,$(apart))
	@$(call link_in,$(out))

demo: build
	@sh examples/demo/run.sh

docs: build
	bin/tdd-setup settings >docs/settings.md
	sh docs/commands.sh >docs/commands.md

test:
	go test -count=1 -timeout 30m ./...

# The real agent CLIs and the real gh, each against a mock on the loopback interface. Then the real test runners.
# Needs Node.js 26, gh, cargo, and pytest with pytest-xdist and pytest-cov.
test-clients: $(clients)/installed
	PATH="$(clients)/node_modules/.bin:$$PATH" go test -count=1 -timeout 30m -tags clients ./clients/...

$(clients)/installed: clients/package.json
	mkdir -p "$(clients)" && cp $< "$(clients)"
	npm install --loglevel=error --engine-strict --no-audit --no-fund --prefix "$(clients)"
	@touch "$@"

soak:
	go test -count=1 -timeout 60m -v ./testscript -run TestCrash -kills 200

bench: build
	@go run ./bench

lint: .cache/golangci-lint-$(golangci_version)
	go vet -tags clients ./...
	GOOS=darwin go vet ./...
	$< run --build-tags clients

.cache/golangci-lint-$(golangci_version):
	GOBIN="$(CURDIR)/.cache" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(golangci_version)
	@mv .cache/golangci-lint $@

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(addprefix bin/,$(programs)) "$(DESTDIR)$(PREFIX)/bin"
	@$(call link_in,$(DESTDIR)$(PREFIX)/bin)

uninstall:
	cd "$(DESTDIR)$(PREFIX)/bin" && rm -f $(programs) $(linked)

platforms := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

dist: $(addprefix dist/makegood-,$(addsuffix .tar.gz,$(platforms)))
	cd dist && { command -v sha256sum >/dev/null && sha256sum *.tar.gz || shasum -a 256 *.tar.gz; } >SHA256SUMS

dist/makegood-%.tar.gz: always
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) $(MAKE) -s build out=dist/makegood-$*/bin
	cp LICENSE README.md dist/makegood-$*
	tar -C dist -czf $@ makegood-$* && rm -r dist/makegood-$*

.PHONY: always
always:

clean:
	rm -rf bin dist

include mk/implement.mk
$(makegood.targets): build
