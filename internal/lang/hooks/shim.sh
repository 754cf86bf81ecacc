#!/bin/sh
# Stands before the program of the same name, and leaves PATH before it starts the real one.
shim_bin=${0%/*}
shim_path=$PATH:
PATH=${shim_path%%"$shim_bin:"*}${shim_path#*"$shim_bin:"}
PATH=${PATH%:}
if [ "${MAKEGOOD_LISTENER-}" = "${shim_bin%/*}" ]; then
# HOOK
fi
exec "${0##*/}" "$@"
