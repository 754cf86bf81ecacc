#!/bin/sh
# restack.sh [WORDS]: fetches, and repairs the stacks of earlier runs. If there are none, it says the words.

stacked=$(tdd-queue stacked) || exit
if [ -z "$stacked" ]; then
	[ -z "$1" ] || echo "$1" >&2
	exit 0
fi
# A stack that cannot be repaired stops only a user who asked for just this.
printf '%s\n' "$stacked" | tdd-branch restack | tdd-github retarget >/dev/null || [ -z "$1" ]
