case ${NODE_OPTIONS-} in
*"$MAKEGOOD_LISTENER/node_modules/"*) ;;
*) export NODE_OPTIONS="--require \"$MAKEGOOD_LISTENER/node_modules/preload.cjs\" ${NODE_OPTIONS-}" ;;
esac
