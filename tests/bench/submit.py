"""The body of tests/bench/submit."""
import subprocess
import time
from pathlib import Path
from statistics import mean, median

CONF, SAMPLES = Path("/etc/slurm/slurm.conf"), Path("/tmp/stopwatch")
SIZES = [(4, 16, 0), (200, 16, 0), (4, 5000, 0), (200, 5000, 0), (200, 5000, 50000)]
ROUNDS, JOBS = 5, 100
POLICY = "PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=2000\n"
LUA = """
function slurm_job_submit(job, partitions, uid)
    local partition, applied = partitions[job.partition], ""
    if job.time_limit == slurm.NO_VAL then
        job.time_limit = math.min(60, partition.max_time)
        applied = applied .. " --time=" .. job.time_limit
    end
    if job.pn_min_memory == slurm.NO_VAL64 then
        job.min_mem_per_cpu = 2000
        applied = applied .. " --mem-per-cpu=2000M"
    end
    if applied ~= "" then
        slurm.log_user("applied%s in partition %s", applied, job.partition)
        LOG
    end
    return slurm.SUCCESS
end
function slurm_job_modify() return slurm.SUCCESS end
"""
LUA_LOG = 'slurm.log_info("uid %u: applied%s in partition %s", uid, applied, job.partition)'


def sh(*command):
    return subprocess.check_output([str(word) for word in command], text=True)


class Controller:
    """Keeps the queue from one start to the next."""

    def __init__(self, base, partitions, nodes, plugin, logging):
        Path("/etc/slurm/job_submit.lua").write_text(LUA.replace("LOG", LUA_LOG * logging))
        # Partitions overlap, as they do on real clusters: each has an eighth of the nodes.
        width = nodes // 8
        lines = [f"PartitionName=p{i} Nodes=n[{i % 8 * width + 1}-{(i % 8 + 1) * width}] "
                 f"MaxTime=600 Default={'NO' if i else 'YES'}" for i in range(partitions)]
        CONF.write_text("\n".join([
            base, f"NodeName=n[1-{nodes}] CPUs=64 RealMemory=256000 State=CLOUD", *lines,
            f"JobSubmitPlugins={','.join(filter(None, ['start', plugin, 'stop']))}",
            f"SlurmctldDebug={'info' if logging else 'error'}", ""]))
        self.process = subprocess.Popen(["slurmctld", "-D", "-i"], stdout=subprocess.DEVNULL,
                                        stderr=subprocess.DEVNULL)
        while not sh("ss", "-Hltn", "sport = 6817") or subprocess.run(
                ["scontrol", "ping"], stdout=subprocess.DEVNULL).returncode:
            assert self.process.poll() is None, sh("tail", "/var/log/slurm/slurmctld.log")
            time.sleep(.1)

    def cpu_ns(self):
        return time.clock_gettime_ns(~self.process.pid << 3 | 2)  # as clock_getcpuclockid()

    def measure(self, jobs, names, pause=0):
        SAMPLES.unlink(missing_ok=True)
        before = self.cpu_ns()
        for _ in range(jobs if pause else 1):
            time.sleep(pause)
            assert int(sh("submit_client", "hold", 1 if pause else jobs, *names))
        spent = self.cpu_ns() - before
        return [[*map(int, line.split()[:3]), spent / jobs]
                for line in SAMPLES.read_text().splitlines()]

    def stop(self, keep_queue):
        self.process.terminate() if keep_queue else self.process.kill()
        self.process.wait()


def run_arm(base, size, plugin, logging):
    partitions, nodes, queued = size
    names = [f"p{i}" for i in range(0, partitions, partitions // 4)]
    if not queued:
        sh("find", "/var/spool/slurmctld", "-mindepth", "1", "-delete")
    controller = Controller(base, partitions, nodes, plugin, logging)
    time.sleep(1)  # in the second that partitions change, the plugin reads them for every job
    controller.measure(20, names)
    rows = controller.measure(JOBS, names)
    assert all((row[2] == 60) == bool(plugin) for row in rows), "the default was not applied"
    controller.stop(keep_queue=False)
    return rows


def fill_queue(base, size):
    controller = Controller(base, *size[:2], "", False)
    # One client can spend most of its time waiting for answers.
    clients = [subprocess.Popen(["submit_client", "hold", str(size[2] // 50), "p0"],
                                stdout=subprocess.PIPE) for _ in range(50)]
    assert sum(int(client.communicate()[0]) for client in clients) == size[2]
    controller.stop(keep_queue=True)


def compare(base, size):
    arms = [("", False), ("backfill", False), ("lua", False), ("backfill", True)]
    rows = {arm: [] for arm in arms}
    for arm in arms * ROUNDS:
        rows[arm] += run_arm(base, size, *arm)
    floor, ours, lua, logged = ([median(row[0] for row in rows[arm]) / 1000 for arm in arms])
    hook_cpu = mean(row[1] for row in rows[arms[3]]) - mean(row[1] for row in rows[arms[0]])
    total = mean(row[3] for row in rows[arms[3]])
    print(f"| {size[0]} | {size[1]} | {size[2]} | {floor:.2f} | {ours - floor:.2f} | "
          f"{lua - floor:.1f} | {(lua - floor) / (ours - floor):.0f} | {logged - floor:.1f} | "
          f"{total / 1000:.0f} | {hook_cpu / total:.1%} |", flush=True)


def trickle(base, size):
    for plugin in "", "backfill", "lua":
        controller = Controller(base, *size[:2], plugin, True)
        controller.measure(20, ["p0"])
        rows = controller.measure(5, ["p0"], pause=1.05)
        print(f"One job a second, {plugin or 'no plugin'}: "
              f"{median(row[1] for row in rows) / 1000:.1f} us of CPU in the hook", flush=True)
        controller.stop(keep_queue=False)


def main():
    sh("tests/bench/submit_tools")
    Path("/etc/slurm/job_submit_backfill.conf").write_text(POLICY)
    sh("scripts/cluster/light", "start", "MaxJobCount=200000", "SchedulerParameters=", "GresTypes=",
       "NodeName=n1 CPUs=1", "SuspendProgram=/bin/true", "ResumeProgram=/bin/true",
       "SuspendTime=600")
    sh("scripts/cluster/light", "stop")
    base = "\n".join(line for line in CONF.read_text().splitlines() if not line.startswith(
        ("NodeName", "PartitionName", "JobSubmitPlugins", "SlurmctldDebug")))
    print(sh("slurmctld", "-V").strip())
    print("| Partitions | Nodes | Queued | No plugin, us | Ours, us | Lua, us | Lua / ours | "
          "Ours logging, us | Controller CPU per job, us | Hook's share |\n" + "|---" * 10 + "|")
    for size in SIZES:
        if size[2]:
            fill_queue(base, size)
        compare(base, size)
    trickle(base, SIZES[-1])


main()
