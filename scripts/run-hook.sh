#!/bin/sh
# sh run-hook.sh PROGRAM [ARGUMENT...]
# Hosts let a call through when its hook crashes, hangs or cannot start. This turns each of those into
# exit status 2 with a reason, which they all read as a block.
here=${0%[/\\]*}
program=$1
shift
status=

refuse() {
  # A host may take a broken pipe for no objection. After a time-out, the input may be what never ended.
  [ "$status" = 137 ] || cat >/dev/null 2>&1
  echo "Delegation refused by gate: it could not decide, because $1." \
    "Do not retry, and do not start agents another way. Do the task yourself." >&2
  exit 2
}

# The Node that installed gate, or its successor if a version manager has since removed it.
node=
[ -f "$here/node-path" ] && IFS= read -r node <"$here/node-path"
[ -x "$node" ] || node=node
command -v "$node" >/dev/null || refuse "Node.js was not found"
[ -f "$here/$program.cjs" ] || refuse "its core is missing"

# A background job reads /dev/null unless it is handed the input by another descriptor.
exec 3<&0
NODE_OPTIONS= "$node" "$here/$program.cjs" "$@" <&3 2>/dev/null &
core=$!
(sleep 12 && kill -9 "$core") </dev/null >/dev/null 2>&1 3<&- &
watchdog=$!
wait "$core" 2>/dev/null
status=$?
kill "$watchdog" 2>/dev/null

[ "$status" = 137 ] && refuse "its core did not answer within 12 s"
[ "$status" = 0 ] || refuse "its core crashed with exit status $status"
