# Copy into .gitlab-ci.yml, and set the CI/CD variable MAKEGOOD_URL to a git URL of makegood.
gates:
  image: golang:1.27
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    # Set up your project's own toolchain here.
    - git clone --depth 1 -- "$MAKEGOOD_URL" /tmp/makegood
    - (cd /tmp/makegood && GOBIN=/usr/local/bin go install ./cmd/...)
  script:
    - gate-scope --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" >/dev/null
    - gate-checks --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" >/dev/null
    - gate-testfirst --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --any-order >/dev/null
    - gate-mutants --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" >/dev/null
