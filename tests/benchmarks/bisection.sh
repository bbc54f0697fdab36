#!/usr/bin/env bash
# Our distributed bisection beside Zoltan's, on as many ranks as there are cores.
set -euo pipefail
for agents in 2000 20000 200000; do
    for dimensions in 2 3; do
        mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader \
            --mca oob_tcp_if_include lo -n "$(nproc)" build/tests/bench_bisection "$agents" "$dimensions"
    done
done
