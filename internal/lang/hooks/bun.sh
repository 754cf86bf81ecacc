if [ "${1-}" = test ]; then
	shift
	shim_log=$(mktemp "$MAKEGOOD_LISTENER/heard/bun.XXXXXX")
	pwd -P >"$shim_log"
	if [ -f "$MAKEGOOD_LISTENER/bun-only" ]; then
		while IFS= read -r shim_word; do set -- "$shim_word" "$@"; done <"$MAKEGOOD_LISTENER/bun-only"
	fi
	shim_xml=$MAKEGOOD_LISTENER/${shim_log##*/}.xml
	unset MAKEGOOD_LISTENER
	bun test --reporter=junit "--reporter-outfile=$shim_xml" "$@"
	shim_status=$?
	[ ! -f "$shim_xml" ] || cat "$shim_xml" >>"$shim_log"
	exit $shim_status
elif [ "${MAKEGOOD_BUN_WORDS-}" != "$$ $*" ]; then
	# A script that bun runs may call `bun test`, so the shim stays on PATH, unless a version manager has just handed this call back.
	export MAKEGOOD_BUN_WORDS="$$ $*"
	shim_real=$(command -v bun)
	PATH=$shim_bin:$PATH
	exec "$shim_real" "$@"
fi
