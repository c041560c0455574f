#!/usr/bin/env bash
# Sends each line of standard input to the server, and prints its answer.
set -euo pipefail

exec 3<>"/dev/tcp/127.0.0.1/${1:-8888}"
while IFS= read -r line; do
    echo "$line" >&3
    IFS= read -r answer <&3
    echo "$answer"
done
