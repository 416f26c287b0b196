#!/usr/bin/env bats
# The advice of sq against the real scheduler, on random cluster states.

teardown() {
	/src/scripts/cluster/light stop
	rm /etc/slurm/gres.conf
}

@test "what sq says would start, starts" {
	local size=(--states 16 --shapes 2 --probes 2)
	[[ -z $SLURM_GUARD_FULL ]] || size=(--states 200)
	run "$BATS_TEST_DIRNAME/sq_advice.py" "${size[@]}"
	tail -n 4 <<<"$output" | sed 's/^/# /' >&3
	echo "$output"
	((status == 0))
}
