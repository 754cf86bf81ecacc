# Fails if the change adds a TODO. It runs in a fresh checkout of $HEAD, and what it prints goes to the rework.
if git diff "$BASE" "$HEAD" | grep '^+.*TODO'; then
	echo "finish this work rather than leaving a TODO"
	exit 1
fi
