#!/bin/sh
# Codex starts this in the plugin's folder. If it cannot start, no question is put and the hook blocks.
node=
[ -f node-path ] && IFS= read -r node <node-path
[ -x "$node" ] || node=node
exec "$node" ./server.main.cjs
