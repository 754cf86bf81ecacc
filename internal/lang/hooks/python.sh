case :${PYTHONPATH-}: in
*:"$MAKEGOOD_LISTENER/python":*) ;;
*) export PYTHONPATH="$MAKEGOOD_LISTENER/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
