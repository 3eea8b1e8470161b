#!/usr/bin/env bash
# Renders a scene in shards with GNU parallel, which runs a failed shard again, and joins the parts.
# usage: parallel.sh SHARDS SCENE -o OUT [FLAGS...]
# For several machines that share this folder: PARALLEL='--sshlogin a,b,c --workdir .' parallel.sh ...
set -euo pipefail
shards=$1
shift
seq "$shards" | parallel --retries 3 --quote carom render --shard "{}/$shards" --resume --jobs 1 "$@"
carom join "$@"
