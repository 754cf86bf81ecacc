#!/bin/sh
# The git that agents find first. It is kept in <git folder>/makegood/bin, and refuses to use that repository's stash.

here=${0%/*}
rest=:$PATH:
while [ "${rest#*":$here:"}" != "$rest" ]; do
	rest=${rest%%":$here:"*}:${rest#*":$here:"}
done
rest=${rest#:}
PATH=${rest%:}

stashes_here() {
	dir=.
	while [ $# -gt 0 ]; do
		case $1 in
		-C) dir=$2 && shift ;;
		-c | --git-dir | --work-tree) shift ;;
		-*) ;;
		*) break ;;
		esac
		shift
	done
	case $1,$2 in
	stash,list | stash,show | stash,create) return 1 ;;
	stash,*) [ "$(git -C "$dir" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/makegood/bin" = "$here" ] ;;
	*) return 1 ;;
	esac
}

if stashes_here "$@"; then
	echo "git stash is off limits: this worktree shares its stash with the user's. Commit, or copy the files aside." >&2
	exit 1
fi
exec git "$@"
