# `go run` and `go tool` may start a front end, such as gotestsum, that calls `go test` by its full path.
case ${1-} in test | run | tool | -C)
	export MAKEGOOD_GOFLAGS="${GOFLAGS-}"
	shim_flags=${GOFLAGS:-$(go env GOFLAGS)}
	case $shim_flags in
	*-exec*) ;;
	*) export GOFLAGS="$shim_flags \"-exec=sh '$MAKEGOOD_LISTENER/go-test.sh'\"" ;;
	esac
	;;
esac
if [ "${1-}" = test ]; then
	: >"$MAKEGOOD_LISTENER/heard/go.started"
	# Packages that hold no selected test need not even be built.
	if [ -s "$MAKEGOOD_LISTENER/go-packages" ] && [ go.mod -ef "$MAKEGOOD_LISTENER/go-module" ]; then
		for shim_word; do
			shift
			if [ "$shim_word" = ./... ]; then
				while IFS= read -r shim_package; do set -- "$@" "$shim_package"; done <"$MAKEGOOD_LISTENER/go-packages"
			else
				set -- "$@" "$shim_word"
			fi
		done
	fi
fi
