#!/bin/bash
# check's rules for slurm.conf, cgroup.conf and the plugin: what trips each, and a near miss.
# shellcheck disable=SC2016 # the cases are expanded when they run
# shellcheck source=tests/sguard/rules.bash
. "${top_srcdir:?}/tests/sguard/rules.bash"

trips line-unreadable 'add $slurm "Include nodes.conf"'
shows 'nodes.conf: No such file'
trips line-unreadable 'put etc/slurm/more.conf; add $slurm " Include more.conf"'
trips line-unreadable 'add $slurm "Include /etc/slurm/*.conf"'
trips line-unreadable 'add $slurm "MailProg="'
trips line-unreadable 'add $slurm "NodeName=x[3-1] RealMemory=1"'
trips line-unreadable 'sed -i "1s/^/\xef\xbb\xbf/" $cgroup'
spares line-unreadable 'put etc/x/cluster.conf KillWait=9; add $slurm "include /etc/x/%c.conf"'
spares line-unreadable 'sed -i "s/$/\r/" $slurm $cgroup $gres $policy'
spares line-unreadable 'add $slurm "partitionname = \"empty\" \\" "  nodes=\"\" MaxTime=5 # none yet"'

trips key-unknown 'put etc/slurm/more.conf "" KillWiat=9; add $slurm "Include more.conf"'
shows '/etc/slurm/more.conf:2: error: key-unknown'
shows 'no key KillWiat'
trips key-unknown 'add $cgroup ConstrainCore=yes'
trips key-unknown 'swap $slurm "RealMemory" "Gress=x RealMemory"'
trips key-unknown 'add $slurm "NodeName=a RealMemory=1" "NodeName=b RealMemory=2 Wieght=1"'
trips key-unknown 'add $slurm TaskAffinity=no'
trips key-unknown 'swap $gres Cores=0-1 Core=0-1'
trips 'key-unknown key-unknown' 'add $slurm Foo=1 KillWait=9 Bar=2'
spoil 'add $slurm FrontendName=fatal KillWiat=9'
run "$sguard" check --root .
shows 'no key KillWiat'
spares key-unknown 'add $slurm killwait=9 "#KillWiat=9"'

trips key-removed 'add $cgroup ConstrainKmemSpace=no; release 23.11'
trips key-removed 'add $cgroup CgroupReleaseAgentDir=/etc/slurm/cgroup'
spares key-removed 'add $cgroup ConstrainKmemSpace=no; release 23.02'
trips key-defunct 'add $cgroup CgroupAutomount=yes; release 23.11'
spares key-defunct 'add $cgroup CgroupAutomount=yes; release 23.02'

trips value-rejected 'add $slurm KillWait=soon'
trips value-rejected 'add $slurm "KillWait=9 MinJobAge=9"'
trips value-rejected 'swap $slurm MaxTime=7-00:00:00 MaxTime=7days'
trips value-rejected 'set_key $slurm SelectTypeParameters=CR_Core_Memory,CR_Nonsense'
trips value-rejected 'add $slurm "NodeName=x RealMemory=1 Gres=gpu:a:b:1"'
spares value-rejected 'set_key $slurm SlurmUser=only-on-that-machine'
trips value-ignored 'add $slurm TreeWidth=0'
# shellcheck disable=SC2034 # for the cases
node='RealMemory=9 Sockets=2 CoresPerSocket=2'
trips value-ignored 'add $slurm "NodeName=a $node CPUs=4" "NodeName=b $node CPUs=64"'
shows "slurm.conf:$(wc -l <"$slurm"): warning"
trips value-ignored 'add $slurm "NodeName=a $node MemSpecLimit=8" "NodeName=b $node MemSpecLimit=9"'
trips 'key-unknown value-ignored' 'add $slurm "NodeName=a $node CPUs=64" KillWiat=9'
spares value-ignored 'add $slurm "NodeName=DEFAULT RealMemory=9" NodeName=a "NodeName=DEFAULT RealMemory=99" "NodeName=b MemSpecLimit=50"'
spares value-ignored 'add $slurm TreeWidth=1'

trips line-unreadable 'add $slurm "Include more-nodes.conf"; options+=(--node node3)'
trips node-duplicate 'add $slurm "NodeName=a[1-5] RealMemory=9" "NodeName=a[4-9] RealMemory=9"'
shows "slurm.conf:$(wc -l <"$slurm"): error"
shows "a4 is already defined at /etc/slurm/slurm.conf:$(($(wc -l <"$slurm") - 1))"
trips node-duplicate 'add $slurm "NodeName=a,a RealMemory=9"'
spares node-duplicate 'add $slurm "NodeName=DEFAULT RealMemory=9" NodeName={a1,a01,A1} "NodeName=DEFAULT Weight=2"'
for nodes in 'node[1-4]' NODE1 ALL,node1 'node[2-1]'; do trips node-undefined "swap $slurm Nodes=ALL 'Nodes=$nodes'"; done
trips node-undefined 'add $slurm "NodeSet=set Nodes=node[2-3]" "PartitionName="{a,b}" Nodes=set MaxTime=5"'
shows "set names 'node3'"
trips 'node-undefined node-undefined' 'add $slurm "PartitionName="{a,b}" Nodes=node3 MaxTime=5"'
trips line-unreadable 'add $slurm "Include nodes.conf"; swap $slurm Nodes=ALL Nodes=node1,node3'
spares node-undefined 'add $slurm "NodeSet=unused Nodes=node3" "NodeSet=later Feature=x"; swap $slurm Nodes=ALL Nodes=node1,later'
spares node-undefined 'swap $slurm Nodes=ALL "Nodes=node1,feature{x}"'

for line in TaskPlugin=cgroup,{afinity,tasks/affinity,Affinity} SelectType={select/cons_tress,cons_tres} \
	JobAcctGatherType=jobacct_gather/cgroups JobSubmitPlugins={lau,none},backfill PriorityType=priority/x; do
	trips plugin-absent "set_key $slurm $line"
done
trips plugin-absent 'rm $plugins/job_submit_backfill.so'
shows "JobSubmitPlugins needs the plugin 'backfill', which is not in /usr/lib64/slurm, so slurmctld will not start"
trips plugin-absent 'rm $plugins/task_cgroup.so; put etc/hostname node2'
shows 'so slurmd will not start'
trips plugin-absent 'rm $plugins/cgroup_v2.so; set_key $cgroup CgroupPlugin='
trips plugin-absent 'rm -r sys/fs; set_key $cgroup CgroupPlugin=cgroup/2'
spares plugin-absent 'rm $plugins/{job_submit,sched}_backfill.so; put etc/hostname node2'
spares plugin-absent 'rm $plugins/cgroup_v2.so; put etc/hostname head; set_key $slurm SlurmctldHost=head'
spares plugin-absent 'set_key $slurm JobAcctGatherType=jobacct_gather/none SwitchType=switch/none'
spares plugin-absent 'put opt/task_own.so; set_key $slurm PluginDir=/$plugins:/opt TaskPlugin=cgroup,own'
spares plugin-absent 'rm -r $plugins'
shows 'Not checked (plugins)'
spares plugin-absent 'rm $plugins/sched_backfill.so; release 23.02'

trips task-cgroup-missing 'set_key $slurm TaskPlugin=task/affinity'
shows 'Write: TaskPlugin=task/cgroup,task/affinity'
trips task-cgroup-missing 'set_key $slurm TaskPlugin='
trips 'plugin-absent task-cgroup-missing' 'put $plugins/task_own.so; set_key $slurm TaskPlugin=task/cgroups,own'
shows 'Write: TaskPlugin=task/cgroup,own'
trips task-cgroup-missing 'rm -r $plugins; set_key $slurm TaskPlugin=task/cgroups'
shows 'Write: TaskPlugin=task/cgroup,task/affinity'
spares task-cgroup-missing 'set_key $slurm TaskPlugin=affinity,cgroup'
trips proctrack-not-cgroup 'set_key $slurm ProctrackType=proctrack/linuxproc'
spares proctrack-not-cgroup 'set_key $slurm ProctrackType='
trips select-linear-default 'set_key $slurm SelectType=; release 22.05'
shows 'loses every running and pending job'
spares select-linear-default 'set_key $slurm SelectType=; release 23.11'
spares select-linear-default 'set_key $slurm SelectType=select/linear SelectTypeParameters=; release 22.05'
trips select-cons-res 'set_key $slurm SelectType=select/cons_res; release 23.11'
spares select-cons-res 'set_key $slurm SelectType=select/cons_res; release 23.02'

trips cores-unconstrained 'put $cgroup ConstrainCores=no Constrain{RAMSpace,SwapSpace,Devices}=yes'
shows '/etc/slurm/cgroup.conf:1: error: cores-unconstrained'
shows 'Write: ConstrainCores=yes'
spares cores-unconstrained 'swap $cgroup ConstrainCores=yes "constraincores = True"'
trips 'cores-unconstrained ram-unconstrained devices-unconstrained' 'rm $cgroup'
spares cores-unconstrained 'rm $cgroup; put etc/hostname login1'
shows 'Not checked (constraints)'
trips ram-unconstrained 'set_key $cgroup ConstrainRAMSpace=no ConstrainSwapSpace=no'
shows 'error: ram'
trips ram-unconstrained 'set_key $cgroup ConstrainRAMSpace='
shows 'warning: ram'
spares ram-unconstrained 'set_key $cgroup ConstrainRAMSpace=1'
trips swap-unconstrained 'set_key $cgroup ConstrainSwapSpace='
spares swap-unconstrained 'set_key $cgroup ConstrainSwapSpace=; swap proc/meminfo 1048576 0'
trips ram-share-low 'add $cgroup AllowedRAMSpace=95'
spares ram-share-low 'add $cgroup AllowedRAMSpace=100.0'
trips memory-not-consumable 'set_key $slurm SelectTypeParameters=CR_CPU,CR_LLN'
shows 'Write: SelectTypeParameters=CR_LLN,CR_CPU_Memory'
spares memory-not-consumable 'set_key $slurm SelectTypeParameters='

trips backfill-off 'set_key $slurm SchedulerType=sched/builtin'
trips backfill-off 'swap $slurm bf_continue bf_interval=-1'
spares backfill-off 'set_key $slurm SchedulerType='
untimed() {
	rm "$policy"
	set_key "$slurm" JobSubmitPlugins= DefMemPerCPU=100 "PartitionName=main Nodes=ALL $*"
}
trips time-unlimited 'untimed'
shows 'Write: PartitionName=main Nodes=ALL DefaultTime=1-00:00:00'
trips time-unlimited 'untimed MaxTime=INFINITE DefaultTime=UNLIMITED'
trips time-unlimited 'swap $slurm MaxTime=7-00:00:00 ""; put $policy "PartitionName=main DefMemPerCPU=1G"'
spares time-unlimited 'untimed DefaultTime=0'
spares time-unlimited 'untimed; swap $slurm PartitionName=main $'"'PartitionName=DEFAULT MaxTime=60\\nPartitionName=DEFAULT State=UP\\nPartitionName=main'"
spares time-unlimited 'swap $slurm MaxTime=7-00:00:00 MaxTime=INFINITE'
spares time-unlimited 'untimed; add $slurm JobSubmitPlugins=lua'
shows 'Not checked (defaults): what job_submit/lua sets'
trips default-time-above-max 'swap $slurm State=UP DefaultTime=7-0:0:1'
spares default-time-above-max 'swap $slurm State=UP DefaultTime=168:00:00'
trips memory-default-missing 'untimed MaxTime=60 DefMemPerGPU=100; set_key $slurm DefMemPerCPU='
trips memory-default-missing 'untimed MaxTime=60 MaxMemPerCPU=100; set_key $slurm DefMemPerCPU='
trips memory-default-missing 'put $policy "PartitionName=main DefaultTime=5"'
spares memory-default-missing 'untimed MaxTime=60 DefMemPerNode=100; set_key $slurm DefMemPerCPU='
spares memory-default-missing 'untimed MaxTime=60 OverSubscribe=EXCLUSIVE; set_key $slurm DefMemPerCPU='
trips bf-window-short 'swap $slurm bf_window=10080 bf_window=10079'
shows 'bf_max_job_test=2000,bf_window=10080'
trips bf-window-short 'swap $slurm bf_window=10080 bf_window_linear=10080'
trips bf-window-short 'swap $slurm bf_window=10080 bf_window=43201'
spares bf-window-short 'swap $slurm bf_window=10080 bf_window=43200; swap $slurm =7-00 =90-00'

trips plugin-off 'set_key $slurm JobSubmitPlugins= DefMemPerCPU=100'
spares plugin-off 'set_key $slurm JobSubmitPlugins=job_submit/backfill'
trips plugin-version 'plugin job_submit_backfill "${installed%.*}.99"'
shows "is for Slurm ${installed%.*}.99 and this is $installed"
trips plugin-version 'put $plugins/job_submit_backfill.so junk'
spares plugin-version 'plugin auth_none 23.02.7; plugin job_submit_backfill 23.02.7'
shows 'for Slurm 23.02.7'
shows 'Not checked (keys)'
trips plugin-not-last 'set_key $slurm JobSubmitPlugins=backfill,lua'
shows 'Write: JobSubmitPlugins=lua,backfill'
spares plugin-not-last 'set_key $slurm JobSubmitPlugins=lua,backfill'
trips policy-missing 'rm $policy'
spares policy-missing 'rm $policy; put etc/hostname node2'
trips policy-invalid 'put $policy "" "PartitionName=main DefaultTime=soon"'
shows '/etc/slurm/job_submit_backfill.conf:2: error'
spares policy-invalid 'put etc/p.conf "PartitionName=main DefaultTime=5"; add $policy "Include /etc/p.conf"'
trips policy-partition-unknown 'add $policy "PartitionName=Main DefaultTime=5"'
trips policy-partition-unknown 'add $policy Route=main,gpu'
spares policy-partition-unknown 'add $policy "PartitionName=main DefaultTime=5" Route=main'
trips policy-warn-only 'add $policy Mode=warn'
spares policy-warn-only 'add $policy Mode=enforce'

finish
