#!/bin/bash
# Usage: cpack.sh BUILD_FOLDER
# Makes the .deb and the tarball, and compiles a model with the contents of each.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cpack --config "$1/CPackConfig.cmake" -B packages
expect "g++" dpkg-deb --field packages/csim_*.deb Recommends
for dependency in binutils libstdc++6 libantlr4-runtime; do
  expect "$dependency" dpkg-deb --field packages/csim_*.deb Depends
done
dpkg-deb --extract packages/csim_*.deb deb
tar -xf packages/csim-*.tar.gz

for csimc in deb/usr/bin/csimc csim-*/bin/csimc; do
  expect "rang 4 times" "$csimc" "$root/tests/package/Inputs/bell.csim" -o bell --run
done
