#!/usr/bin/env bash
# usage: scripts/fuzz.sh [SECONDS [LIBFUZZER ARG...]]
#
# Fuzzes the HEVC reader under ASan and UBSan on one core, for 20 minutes unless told otherwise.
# Uses the tools that ./check installs. The corpus and any findings stay in build/fuzz.
set -euo pipefail

script=$(readlink -f -- "${BASH_SOURCE[0]}")
root=${script%/*/*}
PATH=$root/.env/bin:$PATH
mkdir -p "$root/build/fuzz/corpus"
cd "$root/build/fuzz"

flags=(-std=c++20 -I "$root/include" -I "$root/src" -I "$root/tests")
# Clang, with the environment's C and C++ libraries.
clang=(clang-22 --driver-mode=g++ --no-default-config --sysroot "$(g++ -print-sysroot)"
  -rpath "$(dirname -- "$(command -v g++)")/../lib")
# Tracing every comparison in the arithmetic decoder would cost more than it finds.
"${clang[@]}" "${flags[@]}" -O2 -gline-tables-only \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp \
  -D_GLIBCXX_ASSERTIONS "$root"/src/hevc/*.cpp "$root/tests/fuzz/hevc_fuzzer.cpp" -o hevc_fuzzer
g++ "${flags[@]}" "$root"/src/hevc/{contexts,ctu_order,scaling_lists}.cpp \
  "$root"/tests/hevc/random_{headers,stream,tree}.cpp "$root/tests/fuzz/hevc_seeds.cpp" \
  -o hevc_seeds

(cd corpus && ../hevc_seeds)
for options in bframes=0 rect=1:amp=1:max-merge=5:ref=4 ctu=16:slices=2:qg-size=8 \
  tskip=1:cu-lossless=1:tu-intra-depth=4:tu-inter-depth=4:crf=24 weightb=1:temporal-layers=1 \
  scaling-list=default:min-cu-size=16:ctu=32 keyint=3:no-wpp=1; do
  for format in yuv420p yuv420p10le; do
    {
      printf '\0' # No extradata.
      ffmpeg -nostdin -v error -f lavfi -i testsrc2=size=72x64,fade=in:0:4 -frames:v 7 \
        -pix_fmt "$format" -c:v libx265 -x265-params "log-level=error:info=0:$options" -f hevc -
    } >"corpus/x265-$format-${options%%=*}"
  done
done

exec ./hevc_fuzzer -max_total_time="${1:-1200}" -max_len=3000 -timeout=60 -print_final_stats=1 \
  "${@:2}" corpus
