#!/bin/bash
# sguard init, on copied trees.
# shellcheck source=tests/sguard/fixture.bash
. "${top_srcdir:?}/tests/sguard/fixture.bash"

checksum() { find . -type f -exec cksum {} + | sort; }

# Renders into ../out, and sees that the tree is as it was.
init() {
	local before
	before=$(checksum)
	rm -rf ../out
	run "$sguard" init --root . "$@" ../out
	exits 0
	[[ $(checksum) == "$before" ]] || flunk 'init changed a live file'
}

# writes FILE LINE...: the rendered file has these lines, one after the other.
writes() {
	output=$(cat "../out/$1" 2>&1) || true
	output=$'\n'$output$'\n'
	shows "$(printf '\n%s' "${@:2}")"$'\n'
}

# With the files in place check finds nothing, and another init changes nothing.
settles() {
	cp -r ../out/. .
	finds '' "$@"
	init "$@"
	lacks $'\nchanged '
	lacks $'\nnew '
	lacks 'errors remain'
}

stock_pam() { sed -i '/slurm.guard\|slurm_cgroup/d' "$pam"; }
bare() {
	fresh
	rm -r etc/slurm
	stock_pam
}

# A machine with nothing yet.
bare
put usr/sbin/cron
init
shows 'new     /etc/slurm/slurm.conf'
shows '+session required pam_slurm_cgroup.so'
writes "$slurm" SlurmctldHost=node1
writes "$slurm" GresTypes=gpu \
	'NodeName=node1 Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=15840 MemSpecLimit=1024 Gres=gpu:a100:2'
writes "$gres" 'Name=gpu Type=a100 File=/dev/nvidia0 Cores=0-1' 'Name=gpu Type=a100 File=/dev/nvidia1 Cores=2-3'
writes "$cgroup" CgroupPlugin=cgroup/v2
writes "$policy" 'PartitionName=main DefaultTime=1-00:00:00'
writes "$pam" 'session required pam_limits.so # limits' 'account required pam_slurm_cgroup.so' \
	'session required pam_slurm_cgroup.so'
writes "$settings" ExemptGroups=sudo
writes etc/cron.allow root
settles

# cgroup v1, no GPUs, much memory.
bare
rm -r dev/nvidia? sys/fs/cgroup
for name in cpuset memory devices; do put sys/fs/cgroup/$name/tasks; done
put proc/meminfo 'MemTotal: 1024000000 kB'
init --node n7
writes "$cgroup" CgroupPlugin=cgroup/v1
writes "$slurm" 'NodeName=n7 Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=990000 MemSpecLimit=16384'
lacks GresTypes
[[ ! -e ../out/$gres ]] || flunk 'a gres.conf for no GPUs'
settles --node n7

# Two models, and AMD's render nodes beside a display chip.
bare
swap proc/driver/nvidia/gpus/0000:20:00.0/information 'NVIDIA A100-SXM4-80GB' 'Tesla T4'
init
writes "$gres" 'Name=gpu Type=t4 File=/dev/nvidia1 Cores=2-3'
settles
grep -q 'Gres=gpu:a100:1,gpu:t4:1$' "$slurm" || flunk 'both types are not offered'
bare
rm dev/nvidia?
for file in dev/kfd dev/dri/renderD12{8,9}; do put "$file"; done
put sys/class/drm/renderD128/device/vendor 0x1a03
put sys/class/drm/renderD129/device/vendor 0x1002
put sys/class/drm/renderD129/device/local_cpulist 3,7
init
writes "$gres" 'Name=gpu File=/dev/dri/renderD129 Cores=2-3'
settles

# An old site keeps its comments, includes, types and defaults.
bare
put "$slurm" '# our cluster' ClusterName=old SlurmctldHost=node1 'TaskPlugin=task/affinity  # since 2015' \
	"SelectType=\\" '  select/cons_res' SelectTypeParameters=CR_Core JobSubmitPlugins=lua \
	'Include nodes.conf' 'PartitionName=quick Nodes=ALL MaxTime=30' \
	'PartitionName=week Nodes=ALL MaxTime=7-0 DefaultTime=3-0'
put etc/slurm/nodes.conf 'NodeName=node[1-2] CPUs=8 RealMemory=16384 Gres=gpu:big:2 Feature="a b\#c"'
put "$cgroup" CgroupAutomount=yes ConstrainKmemSpace=no TaskAffinity=no 'ConstrainCores = yes'
put "$gres" '# GPUs' 'NodeName=node[1-2] Name=gpu Type=big File=/dev/nvidia[0-1]' '# end'
add "$pam" '-account sufficient pam_slurm_adopt.so action_no_jobs=deny' 'account required pam_access.so'
chmod 600 "$slurm"
init --slurm-version 24.11
shows "out/$slurm"$'\n@@'
writes "$slurm" '# our cluster' ClusterName=old SlurmctldHost=node1 \
	'TaskPlugin=task/cgroup,task/affinity  # since 2015' SelectType=select/cons_tres \
	SelectTypeParameters=CR_Core_Memory JobSubmitPlugins=lua,backfill 'Include nodes.conf'
writes "$slurm" GresTypes=gpu PrologFlags=Contain SchedulerParameters=bf_window=10080
writes etc/slurm/nodes.conf 'NodeName=node[1-2] CPUs=8 RealMemory=15840 Gres=gpu:big:2 Feature="a b\#c" Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 MemSpecLimit=1024'
writes "$cgroup" 'ConstrainCores = yes' ConstrainRAMSpace=yes ConstrainSwapSpace=yes ConstrainDevices=yes
lacks Kmem
lacks TaskAffinity
lacks Automount
writes "$gres" '# GPUs' 'NodeName=node[1-2] Name=gpu Type=big File=/dev/nvidia0 Cores=0-1' \
	'NodeName=node[1-2] Name=gpu Type=big File=/dev/nvidia1 Cores=2-3' '# end'
writes "$policy" 'PartitionName=quick DefaultTime=00:30:00' PartitionName=week
writes "$pam" 'account sufficient pam_slurm_cgroup.so' 'account required pam_access.so' \
	'session required pam_slurm_cgroup.so'
[[ $(stat -c %a "../out/$slurm") == 600 ]] || flunk 'a private file became readable'
cp -r ../out/. .
finds pam-control-weak --slurm-version 24.11

# The account line goes above a "sufficient" one, and the session line below pam_systemd.
fresh
put "$pam" '#%PAM-1.0' 'session required pam_slurm_cgroup.so' 'account sufficient pam_localuser.so' \
	'@include common-session'
init
writes "$pam" '#session required pam_slurm_cgroup.so' 'account required pam_slurm_cgroup.so' \
	'account sufficient pam_localuser.so' '@include common-session' 'session required pam_slurm_cgroup.so'
settles

# AutoDetect stays. A login node gets no node line and no PAM file, and a new node is added.
fresh
put "$gres" AutoDetect=nvml
init
shows 'same    /etc/slurm/gres.conf'
put etc/hostname login1
init --json
shows '"status": "same"'
lacks pam.d
rm "$gres"
init --node node3
writes "$gres" 'NodeName=node3 Name=gpu Type=a100 File=/dev/nvidia0 Cores=0-1'
writes "$slurm" 'NodeName=node3 Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=15840 MemSpecLimit=1024 Gres=gpu:a100:2'

omits() { [[ ! -e ../out/$1 ]] || flunk "$1 was drafted"; }
unwritten() { ! grep -q "^$2" "../out/$1" || flunk "$1 has $2"; }

# A login node that slurm.conf lists keeps its logins and its cron.
fresh
stock_pam
put usr/sbin/cron
put etc/hostname login1
add "$slurm" NodeName=login1
swap "$slurm" Nodes=ALL 'Nodes=node[1-2]'
rm "$cgroup"
for option in --json --node=login1; do
	init "$option"
	for file in "$pam" "$cgroup" etc/cron.allow; do omits "$file"; done
done

# No job is held to the 1 MB of a node without RealMemory.
fresh
add "$slurm" NodeName=other
set_key "$slurm" SelectTypeParameters=CR_Core TaskPlugin=
init
unwritten "$slurm" 'SelectTypeParameters=.*Memory\|TaskPlugin'
put "$cgroup" ConstrainCores=yes
init
shows 'error: ram-unconstrained'
unwritten "$cgroup" 'Constrain.*Space=yes'
rm "$cgroup"
init
unwritten "$cgroup" 'Constrain.*Space=yes'
writes "$cgroup" CgroupPlugin=autodetect

# A change of SelectType would lose the queue.
fresh
set_key "$slurm" SelectType= SelectTypeParameters=CR_Memory
init --slurm-version 22.05
unwritten "$slurm" SelectType=

# The reserve takes nothing that the defaults need.
for default in DefMemPerCPU=1875 DefMemPerNode=15000 DefMemPerGPU=7500; do
	fresh
	init
	grep -q MemSpecLimit=1024 "../out/$slurm" || flunk 'no reserve'
	add "$slurm" "$default"
	init
	unwritten "$slurm" 'NodeName.*MemSpecLimit'
done
fresh
add "$slurm" 'NodeName=big RealMemory=99000' 'PartitionName=big Nodes=big DefMemPerNode=99000'
init
grep -q MemSpecLimit=1024 "../out/$slurm" || flunk "another node's partition kept the reserve out"
add "$policy" 'PartitionName=main DefMemPerCPU=1875'
init
unwritten "$slurm" 'NodeName.*MemSpecLimit'

# Nothing that would stop slurmctld or shut sshd is drafted, and what remains is told.
bare
put usr/sbin/cron
rm "$plugins/job_submit_backfill.so" usr/lib64/security/pam_slurm_cgroup.so
init
shows 'Left out: JobSubmitPlugins=backfill'
shows 'pam_slurm_cgroup.so is not installed'
shows 'error: login-unguarded'
unwritten "$slurm" JobSubmitPlugins
omits "$pam"
omits etc/cron.allow
fresh
set_key "$slurm" JobSubmitPlugins= KillWiat=9
plugin job_submit_backfill 1.02.3
init
shows 'error: key-unknown'
unwritten "$slurm" JobSubmitPlugins
bare
add "$sshd" 'PermitRootLogin no'
put etc/group sudo:x:27:
init
shows 'no admin is exempt'
omits "$pam"

# slurmd's cache is not ours to write.
fresh
stock_pam
mkdir -p run/slurm
mv etc/slurm run/slurm/conf
init
shows "run 'sguard init' on the controller"
omits run
writes "$pam" 'session required pam_slurm_cgroup.so'
set_key run/slurm/conf/slurm.conf PrologFlags=
init
shows 'lacks PrologFlags=Contain'
omits "$pam"

# Everyone can read a new file, whatever the umask.
bare
mask=$(umask)
umask 077
init
umask "$mask"
[[ $(stat -c %a ../out/{etc/slurm,"$slurm"} | xargs) == '755 644' ]] || flunk 'the umask got through'

# An Include cannot lead the output out of its folder.
fresh
put ./up.conf KillWait=9
cp up.conf ..
add "$slurm" 'Include ../../../up.conf'
rm -rf ../out
run "$sguard" init --root . ../out/deep
[[ ! -e ../out/up.conf ]] || flunk 'a file was written outside the folder'

refuses() {
	run "$sguard" init --root . "${@:2}"
	exits 2
	shows "$1"
}
fresh
refuses '. is not empty' .
refuses 'is not empty' ../new/../tree
refuses 'one folder' ''
refuses 'one folder'
refuses 'not the name of one node' --node 'x[1-2]' ../out
add "$slurm" 'oops'
refuses "/etc/slurm/slurm.conf:$(wc -l <"$slurm"): expected Key=Value" ../out
[[ ! -e ../out ]] || flunk 'a refusal left files'

finish
