# Copy to .github/workflows/gates.yml, and set the repository variable MAKEGOOD_URL to a git URL of makegood.
name: gates
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
permissions:
  contents: read
jobs:
  gates:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: "1.27"
          cache: false
      # Set up your project's own toolchain here.
      - name: Install the gates
        env:
          MAKEGOOD_URL: ${{ vars.MAKEGOOD_URL }}
        run: |
          git clone --depth 1 -- "$MAKEGOOD_URL" "$RUNNER_TEMP/makegood"
          cd "$RUNNER_TEMP/makegood"
          GOBIN="$RUNNER_TEMP/makegood-bin" go install ./cmd/...
          echo "$RUNNER_TEMP/makegood-bin" >>"$GITHUB_PATH"
      - name: Scope, checks, test-first and planted faults
        env:
          WAIVER: ${{ contains(github.event.pull_request.labels.*.name, 'no-new-behaviour') && 'labelled no-new-behaviour' || '' }}
        run: |
          gate-scope --base "$BASE" >/dev/null
          gate-checks --base "$BASE" >/dev/null
          gate-testfirst --base "$BASE" --any-order --waive "$WAIVER" >/dev/null
          gate-mutants --base "$BASE" --waive "$WAIVER" >/dev/null
