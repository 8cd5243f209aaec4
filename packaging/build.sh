#!/usr/bin/env bash
# Builds what a release ships for this machine: an archive with its checksum, a wheel and two npm packages.
# Usage: packaging/build.sh [PROFILE]    The profile is cargo's, `release` by default. All goes into target/dist.
set -euo pipefail
cd "$(dirname "$0")/.."

profile=${1:-release}
root=$PWD
dist=$root/target/dist
target=$(rustc --print host-tuple)
version=$(cargo pkgid | sed 's/.*[#@]//')
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

program=sayso
linking=()
case $target in
  *-windows-*) program=sayso.exe ;;
  # zig links against glibc 2.17, and maturin refuses a program that needs more.
  *-linux-gnu) linking=(--zig --compatibility manylinux2014) ;;
esac

# All the packages get the wheel's program, byte for byte.
build_wheel() {
  (cd packaging && maturin build --locked --profile "$profile" --out "$dist" ${linking[@]+"${linking[@]}"})
  unzip -q -j "$dist"/*.whl "*.data/scripts/$program" -d "$stage"
  chmod 755 "$stage/$program"
}

# Its name has no version, so that the address of a release is all that it takes to fetch it.
build_archive() {
  local name=sayso-$target
  local folder=$stage/$name
  mkdir -p "$folder/completions"
  cp "$stage/$program" README.md CHANGELOG.md LICENSE "$folder"
  "$stage/$program" man --out "$folder/man"
  "$stage/$program" completions bash > "$folder/completions/sayso.bash"
  "$stage/$program" completions zsh > "$folder/completions/_sayso"
  "$stage/$program" completions fish > "$folder/completions/sayso.fish"
  "$stage/$program" completions powershell > "$folder/completions/_sayso.ps1"
  tar -C "$stage" -czf "$dist/$name.tar.gz" "$name"
  (cd "$dist" && openssl dgst -sha256 -r "$name.tar.gz" > "$name.tar.gz.sha256")
}

build_npm_platform() (
  local os cpu
  os=$(node -p process.platform)
  cpu=$(node -p process.arch)
  mkdir "$stage/platform"
  cp "$stage/$program" LICENSE "$stage/platform"
  cd "$stage/platform"
  echo '{}' > package.json
  npm pkg set "name=sayso-$os-$cpu" "version=$version" license=MIT "os[]=$os" "cpu[]=$cpu" \
    "description=The sayso program for $os on $cpu"
  npm pack --silent --pack-destination "$dist"
)

# npm installs only the optional dependency that suits the machine, so no install script is needed.
build_npm_launcher() (
  mkdir "$stage/launcher"
  cp packaging/npm/{package.json,sayso.js} README.md LICENSE "$stage/launcher"
  cd "$stage/launcher"
  npm pkg set "version=$version" optionalDependencies.sayso-{linux,darwin,win32}-{x64,arm64}="$version"
  npm pack --silent --pack-destination "$dist"
)

rm -rf "$dist"
mkdir -p "$dist"
build_wheel
build_archive
build_npm_platform
build_npm_launcher
ls -l "$dist"
