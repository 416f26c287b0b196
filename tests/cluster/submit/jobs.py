"""Random requests, and the hard cases among them."""
from dataclasses import dataclass, field

from sites import NODES, QOS, some

SHAPES = [
    "", "", "-c2", "-c3", "-c4", "-c8", "-n2", "-n5", "-n12", "-n3 -c2", "-N2", "-N1-2 -n4",
    "-N2 --ntasks-per-node=3", "-n3 --ntasks-per-node=2", "-n2 --hint=nomultithread",
    "-n2 --threads-per-core=1", "-n2 --ntasks-per-core=1", "--mincpus=4", "-N1 -n16 --overcommit",
    "--sockets-per-node=2 -n2", "-c32", "-w thin", "-w smt[1-2]", "-x amp,smt1", "-C volt",
    "--gres=gpu:1", "--gres=gpu:2 -c4", "--gpus=1", "--gpus=5", "--gpus-per-node=1 -N2",
    "--gpus-per-task=1 -n2", "--gres=gpu:a100:1", "--gpus=v100:2", "--gres=gpu:A100:1",
    "--gpus=2 --cpus-per-gpu=2", "--gpus=1 --ntasks-per-gpu=2", "--gres=gpu:8",
    "--gres=gpu:1 --mem-per-gpu=1500",
]
UPDATES = ["TimeLimit=UNLIMITED", "Partition=p1", "Partition=p2", "Comment=x"]


@dataclass
class Request:
    user: str
    words: list
    route: str = "salloc"  # or sbatch, nested, het, update
    more: list = field(default_factory=list)  # the second component, or the update

    def value(self, option):
        return next((w.split("=", 1)[1] for w in self.words if w.startswith(option + "=")), None)

    def has(self, start):
        return any(word.startswith(start) for word in self.words)

    def __str__(self):
        return f"{self.user} {self.route} {' '.join(self.words)} | {' '.join(self.more)}"


def random_request(rng, site):
    accounted = "AccountingStorageEnforce" in site.settings
    names = list(site.partitions)
    words = rng.choice(SHAPES).split()
    needs = [node for word in words for node in NODES if node.rstrip("12") in word and
             "-x" not in words] + ["amp"] * any(word.startswith("--g") for word in words)
    able = [name for name in names if all(n in site.partitions[name]["Nodes"] for n in needs)]
    if not able or rng.random() < .1:
        able = names
    pair = ",".join(rng.sample(names, 2))
    options = some(rng, (.7 if "p0" in able else .9, "--partition", able * 2 + [pair]),
                   (.17, "--time", [0, 10, 45, 45]), (.06, "--time-min", [5, 120]),
                   (.04, "--deadline", ["now+30minutes"]), (.03, "--reservation", ["r"]),
                   (.4 * accounted, "--qos", list(QOS)))
    if "--reservation" in options:
        options.pop("--partition", None)
    if "--mem-per-gpu=1500" not in words:
        options |= rng.choice([{}] * 20 + [{"--mem": 0}, {"--mem": 2000}, {"--mem": "20G"},
                                           {"--mem-per-cpu": 900}])
    words += [f"{key}={value}" for key, value in options.items()]
    words += rng.choice([[]] * 15 + [["--exclusive"]])
    request = Request(rng.choice(["alice", "alice", "bob"] if accounted else ["alice", "carol"]),
                      words)
    request.route = rng.choices(["salloc", "sbatch", "nested", "het", "update"],
                                [88, 2, 3, 3, 4])[0]
    # salloc --immediate, the quick way to try a job, never lets it lose a partition.
    if options.get("--partition") == pair and rng.random() < .4:
        request.route = "sbatch"
    if request.route == "het":
        request.words = [f"--partition={rng.choice(names)}"] + rng.choice([[], [], ["--mem=300"]])
        request.more = [f"--partition={rng.choice(names)}"] + rng.choice([[], [], ["--mem=400"]])
    elif request.route == "update":
        request.words = [word for word in words if not word.startswith("--deadline")]
        request.more = [rng.choice(UPDATES)]
    return request


def hard_cases(site, request, changed):
    """The hard cases that a request meets. changed is the plugin's notice."""
    listed = (request.value("--partition") or "p0").split(",")
    part = site.partitions[listed[0]]
    untimed, unsized = not request.has("--time="), not request.has("--mem")
    minutes = site.rule(listed[0], "DefaultTime") or 0
    per_cpu = {"4G": 4096, "auto": 0, None: 0}.get(*[site.rule(listed[0], "DefMemPerCPU")] * 2)
    qos = {request.value("--qos"), part.get("QOS")}
    accounted = "AccountingStorageEnforce" in site.settings
    gpus = request.has("--g")
    cases = {
        "default above MaxTime": untimed and minutes > part.get("MaxTime", 1e9),
        "accounting cap below the default": untimed and accounted and minutes > 40 and
        (request.user == "bob" or qos & {"brief", "strict"}),
        "no accounting cap": untimed and accounted and request.user == "alice" and qos == {None},
        "user unknown to accounting": request.user == "carol" and changed,
        "--time-min above the default": untimed and request.value("--time-min") == "120",
        "--deadline": untimed and request.has("--deadline"),
        "--reservation alone": request.has("--reservation"),
        "several partitions": untimed and len(listed) > 1,
        "DefaultTime=0": untimed and part.get("DefaultTime") == 0,
        "heterogeneous job": request.route == "het",
        "--time above MaxTime": request.value("--time") == "45" and part.get("MaxTime") == 30,
        "--time=0": request.value("--time") == "0",
        "memory per GPU": gpus and (request.has("--mem-per-gpu") or "DefMemPerGPU" in part),
        "default above a node's share": unsized and
        any(per_cpu * cpus > memory for cpus, memory, *_ in site.nodes(listed[0])),
        "--exclusive without --mem": unsized and request.has("--exclusive"),
        "default above MaxMemPerCPU": unsized and per_cpu > part.get("MaxMemPerCPU", 1e9),
        "cap on a node's or job's memory": unsized and
        ("MaxMemPerNode" in part or qos & {"lean", "pernode"}),
        "parallel steps": request.route == "sbatch" and "--mem-per-cpu" in changed,
        "sbatch inside a job": request.route == "nested" and unsized,
        "--mem=0": request.value("--mem") == "0",
        "memory not consumable": unsized and site.settings["SelectTypeParameters"] == "CR_Core",
        "--parsable": request.route in ("sbatch", "nested") and changed,
        "update to no limit": request.more == ["TimeLimit=UNLIMITED"],
        "update of the partition": request.route == "update" and "Partition" in request.more[0],
        "release of a held job": request.route == "update",
    }
    return {name: bool(met) for name, met in cases.items()}
