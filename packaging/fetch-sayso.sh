#!/usr/bin/env bash
# Prints the path of a sayso: the one on the PATH, or else one from a release, checked against its checksum.
# Usage: SAYSO_RELEASE_URL=ADDRESS packaging/fetch-sayso.sh FOLDER    The address is that of the release's files.
set -euo pipefail

fail() {
  echo "sayso: $1" >&2
  exit 2
}

if command -v sayso; then
  exit
fi

folder=${1:?give the folder to install into}
release=${SAYSO_RELEASE_URL:-}
[[ $release ]] || fail "it is not on the PATH. Install it first, or give a release's address (release-url)."
[[ $release =~ ^(https://|http://127\.0\.0\.1:[0-9]+(/|$)) ]] || fail "a release's address must begin with https://"

case $(uname -m) in
  x86_64 | amd64) cpu=x86_64 ;;
  aarch64 | arm64) cpu=aarch64 ;;
  *) fail "no release is built for $(uname -m)" ;;
esac
program=sayso
case $(uname -s) in
  Linux) name=sayso-$cpu-unknown-linux-gnu ;;
  Darwin) name=sayso-$cpu-apple-darwin ;;
  MINGW* | MSYS*) name=sayso-$cpu-pc-windows-msvc program=sayso.exe ;;
  *) fail "no release is built for $(uname -s)" ;;
esac

download=$(mktemp -d)
trap 'rm -rf "$download"' EXIT
for file in "$name.tar.gz" "$name.tar.gz.sha256"; do
  curl --fail --silent --show-error --location --proto-redir =https --max-time 300 \
    --output "$download/$file" "${release%/}/$file" || fail "could not fetch $file from the release"
done

expected=$(cut -d ' ' -f 1 "$download/$name.tar.gz.sha256")
actual=$(openssl dgst -sha256 -r < "$download/$name.tar.gz" | cut -d ' ' -f 1)
[[ $actual == "$expected" ]] || fail "$name.tar.gz does not match its checksum, and was not installed"

tar -xzf "$download/$name.tar.gz" -C "$download" "$name/$program"
mkdir -p "$folder"
mv "$download/$name/$program" "$folder/$program"
echo "$folder/$program"
