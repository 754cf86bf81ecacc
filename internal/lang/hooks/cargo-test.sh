# Cargo starts each test program through this script, in the folder of its package.
# The log holds that folder, the program's path and its output.
listener=${0%/*}
program=$1
shift
[ "${MAKEGOOD_LISTENER-}" = "$listener" ] || exec "$program" "$@"
unset MAKEGOOD_LISTENER
case $program in
*/deps/*) ;;
*) [ -f "$listener/cargo-only" ] && exit 0 || exec "$program" "$@" ;; # an example in the documentation
esac

for word; do
	shift
	case $word in -q | --quiet) ;; *) set -- "$@" "$word" ;; esac
done
# More names would widen a filter that the user gave.
if [ -f "$listener/cargo-only" ] && ! printf '%s\n' "$@" | grep -q '^[^-]'; then
	[ -s "$listener/cargo-only" ] || exit 0
	while IFS= read -r word; do set -- "$@" "$word"; done <"$listener/cargo-only"
fi
log=$(mktemp "$listener/heard/cargo.XXXXXX")
printf '%s\n%s\n' "$(pwd -P)" "$program" >"$log"
"$program" "$@" >>"$log" 2>&1
status=$?
sed '1,2d; /^test .* \.\.\. ok$/d' "$log"
exit $status
