#!/bin/bash
# Builds C-SIM from a git URL inside a user's project: the runtime alone, then with csimc.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

mkdir repository
cp -r "$root"/{CMakeLists.txt,cmake,compiler,grammar,runtime,third_party} repository
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@localhost commit -qm "The working tree"

make_project
cmake -S "user project" -B build -G Ninja -DURL="file://$work/repository"
if grep -iE '^[a-z0-9_]*(antlr|java)' build/CMakeCache.txt; then
  echo "the runtime alone has looked for ANTLR or Java" >&2
  exit 1
fi
cmake --build build --parallel "$(nproc)"
expect "mean wait 3.0, theory 3.0" build/embedding/lockstep

cmake -S "user project" -B build -DCSIM_BUILD_COMPILER=ON
check_project
