#!/usr/bin/env bash
# Renders a scene as a Slurm job array, and joins the parts once every task has succeeded.
# usage: slurm.sh SHARDS SCENE -o OUT [FLAGS...]      The folder must be shared by the nodes.
# If a task fails, run the same command again: --resume keeps what is done. With TASKS=3 or TASKS=3,7 in front, only
# those tasks are submitted.
set -euo pipefail
shards=$1
shift
submit() { sbatch --wait --output=carom-%j.log "$@"; }

submit --array="${TASKS:-1-$shards}" --job-name=carom-render /dev/stdin "$shards" "$@" <<'TASK'
#!/bin/sh
shard=$SLURM_ARRAY_TASK_ID/$1
shift
exec carom render --shard "$shard" --resume --jobs "${SLURM_CPUS_ON_NODE:-1}" "$@"
TASK

submit --job-name=carom-join /dev/stdin "$@" <<'TASK'
#!/bin/sh
exec carom join "$@"
TASK
