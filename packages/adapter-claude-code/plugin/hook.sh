#!/bin/sh
# sh hook.sh decide|observe CLAUDE_PID
# Starts no Node for an event that plainly belongs to the mod, which halves what a delegation costs.
role=$1
set -f -- hook "$2"
[ -n "$DELEGATION_GATE_MOD_HAS" ] || exec sh "${0%/*}/run-hook.sh" "$@"

event=$(cat)
for id in $DELEGATION_GATE_MOD_HAS; do
  # The model can write that key among its arguments too, but never as the event's last.
  case $role$event in
    decide*",\"tool_use_id\":\"$id\"}" | observe*"_id\":\"$id\""*) exit 0 ;;
  esac
done
printf %s "$event" | sh "${0%/*}/run-hook.sh" "$@"
