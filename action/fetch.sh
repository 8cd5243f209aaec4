#!/usr/bin/env bash
# Fetches what actions/checkout leaves out: the history, and both kinds of checkpoint.
set -euo pipefail

wanted=('+refs/heads/*:refs/remotes/origin/*' '+refs/entire/checkpoints/*:refs/entire/checkpoints/*')
if [[ -n ${HEAD_SHA:-} ]]; then
  wanted+=("$BASE_SHA" "$HEAD_SHA")
fi
options=(--quiet --no-tags --no-recurse-submodules)
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  options+=(--unshallow)
fi
git fetch "${options[@]}" origin "${wanted[@]}"

# A fork keeps its author's checkpoints. They never replace one of ours.
if [[ -n ${FORK_URL:-} ]]; then
  git fetch --quiet --no-tags --no-recurse-submodules -- "$FORK_URL" \
    '+refs/heads/entire/checkpoints/*:refs/remotes/pull-request/entire/checkpoints/*' \
    'refs/entire/checkpoints/*:refs/entire/checkpoints/*' ||
    echo "::warning::Some of the fork's checkpoints could not be fetched."
fi
