"""Seeded random partitions, queues and jobs, for the test of sq's advice."""
import math
import random
from dataclasses import dataclass, field

# A job is a dict whose keys are those of "scontrol update".
OPTIONS = {
    "TimeLimit": "--time={}", "TimeMin": "--time-min={}", "NumNodes": "--nodes={}",
    "NumTasks": "--ntasks={}", "TasksPerNode": "--ntasks-per-node={}",
    "CPUsPerTask": "--cpus-per-task={}", "MinMemoryNode": "--mem={}",
    "MinMemoryCPU": "--mem-per-cpu={}", "MemPerTres": "--mem-per-gpu={}",
    "TresPerNode": "--gres=gpu:{}", "TresPerJob": "--gpus={}", "Exclusive": "--exclusive",
    "Features": "--constraint={}", "Array": "--array=1-{}",
}


def sbatch_options(job):
    return [OPTIONS[key].format(value) for key, value in job.items()]


def spread(rng, low, high):
    """Evenly over orders of magnitude."""
    return round(math.exp(rng.uniform(math.log(low), math.log(max(low, high)))))


@dataclass
class Node:
    name: str
    cpus: int
    threads: int
    memory: int
    gpus: int
    feature: str


@dataclass
class Partition:
    name: str
    rng: random.Random
    nodes: list = field(default_factory=list)
    rules: str = ""

    def __post_init__(self):
        rng = self.rng
        gpus, threads = rng.choice([0, 0, 2, 4]), rng.choice([1, 1, 2])
        for i in range(rng.randint(2, 4)):
            cpus = rng.choice([8, 16, 16, 32])
            self.nodes.append(Node(f"{self.name}n{i}", cpus, threads,
                                   cpus * rng.choice([2000, 4000]), gpus, rng.choice("ab")))
        self.rules = rng.choice(["", "", "", "MaxMemPerNode=24000", "MaxNodes=2"])
        self.rules += f" MaxTime={rng.choice([720, 2880, 'UNLIMITED'])}"

    def job(self, share, minutes):
        """A job that takes between the two shares of a node, in any of the usual spellings."""
        rng, node = self.rng, self.rng.choice(self.nodes)
        cpus = spread(rng, max(1, node.cpus * share[0]), node.cpus * share[1])
        memory = spread(rng, 500, min(node.memory * share[1] * 0.9, 24000))
        job = {"TimeLimit": spread(rng, *minutes), "NumNodes": rng.choice([1, 1, 1, 2, 2, 3])}
        job[rng.choice(["CPUsPerTask", "CPUsPerTask", "TasksPerNode"])] = cpus
        if rng.random() < 0.15:
            job = {"TimeLimit": job["TimeLimit"], "NumTasks": cpus * job["NumNodes"]}
        if node.gpus and "NumTasks" not in job and rng.random() < 0.5:
            per_job = job["NumNodes"] == 1 and rng.random() < 0.3
            job["TresPerJob" if per_job else "TresPerNode"] = rng.randint(1, node.gpus)
        if "TresPerNode" in job and rng.random() < 0.25:
            job["MemPerTres"] = max(200, memory // job["TresPerNode"])
        elif "NumTasks" in job or rng.random() < 0.4:
            job["MinMemoryCPU"] = max(200, memory // cpus)
        else:
            job["MinMemoryNode"] = memory
        if rng.random() < 0.1:
            job["Features"] = node.feature
        return job

    def load(self):
        """Jobs that mostly run, and then larger ones that mostly wait."""
        rng = self.rng
        jobs = [self.job((0.15, 0.7), (40, 700)) for _ in range(rng.randint(2, 4))]
        for _ in range(rng.randint(0, 3)):
            jobs.append(self.job((0.6, 1), (60, 700)))
            if rng.random() < 0.15:
                jobs[-1]["Array"] = rng.randint(2, 4)
        return jobs

    def probe(self):
        job = self.job((0, 1), (5, 700))
        if self.rng.random() < 0.05 and "MinMemoryNode" in job:
            job["Exclusive"] = True
        if self.rng.random() < 0.05:
            job["TimeMin"] = job["TimeLimit"]
        return job

    def mishaps(self):
        """Commands for scontrol: a drained node, or a reservation for someone else."""
        rng = self.rng
        if rng.random() < 0.15:
            yield ["update", f"NodeName={rng.choice(self.nodes).name}", "State=DRAIN",
                   "Reason=test"]
        if rng.random() < 0.3:
            start = rng.choice(["now", f"now+{rng.randint(30, 400)}minutes"])
            yield ["create", "reservation", f"ReservationName={self.name}", "Users=carol",
                   f"Nodes={rng.choice(self.nodes).name}", f"StartTime={start}", "Duration=120"]


def lies_within(job, shape):
    """Whether a job asks for no more than a shape of "sq --fit --json" offers."""
    seconds, memory = shape["limit_seconds"], shape["memory_mb_per_node"]
    gpus = job.get("TresPerNode", job.get("TresPerJob", 0))
    cores = min(shape["cores_per_node"], memory // job.get("MinMemoryCPU", 1))
    if "NumTasks" in job:
        has_cores = job["NumTasks"] <= cores * shape["nodes"]
    else:
        has_cores = (job["NumNodes"] <= shape["nodes"]
                     and job.get("CPUsPerTask", job.get("TasksPerNode")) <= cores)
    return (has_cores and gpus <= shape["gpus_per_node"]
            and job.get("MinMemoryNode", job.get("MemPerTres", 0) * gpus) <= memory
            and (seconds is None or job["TimeLimit"] * 60 <= seconds))


def half_changed(job, command):
    """The job with half of the change that an "scontrol update" line makes."""
    half = dict(job)
    for key, value in (word.split("=", 1) for word in command.split()[3:]):
        if key in ("TimeLimit", "TimeMin"):
            days, _, clock = value.rpartition("-")
            hours, minutes, _ = map(int, clock.split(":"))
            value = str((int(days or 0) * 24 + hours) * 60 + minutes)
        if key in job:
            half[key] = math.ceil((job[key] + int(value.split("-")[0])) / 2)
    return half
