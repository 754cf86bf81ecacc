# The scripted verifier builds the program and follows the verification plan.
scratch=$(mktemp -d "${TMPDIR:-/tmp}/tab.XXXXXX")
trap 'rm -r "$scratch"' EXIT
go build -o "$scratch/tab" . || { echo "VERIFY_RUNTIME: FAIL it does not build" && exit; }

observe() {
	saw=$({ "$scratch/tab" $1 2>/dev/null || echo "exit $?"; } | xargs)
	echo "tab $1: expected $2, saw $saw"
	[ "$saw" = "$2" ] || { echo "VERIFY_RUNTIME: FAIL tab $1 gave $saw, not $2" && exit; }
}
observe "-split 0 600" "exit 1"
observe "600 400" "10.00"
observe "-split 3 600 400" "3.34 3.33 3.33"
echo "VERIFY_RUNTIME: PASS ran tab -split 3 600 400: $saw"
