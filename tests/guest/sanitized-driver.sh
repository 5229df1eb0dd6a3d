#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The driver on the sanitizer kernel: the self-test, many clients, the fuzzer, and unloading.
. tests/lib/tap.sh

# One boot serves all. The pools group is left out: it needs 2 GiB, and counts free memory.
the_kernel_reports_nothing() {
    cd "$scratch"
    expect_exit 0 agxsim run --sanitize --json --memory 1536M --timeout 1200 \
        --module-args spill_buffers=8 --out . <<'EOF'
agx-selftest params compute vm gem bind queue submit sync timestamps clients render heap prime \
    >/out/self-test
agx-selftest stress --jobs 1000 --processes 16 >/out/stress
agx-selftest fuzz --calls 3000 >/out/fuzzer
echo 11 >/sys/module/agx/parameters/heap_max_blocks
agx-selftest limit >/out/memory-limit
rmmod agx
EOF
}

# On this slow kernel, a job that a test wants in flight may end before its submit returns.
passes_there() {
    grep -v '^ok ' "$scratch/$1"
    expect_equal "$(head -n 1 "$scratch/$1")" "1..$(grep -c '^ok ' "$scratch/$1")"
    expect_equal "$(grep '# SKIP' "$scratch/$1" | grep -v 'the job finished too soon$')" ''
}

# The fuzzer checks its own share of accepted calls, but lets pass what the kernel cannot offer.
the_fuzzer_reaches_every_ioctl() {
    local name
    expect_equal "$(grep ' 0 of ' "$scratch/fuzzer")" ''
    for name in $(sed -nE 's/^\s*DRM_IOCTL_ASAHI_(\w+) +=.*/\1/p' \
        "$root/build/kernel/headers/drm/asahi_drm.h" | grep . || echo 'none found'); do
        expect_equal "$name: $(grep -qE "^# $name\b.* accepted$" "$scratch/fuzzer" && echo yes)" \
            "$name: yes"
    done
}

# Within one boot, so that the second run meets other addresses and timing than the first.
the_seed_decides_the_calls() {
    expect_exit 0 agxsim run --module-args spill_buffers=8 <<'EOF'
for seed in 5 5 6; do
    agx-selftest fuzz --calls 3000 --seed $seed | grep -m 1 digest
done
EOF
    expect_equal "$(uniq -c stdout | awk '{ print $1 }' | xargs)" '2 1'
}

tap_test the_kernel_reports_nothing
for part in self-test stress fuzzer memory-limit; do
    tap_test passes_there $part
done
sed -nE 's/^ok [0-9]+ - (.*) # SKIP (.*)/\1\t\2/p' "$scratch/self-test" >"$scratch/skips"
while IFS=$'\t' read -r name reason; do
    tap_skip "$name" "$reason"
done <"$scratch/skips"
tap_test the_fuzzer_reaches_every_ioctl
tap_test the_seed_decides_the_calls
tap_done
