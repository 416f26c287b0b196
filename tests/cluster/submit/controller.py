"""Runs one request at a time on an idle light cluster, and says what came of it."""
import pwd
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from sites import GRES_CONF, QOS, USERS

SCRIPTS = Path(__file__).resolve().parents[3] / "scripts/cluster"
LOG = Path("/var/log/slurm/slurmctld.log")
OUTPUT = Path("/tmp/differential.out")
SHOW = "scontrol -o show job $SLURM_JOB_ID"
STEP = "srun -Q -n1 -N1 true"
# Reasons for which a job on an idle cluster may yet start.
TRANSIENT = ("None", "JobHeldUser", "Resources", "Priority", "WaitingForScheduling", "Prolog")


@dataclass
class Outcome:
    started: bool
    steps_ran: bool
    size: list  # partition, nodes, CPUs and GPUs of each component
    limits: list
    output: str
    log: str  # the plugin's lines


def run(*command, user=None, env=None):
    account = pwd.getpwnam(user or "root")
    return subprocess.run(command, user=account.pw_uid, group=account.pw_gid, cwd="/tmp", text=True,
                          env={"PATH": "/usr/bin", **(env or {})}, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120).stdout


def wait_until(condition, seconds=60):
    deadline, pause = time.monotonic() + seconds, .01
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
        pause = min(pause * 1.5, .2)
    return True


def start_accounting():
    lines = subprocess.check_output([SCRIPTS / "accounting", "start"], text=True).split()
    subprocess.check_call([SCRIPTS / "light", "start", *lines])
    commands = [f"add qos {name} {limits}" for name, limits in QOS.items()]
    commands.append("add account lab")
    commands += [f"add user {name} account=lab qos=normal,{','.join(QOS)} defaultqos=normal {caps}"
                 for name, caps in USERS.items()]
    for command in commands:
        subprocess.check_output(["sacctmgr", "-i", *command.split()])
    return lines


def start(site, accounting, plugin):
    Path("/etc/slurm/gres.conf").write_text(GRES_CONF)
    Path("/etc/slurm/job_submit_backfill.conf").write_text(site.policy_conf())
    subprocess.check_call([SCRIPTS / "light", "start", *site.slurm_conf(), *accounting,
                           "JobSubmitPlugins=" + "backfill" * plugin])


def is_settled(job, several_partitions):
    """With several partitions, the reason is that of whichever was tried last."""
    state, reason = (run("squeue", "-hj", job, "-o", "%T %r").split() + ["", ""])[:2]
    return state not in ("PENDING", "RUNNING", "CONFIGURING") or (
        state == "PENDING" and reason not in TRANSIENT and not several_partitions)


def batch(request):
    OUTPUT.unlink(missing_ok=True)
    env = {"SLURM_MEM_PER_NODE": "100"} if request.route == "nested" else {}
    held = ["--hold"] * (request.route == "update")
    output = run("sbatch", "--parsable", "-o", OUTPUT, *held, *request.words, "--wrap",
                 f"{SHOW}; {STEP} && echo STEPS_RAN", user=request.user, env=env)
    job = re.search(r"^\d+$", output, re.M)
    if not job:
        return output
    assert "applied" not in output, f"a notice in spite of --parsable: {output}"
    if held:
        output += run("scontrol", "update", f"JobId={job[0]}", *request.more, user=request.user)
        output += run("scontrol", "release", job[0], user=request.user)
    wait_until(lambda: is_settled(job[0], "," in (request.value("--partition") or "")), 8)
    wait_until(lambda: not run("squeue", "-hj", job[0], "-t", "RUNNING"))
    output += run("squeue", "-hj", job[0], "-t", "PENDING", "-o", "pending: %r")
    run("scancel", job[0])
    return output + (OUTPUT.read_text() if OUTPUT.exists() else "")


def heterogeneous(request):
    output = run("timeout", "6", "salloc", *request.words, ":", *request.more, "sh", "-c",
                 f"{SHOW}; srun -Q true : true && echo STEPS_RAN", user=request.user)
    run("scancel", "-u", request.user)
    return output


def submit(site, request):
    if request.has("--reservation"):
        run("scontrol", "create", "reservation=r", "start=now", "duration=infinite",
            "users=alice,bob,carol", "nodes=ALL", "flags=PART_NODES", f"partition={site.reserved}")
    seen = LOG.stat().st_size
    if request.route == "salloc":
        output = run("salloc", "--immediate", *request.words, "sh", "-c",
                     f"{SHOW}; {STEP} && echo STEPS_RAN", user=request.user)
    else:
        output = (heterogeneous if request.route == "het" else batch)(request)
    assert wait_until(lambda: not run("squeue", "-ha")), run("squeue", "-a")
    if request.has("--reservation"):
        run("scontrol", "delete", "reservation=r")

    with LOG.open(errors="replace") as log:
        log.seek(seen)
        told = "".join(re.findall(r"job_submit/backfill: (uid.*\n)", log.read()))
    records = [dict(re.findall(r"(\S+?)=(\S*)", line))
               for line in output.splitlines() if line.startswith("JobId=")]
    size = [(job["Partition"], job["NumNodes"], job["NumCPUs"],
             re.findall(r"gres/gpu=(\d+)", job.get("AllocTRES") or job["TRES"])) for job in records]
    return Outcome(bool(records), "STEPS_RAN" in output, size,
                   [job["TimeLimit"] for job in records],
                   re.sub(r"^JobId=.*\n", "", output, flags=re.M), told)
