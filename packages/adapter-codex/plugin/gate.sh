#!/bin/sh
# The hook that decides. It refuses on stderr with exit status 2, because Codex ignores a refusal on stdout
# once a shell's start-up file has printed anything there.
run() {
  . "${0%/*}/run-hook.sh"
}

reply=$(run hook) || exit 2
while :; do
  case $reply in
  allow) exit 0 ;;
  # A person takes minutes. Waiting in short runs keeps every one of them under the watchdog.
  "wait "*) reply=$(printf '%s' "${reply#wait }" | run wait) || exit 2 ;;
  "refuse "*) printf '%s\n' "${reply#refuse }" >&2; exit 2 ;;
  *) reply="refuse Delegation refused by gate: it could not decide, because its core gave no reply. Do not retry, and do not start agents another way. Do the task yourself." ;;
  esac
done
