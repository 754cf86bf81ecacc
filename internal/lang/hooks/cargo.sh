# Every test program is run, through a script, even after one has failed. The exit status is the same.
shim_found= shim_words=" $* "
for shim_word; do
	shift
	set -- "$@" "$shim_word"
	case $shim_found:$shim_word in
	:test | :t)
		shim_found=test
		: >"$MAKEGOOD_LISTENER/heard/cargo.started"
		set -- "$@" --config "target.'cfg(all())'.runner=['sh', '$MAKEGOOD_LISTENER/cargo-test.sh']"
		case $shim_words in *" --no-fail-fast "*) ;; *) set -- "$@" --no-fail-fast ;; esac
		;;
	:[!+-]*) shim_found=other ;;
	esac
done
