case ${NODE_OPTIONS-} in
*"$MAKEGOOD_LISTENER/hooks/node/"*) ;;
*) export NODE_OPTIONS="--require \"$MAKEGOOD_LISTENER/hooks/node/preload.cjs\" ${NODE_OPTIONS-}" ;;
esac
