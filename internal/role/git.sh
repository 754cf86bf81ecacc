#!/bin/sh
# The git that agents find first. It is kept in <git folder>/makegood/bin, refuses to use that repository's stash,
# and lets a fetch have the user's GitHub login.

here=${0%/*}
rest=:$PATH:
while [ "${rest#*":$here:"}" != "$rest" ]; do
	rest=${rest%%":$here:"*}:${rest#*":$here:"}
done
rest=${rest#:}
PATH=${rest%:}

# read_command sets verb, the word after it, and the folder that git is to work in.
read_command() {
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
	verb=$1 word=$2
}

read_command "$@"
case $verb,$word in
stash,list | stash,show | stash,create) ;;
stash,*)
	if [ "$(git -C "$dir" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/makegood/bin" = "$here" ]; then
		echo "git stash is off limits: this worktree shares its stash with the user's. Commit, or copy the files aside." >&2
		exit 1
	fi
	;;
clone,* | fetch,* | ls-remote,* | pull,* | remote,* | submodule,*)
	# As git's credential helper, gh would give the stand-in as the password for a private dependency. It ignores an empty token.
	[ "$GH_TOKEN" != agents-may-not-call-gh ] || GH_TOKEN=$MAKEGOOD_FETCH_GH_TOKEN
	[ "$GH_ENTERPRISE_TOKEN" != agents-may-not-call-gh ] || GH_ENTERPRISE_TOKEN=$MAKEGOOD_FETCH_GH_ENTERPRISE_TOKEN
	;;
esac
exec git "$@"
