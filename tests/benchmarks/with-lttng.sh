#!/bin/sh
# Usage: with-lttng.sh COMMAND...
# Runs a command in an LTTng snapshot session. Namespaces keep the session daemon and the command apart from the
# machine's network, and from any daemon that already runs there.
set -eu

if [ "${1-}" != --inside ]; then
  exec unshare --user --map-root-user --mount --net sh "$0" --inside "$@"
fi
shift
mount -t tmpfs none /run
mount -t tmpfs none /dev/shm
export LTTNG_HOME=/run

# Only root is mapped into the namespace, so the usual group "tracing" cannot own its sockets.
lttng-sessiond --no-kernel --group root --quiet &
daemon=$!
trap 'kill "$daemon"; wait "$daemon" || true' EXIT

tries=0
until lttng --no-sessiond --quiet create bench --snapshot --output /run/trace 2>/dev/null; do
  tries=$((tries + 1))
  [ "$tries" -lt 100 ] || { echo "with-lttng.sh: the session daemon did not start" >&2; exit 1; }
  sleep 0.1
done
lttng --no-sessiond --quiet enable-event --userspace 'aieutil_bench:*'
lttng --no-sessiond --quiet start
"$@"
