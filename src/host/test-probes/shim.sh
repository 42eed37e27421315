#!/bin/sh
# Stands first on a check's PATH as `node`, `go` or `cargo`, and hands over to the real program.
folder=${0%/*}
program=${0##*/}

# It leaves PATH, so that neither it nor a version manager's shim finds it again.
rest=:$PATH:
while [ "${rest#*:"$folder":}" != "$rest" ]; do
  rest=${rest%%:"$folder":*}:${rest#*:"$folder":}
done
rest=${rest#:}
PATH=${rest%:}

[ -n "$TASKPROOF_TEST_EVENTS" ] || exec "$program" "$@"

if [ "$program" = node ]; then
  preload=$TASKPROOF_TEST_PRELOAD
  case $NODE_OPTIONS in
    *"$preload"*) ;;
    # A script such as `NODE_OPTIONS=--experimental-vm-modules jest` has dropped it.
    *) export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }$preload" ;;
  esac
  case " $* $NODE_OPTIONS" in
    # Node would refuse to read the probe, and stop.
    *" --permission "* | *" --experimental-permission "*)
      NODE_OPTIONS=${NODE_OPTIONS%%"$preload"*}${NODE_OPTIONS#*"$preload"}
      ;;
  esac
  exec node "$@"
fi

case " $* " in
  *" test "*)
    # The command's NODE_OPTIONS are not meant for this Node. The wrapper hands them on.
    TASKPROOF_TEST_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS='' \
      exec "$TASKPROOF_TEST_NODE" "$folder/../../wrapper.cjs" "$program" "$@"
    ;;
esac
exec "$program" "$@"
