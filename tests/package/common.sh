# shellcheck shell=bash
# What the packaging tests share. Each works in a temporary folder outside the checkout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Usage: expect TEXT COMMAND...    Fails unless the command succeeds and prints the text.
expect() {
  local output
  output=$("${@:2}")
  grep -qF -- "$1" <<<"$output" || {
    echo "expected '$1' from ${*:2}, but got: $output" >&2
    return 1
  }
}

# Copies a user's project to "./user project": a model, and the embedding samples.
make_project() {
  cp -r "$root/tests/package/Inputs" "user project"
  cp -r "$root/samples/embedding" "user project"
}

# Builds that project in ./build and runs it, then again after an edit of what the model includes.
check_project() {
  cmake --build build --parallel "$(nproc)"
  expect "mean wait 3.0, theory 3.0" build/embedding/lockstep
  expect "cheapest: 6 agents" build/embedding/cheapest_staffing
  expect "rang 4 times" build/bell
  expect "rang 4 times" build/bell_host

  sed -i 's/Gap = 3/Gap = 5/' "user project/bell parts/gap.csim"
  cmake --build build --parallel "$(nproc)"
  expect "rang 3 times" build/bell
  expect "rang 3 times" build/bell_host
}
