#!/usr/bin/env bash
# The part of `bare_root.sh arm` that runs inside the root.
set -euo pipefail
cd /source
readonly TRIPLE=aarch64-linux-gnu

cmake -B build -G Ninja --log-level=WARNING -Dventral_MODEL=/source/models/realtime.vmodel \
  -DCMAKE_{BUILD_TYPE=Release,CXX_FLAGS_RELEASE='-O2 -DNDEBUG',UNITY_BUILD=ON} \
  -DCMAKE_{SYSTEM_NAME=Linux,SYSTEM_PROCESSOR=aarch64,COMPILE_WARNING_AS_ERROR=ON} \
  -DCMAKE_{C_COMPILER=$TRIPLE-gcc,CXX_COMPILER=$TRIPLE-g++} -DPKG_CONFIG_EXECUTABLE=$TRIPLE-pkgconf
cmake --build build --parallel "$(nproc)" --target cortex_test recognition_test in_process

qemu-aarch64 -cpu cortex-a76 build/tests/bin/cortex_test --gtest_brief=1
qemu-aarch64 -cpu cortex-a72 build/tests/bin/cortex_test --gtest_brief=1

# The log holds each instruction that was reached.
rm -f /tmp/arm.db*
qemu-aarch64 -cpu cortex-a76 -d in_asm -D /tmp/arm.log \
  build/bin/in_process /tmp/arm.db cup /clips/cup.{enroll,unseen}.mp4 >/tmp/arm.txt
echo "Frames with the cup: $(grep -c cup /tmp/arm.txt)"
echo "The kernels that ran, and their SDOT instructions:"
awk '/^IN: / { name = $2 } $2 ~ /^4e[89].9[4-7]..$/ { ++count[name] }
  END { for (name in count) print count[name], name }' /tmp/arm.log | $TRIPLE-c++filt -p | grep ventral

qemu-aarch64 -cpu cortex-a76 build/tests/bin/recognition_test --gtest_brief=1
