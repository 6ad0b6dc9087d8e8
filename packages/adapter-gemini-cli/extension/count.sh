#!/bin/sh
# Counts a child that has ended, in the background. Gemini CLI waits for every hook, and would replace the
# child's result with the complaint of one that failed.
event=$(cat)
(printf '%s' "$event" | sh "${0%/*}/run-hook.sh" count) </dev/null >/dev/null 2>&1 &
