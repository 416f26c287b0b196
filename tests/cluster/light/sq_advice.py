#!/usr/bin/python3
"""Tests the advice of sq against the real scheduler. Run it inside scripts/cluster/sandbox.

Each cluster state is a partition with nodes of its own, so that many share one controller and
take each step together. Prints what it counted, and fails if a rate misses its target.
"""
import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from sq_states import Partition, half_changed, lies_within, sbatch_options

LIGHT = Path(__file__).resolve().parents[3] / "scripts/cluster/light"
TARGETS = {
    "shapes that started": (0.98, 1),
    "changes that started": (0.98, 1),
    "half changes that started": (0, 0.25),
    "started probes within a shape": (0.9, 1),
}
tried, held = Counter(), Counter()


def run(*command, user="root", check=True):
    result = subprocess.run(command, user=user, group=user, cwd="/tmp", text=True,
                            capture_output=True)
    if check and result.returncode:
        sys.exit(f"{shlex.join(command)}: {result.stderr}")
    return result.stdout


def sq(*arguments):
    return json.loads(run("slurm-sq", "--json", *arguments, user="alice"))


def submit(options, user="alice"):
    """The job's id, or "" if Slurm refuses it."""
    return run("sbatch", "--parsable", "-o", "/dev/null", *options, "--wrap=exec sleep infinity",
               user=user, check=False).strip()


def jobs_in(states):
    return set(run("squeue", "-h", "-o", "%A", "-t", states).split())


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"timed out in {condition.__qualname__}: {run('squeue')}")
        time.sleep(0.2)


def passes():
    return int(re.findall(r"Total cycles: (\d+)", run("sdiag"))[1])


def await_passes(count, jobs=()):
    """Returns the jobs that have started after so many whole backfill passes."""
    goal = passes() + count

    def is_over():
        # Backfill rests while nothing changes.
        run("scontrol", "update", "PartitionName=pace", "State=UP")
        return passes() >= goal or (jobs and not jobs_in("pending") & set(jobs))

    wait_for(is_over)
    return jobs_in("running") & set(jobs)


def withdraw(jobs):
    if jobs:
        run("scancel", *jobs)
    wait_for(lambda: not jobs_in("completing"))
    await_passes(1)


def count(what, outcome, partition, detail):
    tried[what] += 1
    held[what] += outcome
    if outcome == (TARGETS[what][0] == 0):
        print(f"against '{what}': {partition}: {detail}")
        print(run("squeue", "-p", partition, "-O",
                  "JobArrayID:10,StateCompact:3,Reason:12,TimeLimit:11,StartTime,NodeList,"
                  "SchedNodes,tres-per-node:14,tres-alloc:50"), flush=True)


def cluster_start(partitions):
    # One job always waits in the partition "pace", so that every backfill pass counts.
    lines = ["JobSubmitPlugins=", "NodeName=pace Port=7000 CPUs=1 RealMemory=100",
             "PartitionName=pace Nodes=pace Hidden=YES",
             "SchedulerParameters=bf_interval=1,bf_window=10080,bf_max_job_test=5000,bf_continue"]
    gres = []
    for partition in partitions:
        for node in partition.nodes:
            lines.append(f"NodeName={node.name} Port={7000 + len(lines)} Sockets=1 "
                         f"CoresPerSocket={node.cpus // node.threads} "
                         f"ThreadsPerCore={node.threads} RealMemory={node.memory} "
                         f"MemSpecLimit=500 Features={node.feature}"
                         + (f" Gres=gpu:{node.gpus}" if node.gpus else ""))
            if node.gpus:
                gres.append(f"NodeName={node.name} Name=gpu File=/dev/nvidia[0-{node.gpus - 1}]\n")
        names = ",".join(node.name for node in partition.nodes)
        lines.append(f"PartitionName={partition.name} Nodes={names} {partition.rules}")
    Path("/etc/slurm/gres.conf").write_text("".join(gres))
    subprocess.run([LIGHT, "start", *lines], check=True)
    for _ in range(2):
        submit(["-p", "pace", "-t", "600"], "bob")
    for partition in partitions:
        for command in partition.mishaps():
            run("scontrol", *command)
        for job in partition.load():
            submit(["-p", partition.name, *sbatch_options(job)], "bob")
    await_passes(3)


def shapes_by_partition():
    shapes = {}
    for shape in sq("--fit")["shapes"]:
        shapes.setdefault(shape["partition"], []).append(shape)
    return shapes


def try_shapes(index):
    shapes = [found[index] for found in shapes_by_partition().values() if index < len(found)]
    jobs = [submit(shlex.split(shape["sbatch"])) for shape in shapes]
    accepted = list(filter(None, jobs))
    started = await_passes(2, accepted) if accepted else set()
    for shape, job in zip(shapes, jobs):
        count("shapes that started", job in started, shape["partition"], shape["sbatch"])
    if accepted:
        withdraw(accepted)


def try_changes(waiting, rng):
    """Applies most of the changes that sq proposes; of the others, submits half the change."""
    trials, jobs = {}, list(waiting)
    for job, (partition, request) in waiting.items():
        command = sq("--why", job)["to_start"]
        if not command:
            continue
        detail = f"{sbatch_options(request)} {command}"
        if rng.random() < 0.7:
            run(*shlex.split(command), user="alice", check=False)
            trials[job] = "changes that started", partition, detail
            continue
        run("scancel", job)
        half = submit(["-p", partition, *sbatch_options(half_changed(request, command))])
        if half:
            trials[half] = "half changes that started", partition, detail
            jobs.append(half)
    started = await_passes(2, trials) if trials else set()
    for job, (what, partition, detail) in trials.items():
        count(what, job in started, partition, detail)
    return jobs


def try_probes(partitions, rng):
    shapes, probes = shapes_by_partition(), {}
    for partition in partitions:
        request = partition.probe()
        probes[submit(["-p", partition.name, *sbatch_options(request)])] = partition.name, request
    probes.pop("", None)
    started = await_passes(2, probes)
    for job in sorted(started):
        partition, request = probes.pop(job)
        offered = shapes.get(partition, [])
        count("started probes within a shape", any(lies_within(request, s) for s in offered),
              partition, f"{sbatch_options(request)} {[shape['sbatch'] for shape in offered]}")
    withdraw([*started, *try_changes(probes, rng)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--states", type=int, default=200)
    parser.add_argument("--together", type=int, default=50, help="states on one controller")
    parser.add_argument("--shapes", type=int, default=10, help="shapes tried in each state")
    parser.add_argument("--probes", type=int, default=4, help="probe jobs in each state")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    for first in range(0, options.states, options.together):
        partitions = [Partition(f"p{i}", random.Random(f"{options.seed} {i}"))
                      for i in range(first, min(first + options.together, options.states))]
        cluster_start(partitions)
        for index in range(options.shapes):
            try_shapes(index)
        for _ in range(options.probes):
            try_probes(partitions, rng)
    met = True
    for what, (low, high) in TARGETS.items():
        print(f"{what}: {held[what]} of {tried[what]}")
        met &= tried[what] > 0 and low <= held[what] / tried[what] <= high
    sys.exit(not met)


if __name__ == "__main__":
    main()
