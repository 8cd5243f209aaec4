#!/usr/bin/env bash
# Writes the job summary, the verdict and the comment's text, and exits as `sayso review` does.
set -euo pipefail

sayso=$(bash "$GITHUB_ACTION_PATH/packaging/fetch-sayso.sh" "$RUNNER_TEMP/sayso")
range=${RANGE:-${HEAD_SHA:+$BASE_SHA..$HEAD_SHA}}

verdict=$("$sayso" review --json --fail-on never -- ${range:+"$range"} | jq --raw-output .verdict)
status=0
"$sayso" review --md --fail-on "$FAIL_ON" -- ${range:+"$range"} >"$RUNNER_TEMP/sayso.md" || status=$?
if ((status < 2)); then
  cat "$RUNNER_TEMP/sayso.md" >>"$GITHUB_STEP_SUMMARY"
  echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
fi
exit "$status"
