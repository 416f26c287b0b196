#!/usr/bin/env bats
# sguard check and init beside a real Slurm: does each say what Slurm then does?

bats_require_minimum_version 1.5.0
# shellcheck source=scripts/lib.sh
. /src/scripts/lib.sh
light=/src/scripts/cluster/light

setup_file() { cp -a /etc/pam.d /etc/security /etc/ssh "$BATS_FILE_TMPDIR"; }

teardown() {
	"$light" stop
	[[ ! -L /etc/slurm ]] || { rm /etc/slurm && mv /etc/site /etc/slurm; }
	rm -rf /etc/slurm/{slurm,cgroup,gres,job_submit_backfill}.conf /root/{new,before.tar,real} /dev/nvidia* \
		/etc/{cron,at}.allow /etc/{pam.d,security,ssh}
	cp -a "$BATS_FILE_TMPDIR"/{pam.d,security,ssh} /etc
}

as() { setpriv --reuid "$1" --regid "$1" --init-groups "${@:2}"; }

# The names of the findings, once each.
findings() {
	sguard check --json "$@" | jq -r '[.findings[] | select(.severity != "skipped").name] | unique | join(" ")'
}
finds() { [[ " $(findings "${@:2}") " == *" $1 "* ]]; }

old_site() {
	printf '%s\n' ClusterName=old SlurmctldHost=head SelectType=select/cons_tres NodeName=head \
		'PartitionName=all Nodes=ALL'
}
install_example() { sed -n '/^sguard init \/root\/new/,/^sguard check/p'; }

templates() { cp /src/conf/{slurm,cgroup,gres,job_submit_backfill}.conf /etc/slurm; }

@test "the templates give no finding, with the controller down" {
	templates
	run -0 sguard check
	[[ $output == *"Not checked (queue): the controller did not answer"* ]]
	[[ $output == *"for Slurm $(sinfo -V | cut -d ' ' -f 2)" && $output != *'(keys)'* ]]
	cp /src/conf/cgroup-v1.conf /etc/slurm/cgroup.conf
	sguard check
	cp /src/conf/cluster/{slurm,gres,job_submit_backfill}.conf /etc/slurm
	sguard check
	cp /src/conf/cluster/gres-autodetect.conf /etc/slurm/gres.conf
	sguard check
}

@test "a line is an error exactly if this release will not read it" {
	local entry accepted
	for entry in slurm:{KillWait=9,KillWiat=9,KillWait=x,'KillWait=9 MinJobAge=9',CacheGroups=0} \
		slurm:{TreeWidth=0,AccountingStoreJobComment=yes,PrologFlags=Contain\,Nope,' Include x'} \
		slurm:{MaxBatchRequeue=3,CertmgrType=certmgr/script,ExtSensorsFreq=0,MetricsType=x,MailProg=} \
		cgroup:{ConstrainKmemSpace=no,CgroupAutomount=yes,EnableControllers=no,TaskAffinity=no}; do
		templates
		rm /etc/slurm/gres.conf
		echo "${entry#*:}" >>"/etc/slurm/${entry%%:*}.conf"
		accepted=yes
		scontrol show hostnames x || accepted=no
		[[ $entry == slurm:* ]] || ! slurmd -G -N node1 2>&1 | grep 'parse cgroup.conf' || accepted=no
		cp --parents /etc/slurm/*.conf "$BATS_TEST_TMPDIR"
		run sguard check --errors-only --root "$BATS_TEST_TMPDIR"
		echo "$entry: $accepted: $output"
		[[ $accepted$status == yes0 || $accepted$status == no1 ]]
	done
}

# Whether both daemons are still there after two seconds.
daemons_start() {
	local controller node=0 status=0
	timeout -s KILL 2 slurmctld -D -c -i &>/dev/null 3>&- &
	controller=$!
	timeout -s KILL 2 slurmd -D -N node1 &>/dev/null 3>&- || node=$?
	wait "$controller" || status=$?
	((status == 137 && node == 137))
}

@test "plugins, nodes and device files are faulted exactly if a daemon will not start" {
	local line started names none
	none=$(printf '%s\n' SwitchType=switch PreemptType=preempt MCSPlugin=mcs TopologyPlugin=topology | sed 's|$|/none|')
	"$light" start JobSubmitPlugins= SlurmctldHost=localhost
	"$light" stop
	cp /etc/slurm/{slurm,gres}.conf "$BATS_TEST_TMPDIR"
	for line in "$none" TaskPlugin={task/cgroups,affinity} ProctrackType=pgid SelectType=select/x \
		SchedulerType=backfill JobSubmitPlugins={none,job_submit/logging} BurstBufferType=burst_buffer/none \
		AcctGather{Profile,Filesystem,Interconnect}Type=x/y {HashPlugin,NamespaceType}=x \
		'PartitionName=b Nodes=node[1-3]' $'NodeSet=s Nodes=node3\nPartitionName=b Nodes='{s,node1} \
		'NodeName=node2 Port=7009' 'Name=gpu File=/dev/nvidia[0,0]'; do
		cp "$BATS_TEST_TMPDIR"/*.conf /etc/slurm
		case $line in
		Name=*) echo "$line" >/etc/slurm/gres.conf ;;
		*) echo "$line" >>/etc/slurm/slurm.conf ;;
		esac
		started=yes
		daemons_start || started=no
		names=$(findings --node node1)
		echo "$line: $started: $names"
		if [[ $names =~ plugin-absent|node-(duplicate|undefined)|gres-file-duplicate ]]; then
			[[ $started == no ]]
		else
			[[ $started == yes ]]
		fi
	done
}

@test "what slurmctld corrects with an error is reported" {
	local line
	for line in 'NodeName=x CPUs=64 Sockets=2 RealMemory=9' 'NodeName=x RealMemory=9 MemSpecLimit=9' \
		MinJobAge=1 CacheGroups=0; do
		templates
		echo "$line" >>/etc/slurm/slurm.conf
		# Some releases no longer know this defunct key at all.
		[[ $line != CacheGroups=0 ]] || scontrol show hostnames x || continue
		cp --parents /etc/slurm/*.conf "$BATS_TEST_TMPDIR"
		[[ $(findings --root "$BATS_TEST_TMPDIR") == value-ignored ]]
	done
}

@test "the manual's copy keeps links, owners and modes, and saves the old files" {
	local commands
	commands=$(install_example </src/docs/templates.md)
	[[ $commands == "$(sed 's/\\-/-/g' /src/man/sguard-init.8 | install_example)" ]]
	mv /etc/slurm /etc/site
	ln -s site /etc/slurm
	mkdir /root/real
	old_site | install -o slurm -m 640 /dev/stdin /root/real/slurm.conf
	ln -s /root/real/slurm.conf /etc/slurm
	(umask 077 && bash -ec "$commands")
	[[ -L /etc/slurm && -L /etc/slurm/slurm.conf ]]
	[[ $(stat -c '%U %a' /root/real/slurm.conf /etc/site/cgroup.conf | xargs) == 'slurm 640 root 644' ]]
	grep -x PrologFlags=Contain /root/real/slurm.conf
	[[ $(tar -xOf /root/before.tar ./etc/slurm/slurm.conf) == "$(old_site)" ]]
}

@test "the queue's length comes from the controller" {
	local parameters=SchedulerParameters=bf_interval=1,bf_window=10080,bf_max_job_test
	"$light" start "$parameters=3" JobSubmitPlugins=
	as alice sbatch -D /tmp -o /dev/null -t 9 --exclusive -N 2 --wrap 'sleep 600'
	as alice sbatch -D /tmp -o /dev/null -t 9 --array 1-3 --wrap true
	run sguard check
	[[ $output != *'(queue)'* && $output != *bf-queue-too-long* ]]
	for _ in 1 2 3 4; do as alice sbatch -D /tmp -o /dev/null -t 9 --wrap true; done
	wait_for 60 finds bf-queue-too-long
}

@test "a memory default is missed exactly if a job of one CPU takes the node's" {
	local line job
	for line in DefMemPerCPU=500 MaxMemPerCPU=4000 DefMemPerGPU=500; do
		"$light" start JobSubmitPlugins= "$line"
		job=$(as alice sbatch --parsable -D /tmp -o /dev/null --wrap 'sleep 600')
		wait_for 60 bash -c "squeue -hj $job -t R | grep -q ."
		run squeue -hj "$job" -O tres-alloc:80
		echo "$line: $output"
		if finds memory-default-missing; then [[ $output == *mem=16000M* ]]; else [[ $output == *mem=500M* ]]; fi
	done
}

@test "a misspelt type drains the node as check and the manual say" {
	echo 'Name=gpu Type=a10 File=/dev/nvidia[0-1]' >/etc/slurm/gres.conf
	"$light" start 'NodeName=node1 Port=7001 CPUs=8 RealMemory=16000 Gres=gpu:a100:2'
	finds gres-count-mismatch
	run sinfo -h -o %E
	grep -F "\`${output% (*}\`" /src/docs/gpu.md

	# The manual's way back.
	local look resume
	look=$(grep -o -m 1 'slurmd -G' /src/docs/gpu.md)
	resume=$(grep -o 'scontrol update [^`]*' /src/docs/gpu.md)
	sed -i s/a10/a100/ /etc/slurm/gres.conf
	$look -N node1 2>&1 | grep 'Type=a100 Count=2'
	local old
	old=$(tail -n 1 /run/light.pids)
	kill "$old"
	wait_for 60 bash -c "! kill -0 $old"
	sed -i '$d' /run/light.pids
	slurmd -D -N node1 </dev/null &>/dev/null 3>&- &
	echo $! >>/run/light.pids
	wait_for 60 bash -c "${resume/NODE/node1}"
	wait_for 60 bash -c 'sinfo -h -o %T | grep -x idle'
}

@test "a stock stack with pam_slurm_adopt leaks, and the manual's commands mend it" {
	mknod /dev/nvidia0 c 1 5
	old_site >/etc/slurm/slurm.conf
	echo 'account required pam_slurm_adopt.so' >>/etc/pam.d/sshd
	finds pam-adopt-leaks
	bash -ec "$(install_example </src/docs/templates.md)"
	grep -x 'Name=gpu File=/dev/nvidia0' /etc/slurm/gres.conf

	# The hardware is as slurmd sees it.
	local key
	for key in CoresPerSocket ThreadsPerCore; do
		grep "$(slurmd -C | grep -o "$key=[0-9]*")" /etc/slurm/slurm.conf
	done

	echo 'PermitRootLogin no' >/etc/ssh/sshd_config.d/root.conf
	[[ $(findings) == admin-locked-out ]]
	gpasswd -a alice sudo
	run findings
	echo 'DenyGroups sudo' >/etc/ssh/sshd_config.d/sudo.conf
	[[ -z $output && $(findings) == admin-locked-out ]]
	gpasswd -d alice sudo
	rm /etc/ssh/sshd_config.d/sudo.conf
	echo ExemptGroups=no-such-group >/etc/security/slurm_cgroup.conf
	[[ $(findings) == admin-locked-out ]]
	chmod 666 /etc/security/slurm_cgroup.conf
	[[ $(findings) == login-settings-invalid ]]
}
