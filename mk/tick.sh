#!/bin/sh
# One tick: a run for each pull request that is due a revision, bottom-up, and then one for the tickets. A run has one recipe.

start=$MAKEGOOD_MK/start.sh
status=0
due=$(tdd-github due) || status=$?
for work in $due; do
	kill -0 "$PPID" 2>/dev/null || exit # make is gone
	case $work in
	resume:*) MAKEGOOD_OPENING=resume MAKEGOOD_RUN=${work#*:} sh "$start" ;;
	revise:*) MAKEGOOD_PRINT_JOBS="tdd-github revision -- ${work#*:}" sh "$start" ;;
	esac || status=$?
done
if [ -n "$due" ]; then
	kill -0 "$PPID" 2>/dev/null || exit
	tdd-github due --answer-only || status=$?
fi
[ "$status" != 0 ] || exec sh "$start"
sh "$start"
exit "$status"
