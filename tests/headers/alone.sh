#!/bin/bash
# Usage: alone.sh COMPILER
# Each public header compiles by itself without a warning, defines no macro, and includes nothing
# but other public headers and the standard library.
set -euo pipefail
cd "$(dirname "$0")/../../runtime/include"

if grep -rnE --include='*.h' '^\s*#\s*(define|undef)' csim ||
  grep -rnE --include='*.h' '^\s*#\s*include' csim | grep -vE '#include ("csim/[a-z0-9_/]+\.h"|<[a-z_]+>)'; then
  echo "a public header may have no macro and no dependency" >&2
  exit 1
fi

while read -r header; do
  "$1" -std=c++23 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I . -x c++ - <<<"#include <$header>"
done < <(find csim -name '*.h')
