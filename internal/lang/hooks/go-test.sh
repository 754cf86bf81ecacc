# The go command starts each test program through this script, in the folder of its package.
# The log holds that folder, the program's verbose output and its exit status.
listener=${0%/*}
program=$1
shift
# The go command would have used this for a program that is built for another system.
emulator=
[ -z "${GOOS-}${GOARCH-}" ] || emulator=$(command -v "go_${GOOS-}_${GOARCH-}_exec")
case ${MAKEGOOD_LISTENER-}:$program in
"$listener":*.test) ;;
*) exec ${emulator:+"$emulator"} "$program" "$@" ;;
esac

GOFLAGS=${MAKEGOOD_GOFLAGS-}
[ -n "$GOFLAGS" ] || unset GOFLAGS
unset MAKEGOOD_LISTENER MAKEGOOD_GOFLAGS
package=$(pwd -P)

# The user's own flags come later, and so win.
if [ -d "$listener/go-only" ]; then
	[ -f "$listener/go-only$package/.run" ] || exit 0
	read -r selected <"$listener/go-only$package/.run"
	set -- "-test.run=$selected" "$@"
fi
log=$(mktemp "$listener/heard/go.XXXXXX")
printf '%s\n' "$package" >"$log"
${emulator:+"$emulator"} "$program" -test.v=test2json "$@" >>"$log" 2>&1
status=$?

case " $* " in
*" -test.v=t"*) sed 1d "$log" ;;
*) # Shows what a quiet run would have: nothing of the tests that passed.
	LC_ALL=C awk '
		function show(name, i) { for (i = 1; i <= lines[name]; i++) print said[name, i]; lines[name] = 0 }
		NR == 1 { next }
		{ marked = sub(/^\026/, ""); gsub(/[\016\017\026]/, "") }
		marked && /^=== / { test = $3; next }
		marked && /^ *--- (PASS|SKIP)/ { lines[$3] = 0; test = ""; next }
		marked && /^ *--- FAIL/ { print; show($3); test = ""; next }
		test != "" { said[test, ++lines[test]] = $0; next }
		{ print }
		END { for (test in lines) show(test) }' "$log"
	;;
esac
[ $status -le 128 ] || echo "signal: $(kill -l $status | sed 's/^KILL$/killed/')"
printf '\n%s' $status >>"$log"
exit $status
