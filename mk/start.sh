#!/bin/sh
# Begins or resumes a run, under the guard. `tdd-setup request` has set the MAKEGOOD_ variables.

# Everything that can be refused is refused here, before any agent is paid. It prints the run's folder.
prepare() {
	opening=$(run-state choose) || exit
	# shellcheck disable=SC2086 # it may be a command and a flag
	[ "$opening" = start ] || exec run-state $opening
	jobs=$(eval "$MAKEGOOD_PRINT_JOBS") || exit
	[ -n "$jobs" ] || exit 0
	jobs=$(printf '%s\n' "$jobs" | learnings pick | agent-coproc check) || exit
	printf '%s\n' "$jobs" | run-state start
}

# It lasts until the guard ends it, with everything else. A system that offers neither program may sleep.
stay_awake() {
	if command -v caffeinate; then
		exec caffeinate -i
	elif command -v systemd-inhibit; then
		exec systemd-inhibit --what=idle:sleep --who=makegood --why='a run is going' sleep 2147483647
	fi
}

# This runs in the run's folder, which has its own copy of the settings.
run() {
	unset MAKEGOOD_CONFIG MAKEGOOD_RUN
	stay_awake >/dev/null 2>&1 </dev/null &
	exec "$MAKEGOOD_MAKE" -rs -I "$MAKEGOOD_MK" -f "$MAKEGOOD_MK/stages.mk" run </dev/null 2>>make.log
}

guard() {
	export MAKEGOOD_TTY=
	if [ -t 0 ] && [ -z "$MAKEGOOD_DETACH" ]; then
		MAKEGOOD_TTY=$(tty)
	fi
	# shellcheck disable=SC2016 # the guard's shell expands it
	exec run-guard --with-parent ${MAKEGOOD_DETACH:+--detach} --hint "interrupted; go on with: $MAKEGOOD_TYPED implement RESUME=1" \
		--prepare 'exec sh "$MAKEGOOD_MK/start.sh" prepare' -- sh "$0" run
}

case $1 in
prepare) prepare ;;
run) run ;;
*) guard ;;
esac
