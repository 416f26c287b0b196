"""Random clusters and policies. The hardware and the accounting database are the same in all."""
from dataclasses import dataclass, field

NODES = {  # CPUs, usable memory, GPUs, the rest of the line
    "smt1": (8, 16000, 0, "Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=16000"),
    "smt2": (8, 16000, 0, "Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=16000"),
    "thin": (6, 3000, 0, "CoresPerSocket=6 RealMemory=3500 MemSpecLimit=500"),
    "amp": (8, 32000, 4, "Sockets=2 CoresPerSocket=4 RealMemory=32000 Gres=gpu:a100:4"),
    "volt": (4, 9000, 2, "CoresPerSocket=4 RealMemory=9000 Gres=gpu:v100:2"),
}
GRES_CONF = """NodeName=amp Name=gpu Type=a100 File=/dev/nvidia[0-3]
NodeName=volt Name=gpu Type=v100 File=/dev/nvidia[0-1]
"""
QOS = {
    "brief": "MaxWall=20",
    "strict": "MaxWall=25 MaxTRESPerJob=mem=20000 Flags=DenyOnLimit",
    "lean": "MaxTRESPerJob=mem=4000",
    "pernode": "MaxTRESPerNode=mem=3500",
    "budget": "MaxTRESMinsPerJob=cpu=200",
    "big": "MinTRESPerJob=mem=2500",
    "over": "Flags=PartitionTimeLimit,OverPartQOS MaxWall=500",
}
# Carol is unknown to accounting.
USERS = {"alice": "", "bob": "MaxWall=40 MaxTRES=mem=18000"}


@dataclass
class Site:
    partitions: dict  # name: slurm.conf's keys
    policy: dict  # partition name or DEFAULT: the policy's keys
    settings: dict = field(default_factory=dict)
    reserved: str = ""  # the partition whose nodes are in the reservation "r"

    def slurm_conf(self):
        nodes = [f"NodeName={name} Port={7001 + i} {node[3]} Feature={name}"
                 for i, (name, node) in enumerate(NODES.items())]
        return nodes + records(self.partitions) + [f"{k}={v}" for k, v in self.settings.items()]

    def policy_conf(self):
        return "\n".join(records(self.policy)) + "\n"

    def rule(self, partition, key):
        return {**self.policy["DEFAULT"], **self.policy.get(partition, {})}.get(key)

    def nodes(self, partition):
        return [NODES[name] for name in self.partitions[partition]["Nodes"].split(",")]


def records(table):
    return [f"PartitionName={name} " + " ".join(f"{k}={v}" for k, v in keys.items())
            for name, keys in table.items()]


def some(rng, *options):
    """Each option is (chance, key, values)."""
    return {key: rng.choice(values) for chance, key, values in options if rng.random() < chance}


def partition(rng, accounted):
    keys = {"Nodes": rng.choice(["smt1,smt2", "smt1,smt2,thin", "amp,volt", "amp", "thin,amp",
                                 "smt1,smt2,thin,amp,volt"])}
    keys |= some(rng, (.6, "MaxTime", [30, 30, 120, 2000]),
                 (.15, "DefaultTime", [0, 10, 10, 25, 25]),
                 (.06, "OverSubscribe", ["EXCLUSIVE"]), (.05, "MaxNodes", [1]),
                 (.05, "MaxCPUsPerNode", [4]), (.2 * accounted, "QOS", list(QOS)[:5]))
    keys |= rng.choice([{}] * 9 + [{"DefMemPerCPU": 300}, {"DefMemPerNode": 1500}])
    keys |= rng.choice([{}] * 6 + [{"MaxMemPerCPU": 700}, {"MaxMemPerNode": 5000}])
    if "amp" in keys["Nodes"]:
        keys |= some(rng, (.25, "DefMemPerGPU", [1200]), (.1, "DefCpuPerGPU", [2]))
    return keys


def policy_line(rng, chance):
    return some(rng, (chance, "DefaultTime", [15, 60, 60, 1440]),
                (chance, "DefMemPerCPU", ["auto", 500, 1000, "4G"]),
                (chance / 3, "DefMemPerGPU", ["auto", "2G", "60G"]),
                (.03, "RequireGPU", ["yes"]), (.06, "MaxCPUsPerGPU", [2]),
                (.06, "MaxMemPerGPU", ["3G"]), (.06, "MaxInteractiveTime", [20]),
                (.1, "AllowUnlimited", ["yes"]))


def random_site(rng, index):
    accounted = index % 2
    names = ["p0", "p1", "p2", "p3"]
    site = Site({name: partition(rng, accounted) for name in names},
                {"DEFAULT": policy_line(rng, .95)} |
                {name: policy_line(rng, .35) for name in names})
    site.partitions["p0"]["Default"] = "YES"
    if rng.random() < .15:
        site.partitions["p3"] |= {"State": "DRAIN", "Alternate": "p2"}
    if rng.random() < .3:
        site.policy["DEFAULT"]["Route"] = ",".join(rng.sample(names, 3))
    site.settings = some(rng, (.4, "EnforcePartLimits", ["ALL", "ANY"]),
                         (.08, "DefMemPerCPU", [250]))
    site.settings["SelectTypeParameters"] = "CR_Core" if index % 10 == 4 else rng.choice(
        ["CR_Core_Memory"] * 5 + ["CR_CPU_Memory", "CR_Socket_Memory"])
    if accounted:
        site.settings["AccountingStorageEnforce"] = "limits,qos"
    site.reserved = rng.choice(names[:3])
    return site
