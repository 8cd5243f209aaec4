#!/usr/bin/env bash
# Lints the project's shell scripts, workflows and JavaScript. It needs shellcheck, actionlint and npm.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
actionlint
npm --prefix packaging/npm install --silent --no-audit --no-fund
npm --prefix packaging/npm run --silent check
