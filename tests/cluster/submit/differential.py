#!/usr/bin/env python3
"""Sends random requests to a real controller with and without the plugin, and runs the jobs.

The invariant: a job that Slurm alone starts still starts, with the same CPUs, nodes and GPUs, and
its steps run. Only a rule in the policy may refuse it. Run this inside scripts/cluster/sandbox.
"""
import argparse
import random
import sys
from collections import Counter
from dataclasses import replace

import controller
from jobs import hard_cases, random_request
from sites import random_site

RULES = {  # the words of a refusal, and a key that allows it
    "use a GPU": "RequireGPU",
    "CPUs per GPU": "MaxCPUsPerGPU",
    "memory per GPU": "MaxMemPerGPU",
    "an interactive job": "MaxInteractiveTime",
    "unlimited time": "DefaultTime",
}


def refused_by_rule(site, outcome):
    if "a component would get more memory per GPU" in outcome.log:
        return any(site.rule(name, "MaxMemPerGPU") for name in site.partitions)
    return any(words in outcome.log and site.rule(name, key)
               and f"partition {name} " in outcome.log
               for words, key in RULES.items() for name in site.partitions)


def same_size(site, request, ours, alone):
    """Where Slurm's own idea of memory made the job larger, it should get what it asked for."""
    if [part[0] for part in ours.size] != [part[0] for part in alone.size]:
        return "--partition=" in ours.log or "," in (request.value("--partition") or "")
    if ours.size == alone.size:
        return True
    if request.has("--mem") or "--mem" not in ours.log:
        return False
    weightless = replace(request, words=request.words + ["--mem-per-cpu=1"])
    if request.route == "het":
        weightless = replace(weightless, more=request.more + ["--mem-per-cpu=1"])
    return ours.size == controller.submit(site, weightless).size


def breach(site, request, ours, alone):
    if not alone.started or refused_by_rule(site, ours):
        return None
    if request.route == "update" and "update of job" in ours.log and "refused" in ours.log:
        return None  # the job was left as it was, so it is no longer the same job
    if request.route == "update" and "refused" in ours.log:
        # Slurm alone lets a held job be moved out of a partition where it could never run.
        alone = controller.submit(site, replace(request, route="sbatch"))
        return "was refused" if alone.started else None
    if "temporarily unavailable" in alone.output:
        return None  # without accounting, Slurm alone sometimes fails to move a job
    if not ours.started:
        return "did not start"
    if alone.steps_ran and not ours.steps_ran:
        return "its step failed"
    if request.route == "het" and "--time" in ours.log and len(set(ours.limits)) > 1:
        return "its components end at different times"
    return None if same_size(site, request, ours, alone) else "its size changed"


def try_site(seed, index, pairs, accounting, tally, cases, verbose):
    rng = random.Random(f"{seed}/{index}")
    site = random_site(rng, index)
    requests = [random_request(rng, site) for _ in range(pairs)]
    controller.start(site, accounting, plugin=True)
    outcomes = [controller.submit(site, request) for request in requests]
    controller.start(site, accounting, plugin=False)
    for request, ours in zip(requests, outcomes):
        alone = controller.submit(site, request)
        applied = ours.log if "applied" in ours.log else ""
        cases.update({name: int(met) for name, met in hard_cases(site, request, applied).items()})
        tally.update({"pairs": 1, "given a default": "--time" in applied or "--mem" in applied,
                      "started by Slurm alone": alone.started,
                      "started with the plugin": ours.started,
                      "started with a default": ours.started and bool(applied),
                      "refused by the plugin": "refused" in ours.log})
        if verbose:
            print(request, ours, alone, sep="\n    ")
        if problem := breach(site, request, ours, alone):
            tally["breaches"] += 1
            print(f"BREACH in site {index}: {problem}\n{request}", *site.slurm_conf()[5:],
                  site.policy_conf(), f"with: {ours}", f"alone: {alone}\n", sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first-site", type=int, default=0)
    parser.add_argument("--sites", type=int, default=50)
    parser.add_argument("--pairs", type=int, default=40, help="for each site")
    parser.add_argument("--every-case", action="store_true", help="fail if a hard case is not met")
    parser.add_argument("--verbose", action="store_true", help="print every pair")
    args = parser.parse_args()

    tally, cases = Counter(breaches=0), Counter()
    accounting = controller.start_accounting()
    for index in range(args.first_site, args.first_site + args.sites):
        try_site(args.seed, index, args.pairs, accounting, tally, cases, args.verbose)
        print(f"site {index}: {tally['pairs']} pairs, {tally['breaches']} breaches", flush=True)
    for name, count in [*cases.items(), *tally.items()]:
        print(f"{count:6d}  {name}")
    if tally["given a default"] * 2 < tally["pairs"]:
        return "fewer than half of the requests were given a default"
    if args.every_case and not all(cases.values()):
        return "a hard case was not met"
    return "the invariant was breached" if tally["breaches"] else 0


if __name__ == "__main__":
    sys.exit(main())
