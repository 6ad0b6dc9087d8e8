#!/bin/sh
# Records a child's tokens in the background. Codex's own `async` hooks are killed when a headless run ends.
event=$(cat)
(printf '%s' "$event" | sh "${0%/*}/run-hook.sh" meter) </dev/null >/dev/null 2>&1 &
