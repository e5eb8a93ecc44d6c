#!/usr/bin/env bash
# Runs the example on a real single-node SLURM, and compares its outputs with a local run's.
# Run it as root, with `appraisal` and its slurm extra on PATH or in .venv. It needs Debian's
# slurmctld, slurmd, slurm-client, munge and iproute2. The cluster lives in namespaces of its own,
# on loopback, and is gone when the script ends.
set -euo pipefail

if [ "${1:-}" != inside ]; then
  PATH="$PATH:$(cd "$(dirname "$0")/.." && pwd)/.venv/bin"
  exec unshare --net --mount --uts --pid --fork --kill-child --mount-proc bash "$0" inside
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
hostname localhost
ip link set lo up
# With only 127.0.0.1, the resolver takes the machine for one with no IPv4 at all.
ip address add 127.0.0.2/8 dev lo

mkdir "$work"/{etc,state,spool}
mount --bind "$work/etc" /etc/slurm
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/munge
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=demo
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile "$work/munge.key"
munged --force --key-file "$work/munge.key" --log-file "$work/munged.log" --seed-file "$work/seed"
slurmctld
slurmd
timeout 60 sh -c 'until sinfo --noheader | grep -q idle; do sleep 1; done'

for place in local cluster; do appraisal init "$work/$place" >/dev/null; done
(cd "$work/local" && appraisal run)
cd "$work/cluster"
# There is no accounting database, so job states come from squeue.
appraisal run --slurm -- --slurm-status-command squeue --slurm-no-account \
  --slurm-init-seconds-before-status-checks 5 --config shards=2 || { cat .appraisal/snakemake.log; exit 1; }
echo "SLURM ran $(grep -c 'has been submitted with SLURM jobid' .appraisal/snakemake.log) jobs."
diff -r "$work/local/reports" "$work/cluster/reports"
echo "Every output is identical to the local run's."
