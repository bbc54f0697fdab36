#!/usr/bin/env bash
# A real Slurm on two hosts, each with its own network, processes and temporary folders. All of it
# lives in namespaces that this test makes, and ends with it.
if [[ ${1:-} != inside ]]; then
    if ((EUID != 0)) || ! unshare --net --mount --pid --fork true; then
        echo "Skipped: only root can make the hosts."
        exit 77
    fi
    exec unshare --net --uts --mount --pid --fork --kill-child --mount-proc bash "$0" inside
fi
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

mount -t tmpfs none /run
mkdir /run/local
printf '%s\n' "127.0.0.1 localhost" "192.0.2.10 head" "192.0.2.1 h1" "192.0.2.2 h2" >hosts
mount --bind hosts /etc/hosts
hostname head
ip link set lo up
ip link add switch type bridge
ip address add 192.0.2.10/24 dev switch
ip link set switch up

export SLURM_CONF=$PWD/slurm.conf TMPDIR=/run/local OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp \
    OMPI_MCA_mpi_yield_when_idle=1
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=head
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SlurmdTimeout=6
MessageTimeout=4
KillWait=1
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/local/spool
SlurmdPidFile=/run/local/slurmd.pid
TmpFS=/run/local
NodeName=h[1-2] CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
echo CgroupPlugin=cgroup/v1 >cgroup.conf # version 2 needs systemd, even if nothing uses it
slurmctld -D >head.log 2>&1 &
for n in 1 2; do
    ip netns add "h$n"
    ip link add "to$n" master switch up type veth peer name eth0 netns "h$n"
    ip netns exec "h$n" unshare --uts --ipc --mount --pid --fork --kill-child --mount-proc sh -ec "
        hostname h$n; ip link set lo up; ip address add 192.0.2.$n/24 dev eth0; ip link set eth0 up
        mount -t tmpfs none /run/local; mount -t tmpfs none /dev/shm; slurmd -D; :" >"h$n.log" 2>&1 &
    last_host=$!
done
are_idle() {
    [[ $(sinfo -ho '%t %D' 2>/dev/null) == "idle 2" ]]
}
await are_idle

study=(compare groups chaos --agents 300 --duration 2 --seeds 2 -p "kmeans,zoltan-rcb" --no-plots)
live=(live chaos --agents 600 --duration 2 -p zoltan-rcb:level=agents --no-plots --force)
expect_exit 0 "$CROWDCUT" "${study[@]}" --out alone

# Tasks that MPI cannot join are refused before they write anything.
for plugin in none pmi2; do
    expect_exit 2 srun -n 4 --mpi="$plugin" "$CROWDCUT" "${live[@]}" --out refused
    expect_output "use srun --mpi=pmix"
done
PMI_RANK=1 PMI_SIZE=3 expect_exit 2 "$CROWDCUT" "${study[@]}" --out refused
expect_output "such as MPICH"
[[ ! -e refused ]] || fail "a refused job left $(find refused)"
expect_exit 0 srun -n 2 env -u SLURM_STEP_NUM_TASKS "$CROWDCUT" info groups --duration 1

# One task works alone, and starts MPI or its own ranks.
expect_exit 0 srun -n 1 "$CROWDCUT" "${study[@]}" --out one
cmp alone/runs.csv one/runs.csv
expect_exit 0 srun -n 1 "$CROWDCUT" "${live[@]}" --ranks 3 --out live
expect_output "agrees with replay"

expect_exit 0 srun -n 4 --mpi=pmix "$CROWDCUT" "${study[@]}" --out shared
cmp alone/runs.csv shared/runs.csv
expect_equal "$(jq '.workers | length' shared/manifest.json)" 2
expect_exit 0 "$CROWDCUT" record chaos --agents 600 --duration 2 -o chaos.csv
expect_exit 0 srun -n 4 --mpi=pmix "$CROWDCUT" live chaos.csv --view 5 --no-plots --force --out live
expect_output "agrees with replay"
expect_equal "$(csv_column live/ranks.csv rank | xargs)" "0 1 2 3"

# A host dies: the job ends without results, and the study resumes on the host that is left.
long=(compare evacuation --agents 2000 --duration 60 --seeds 32 -p kmeans --no-plots --resume)
srun -n 4 --mpi=pmix "$CROWDCUT" "${long[@]}" --out resumed >output 2>&1 &
job=$!
has_a_run() {
    [[ -n $(find resumed -name '*.run' 2>/dev/null) ]]
}
await has_a_run
kill -KILL "$last_host"
! wait "$job" || fail "the job did not notice"
[[ ! -e resumed/runs.csv ]] || fail "a broken job left results"
expect_exit 0 srun -n 2 --nodelist h1 --mpi=pmix "$CROWDCUT" "${long[@]}" --out resumed
expect_equal "$(csv_column resumed/runs.csv status | uniq -c | xargs)" "32 ok"
