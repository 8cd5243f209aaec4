#!/usr/bin/env bash
# Installs each package in target/dist from its file, in a scratch home and with no network, and runs it.
set -euo pipefail
cd "$(dirname "$0")/../target/dist"

dist=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME=$scratch USERPROFILE=$scratch SAYSO_HOME=$scratch/state

# The arguments are the command that starts sayso. Its output and its exit status must both come through.
works() {
  local status=0
  "$@" demo --json > "$scratch/demo.json"
  grep -q '"status": *"caught"' "$scratch/demo.json"
  "$@" --no-such-flag 2> /dev/null || status=$?
  test "$status" = 2
}

try_archive() {
  openssl dgst -sha256 -r sayso-*.tar.gz | cmp - sayso-*.tar.gz.sha256
  tar -xzf sayso-*.tar.gz -C "$scratch" --strip-components 1
  test -s "$scratch/man/sayso.1"
  test -s "$scratch/completions/_sayso"
  works "$scratch/sayso"
}

try_wheel() {
  python3 -m pip install --quiet --no-index --disable-pip-version-check --target "$scratch/wheel" sayso-*.whl
  works "$scratch/wheel/bin/sayso"
}

try_npm() (
  mkdir "$scratch/npm"
  cd "$scratch/npm"
  npm install --silent --offline --ignore-scripts --prefix . "$dist"/*.tgz
  works npx --offline --no -- sayso
)

for package in archive wheel npm; do
  SECONDS=0
  "try_$package"
  echo "$package: installed and ran in $SECONDS s"
done
