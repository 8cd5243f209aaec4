#!/usr/bin/env bash
# Lints the project's shell scripts, workflows and JavaScript. It needs shellcheck, actionlint and npm.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
actionlint

# tsc finds a file's imports from its folder, so the files are checked as copies beside the tools.
mkdir -p target/javascript
cp packaging/npm/sayso.js target/javascript/launcher.cjs
cp src/ui/hook/settings/opencode.js target/javascript/opencode.mjs
cd target/javascript
npm install --silent --prefix . --ignore-scripts --no-audit --no-fund \
  oxlint@1.99.0 typescript@7.1.2 @types/node@22.20.8 @opencode-ai/plugin@1.19.3 @opencode/plugin@2.3.0
npx --no -- oxlint --deny-warnings --no-ignore launcher.cjs opencode.mjs
npx --no -- tsc --noEmit --strict --allowJs --checkJs --skipLibCheck --module preserve --types node launcher.cjs opencode.mjs
