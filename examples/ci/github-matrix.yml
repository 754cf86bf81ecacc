# Builds every draft design document, each independent chain on a runner of its own.
name: implement
on: workflow_dispatch

permissions:
  contents: write

concurrency: implement

env:
  MAKEGOOD_URL: ${{ vars.MAKEGOOD_URL }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.queue.outputs.matrix }}
    steps:
      - name: Check for the token that opens pull requests
        run: ': "${TOKEN:?set the secret PULL_REQUEST_TOKEN}"'
        env:
          TOKEN: ${{ secrets.PULL_REQUEST_TOKEN }}
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - name: Install makegood
        run: git clone --depth 1 "$MAKEGOOD_URL" "$RUNNER_TEMP/makegood" && go install -C "$RUNNER_TEMP/makegood" ./cmd/...
      - id: queue
        run: |
          matrix=$(tdd-queue --matrix)
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  build:
    needs: plan
    if: fromJSON(needs.plan.outputs.matrix).include[0]
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - name: Install makegood and the agent
        run: |
          git clone --depth 1 "$MAKEGOOD_URL" "$RUNNER_TEMP/makegood" && go install -C "$RUNNER_TEMP/makegood" ./cmd/...
          npm install -g @anthropic-ai/claude-code
          git config --global user.name makegood
          git config --global user.email makegood@users.noreply.github.com
      - name: Build the chain
        run: make -f "$(tdd-setup mk)" implement CHAIN="$NAME" PACE=ahead
        env:
          NAME: ${{ matrix.name }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          # Pull requests that github.token opens do not start CI by themselves.
          GH_TOKEN: ${{ secrets.PULL_REQUEST_TOKEN }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: record-${{ strategy.job-index }}
          path: docs/tdd/.implement-logs/latest/
          overwrite: true

  report:
    needs: build
    if: always() && needs.build.result != 'skipped'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - name: Install makegood
        run: git clone --depth 1 "$MAKEGOOD_URL" "$RUNNER_TEMP/makegood" && go install -C "$RUNNER_TEMP/makegood" ./cmd/...
      - uses: actions/download-artifact@v8
        with:
          pattern: record-*
          path: records
      - run: find records -name state.d -exec dirname {} \; | sort | xargs run-state report >>"$GITHUB_STEP_SUMMARY"
