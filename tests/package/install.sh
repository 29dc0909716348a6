#!/bin/bash
# Usage: install.sh BUILD_FOLDER
# Installs, moves the prefix, and uses it by csimc, by find_package and by pkg-config.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cmake --install "$1" --prefix "$work/first" >/dev/null
mv first "moved prefix"
prefix="$work/moved prefix"
if grep -rlF -e "$root" -e "$work" "$prefix/lib/cmake" "$prefix/lib/pkgconfig"; then
  echo "these name the checkout or the first prefix" >&2
  exit 1
fi
expect ".TH CSIMC 1" cat "$prefix/share/man/man1/csimc.1"

make_project
ln -s "$prefix/bin/csimc" csimc
expect "csimc $(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --modversion csim)" ./csimc --version
./csimc "user project/bell.csim"
expect "rang 4 times" ./bell
if readelf -d bell | grep NEEDED | grep -vE '\[(libstdc\+\+|libgcc_s|libm|libc|ld-linux[^.]*)\.so'; then
  echo "a compiled model needs more than the system's libraries" >&2
  exit 1
fi

eval "flags=($(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs csim))"
# shellcheck disable=SC2154 # pkg-config escapes spaces for a shell, hence the eval
"${CXX:-c++}" "user project/embedding/lockstep.cpp" "${flags[@]}" -o lockstep
expect "mean wait 3.0, theory 3.0" ./lockstep

cmake -S "user project" -B build -G "Unix Makefiles" -DCMAKE_PREFIX_PATH="$prefix"
check_project
