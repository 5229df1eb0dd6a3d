#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# 100,000 checked jobs from four processes, and the recording's evidence that every ring wrapped.
. tests/lib/tap.sh

trace=$scratch/stress.agxtrace

four_processes_get_100000_right_results() {
    expect_exit 0 agxsim run --json --timeout 1200 --record "$trace" -- \
        agx-selftest stress --jobs 100000 --processes 4
    expect_equal "$(tail -n 1 stderr | jq -c '[.jobs_executed, .jobs_retired, .jobs_unfinished]')" \
        '[100000,0,0]'
}

# wraps KIND ADDRESS_REGEX LAST_REGEX: how often a write of that kind took a cursor from near the
# end of its ring to near the start.
wraps() {
    awk -v kind="$1" -v address="^$2$" -v end="^$3$" '$1 == kind && $2 ~ address {
        count += last[$2] ~ end && $4 ~ /^[0-7]?.$/; last[$2] = $4 } END { print count + 0 }' events
}

every_ring_wrapped() {
    local register_write=2 firmware_write=19 page='.*[048c]'
    trace-events "$trace" | grep -E "^($register_write|$firmware_write) " >events
    (($(wraps $register_write 300d60050 'f.') > 0))        # the compute channel
    (($(wraps $register_write 300d60060 'f.') > 0))        # the control ring
    (($(wraps $firmware_write "${page}030" '4[c-f].') > 0)) # an item ring's fetch index
    (($(wraps $firmware_write '.*[37bf]1e0' ff) > 0))        # the event ring
}

the_recording_answers_them_all() {
    expect_exit 0 agxsim run --json --timeout 1200 --replay "$trace" -- \
        agx-selftest stress --jobs 100000 --processes 4
    expect_equal "$(tail -n 1 stderr | jq .jobs_replayed)" 100000
}

tap_test four_processes_get_100000_right_results
tap_test every_ring_wrapped
tap_test the_recording_answers_them_all
tap_done
