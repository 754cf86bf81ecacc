case ${NODE_OPTIONS-} in
*"$MAKEGOOD_LISTENER/node/"*) ;;
*) export NODE_OPTIONS="--require \"$MAKEGOOD_LISTENER/node/preload.cjs\" ${NODE_OPTIONS-}" ;;
esac
