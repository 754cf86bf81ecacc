case :${PYTHONPATH-}: in
*:"$MAKEGOOD_LISTENER/hooks/python":*) ;;
*) export PYTHONPATH="$MAKEGOOD_LISTENER/hooks/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
