#!/bin/bash
# check's rules for the hardware, cgroups and GPUs: what trips each, and a near miss.
# shellcheck disable=SC2016 # the cases are expanded when they run
# shellcheck source=tests/sguard/rules.bash
. "${top_srcdir:?}/tests/sguard/rules.bash"

trips real-memory-unset 'swap $slurm " RealMemory=15000" ""'
shows 'RealMemory=15840'
shows 'error: real-memory-unset'
uncounted() {
	swap "$slurm" ' RealMemory=15000' ''
	set_key "$slurm" SelectType=select/linear SelectTypeParameters=
}
trips real-memory-unset 'uncounted'
shows 'error: real-memory-unset'
trips 'ram-unconstrained real-memory-unset' 'uncounted; set_key $cgroup Constrain{RAM,Swap}Space=no'
shows 'warning: real-memory-unset'
shows 'RealMemory first, then write ConstrainRAMSpace=yes'
spares real-memory-unset 'add $slurm NodeName=login1; swap $slurm Nodes=ALL "Nodes=node[1-2]"'
spares real-memory-unset 'add $slurm "NodeName=DEFAULT RealMemory=9" NodeName=x'
trips real-memory-too-high 'swap $slurm =15000 =16001'
spares real-memory-too-high 'swap $slurm =15000 =16000'
spares real-memory-too-high 'swap $slurm =15000 =17000; add $slurm SlurmctldParameters=node_reg_mem_percent=90'
spares real-memory-too-high 'swap $slurm =15000 =99000; add $slurm SlurmdParameters=config_overrides'
spares real-memory-too-high 'swap $slurm =15000 =99000; put etc/hostname node12'
shows 'Not checked (node)'
trips real-memory-too-high 'swap $slurm =15000 =99000; put etc/hostname other; options=(--node node2)'
trips real-memory-too-high 'swap $slurm =15000 "=99000 NodeHostname=h[8-9]"; put etc/hostname h9'
shows 'node2 has only 16000 MB'
trips cpus-too-many 'swap $slurm ThreadsPerCore=2 ThreadsPerCore=4'
shows 'Sockets=2 CoresPerSocket=2 ThreadsPerCore=2'
spares cpus-too-many 'swap $slurm ThreadsPerCore=2 ThreadsPerCore=1'
trips value-ignored 'swap $slurm Sockets=2 "CPUs=12 Sockets=2"'

v1() {
	rm -r sys/fs/cgroup
	for name in cpuset memory devices; do put sys/fs/cgroup/$name/tasks; done
	cat "$conf/cgroup-v1.conf" >"$cgroup"
}
trips cgroup-hybrid 'v1; put sys/fs/cgroup/unified/cgroup.controllers'
spares cgroup-hybrid 'v1'
trips cgroup-plugin-mismatch 'v1; set_key $cgroup CgroupPlugin=cgroup/v2'
trips cgroup-plugin-mismatch 'set_key $cgroup CgroupPlugin=cgroup/v1'
shows 'Write: CgroupPlugin=autodetect'
trips cgroup-plugin-mismatch 'set_key $cgroup CgroupPlugin=disabled'
spares cgroup-plugin-mismatch 'v1; set_key $cgroup CgroupPlugin=autodetect'
scope=sys/fs/cgroup/system.slice/node1_slurmstepd.scope/cgroup.controllers
trips cgroup-controller-missing 'put sys/fs/cgroup/cgroup.controllers "cpuset cpu"'
trips cgroup-controller-missing 'put $scope "cpu memory"'
shows "/$scope: error"
trips cgroup-controller-missing 'v1; rm -r sys/fs/cgroup/devices'
spares cgroup-controller-missing 'put $scope "cpuset memory"'
trips slurmd-not-delegated 'bus slurmd/LoadState=loaded slurmd/Delegate=no'
spares slurmd-not-delegated 'bus slurmd/LoadState=loaded slurmd/Delegate=yes'
lacks 'Not checked (units)'
spares slurmd-not-delegated 'bus slurmd/LoadState=not-found slurmd/Delegate=no'

step() {
	set_key "$slurm" SlurmdSpoolDir=/spool/%n
	put spool/node1/node1_7.4294967292
	put proc/net/unix "0: 2 0 10000 1 1 99 /spool/node1/$1"
}
trips extern-step-crashed 'step node1_17.4294967292'
spares extern-step-crashed 'step node1_7.4294967292'

trips devices-unconstrained 'set_key $cgroup ConstrainDevices=no'
spares devices-unconstrained 'set_key $cgroup ConstrainDevices=; swap $slurm gpu:a100:2 gpu:0; rm dev/nvidia?'
trips gres-type-undeclared 'set_key $slurm GresTypes='
trips gres-type-undeclared 'swap $slurm gpu:a100:2 gpu:a100:2,shard:8,mps:200'
shows 'Write: GresTypes=gpu,shard,mps'
spares gres-type-undeclared 'set_key $slurm GresTypes=bw,gpu; swap $slurm gpu:a100:2 gpu:a100:2,bw:fs:no_consume:4G'

second() { add "$slurm" "NodeName=g[1-9] CPUs=4 RealMemory=9 Gres=$1"; }
trips gres-count-mismatch 'swap $slurm gpu:a100:2 gpu:a100:3'
trips gres-count-mismatch 'swap $slurm gpu:a100:2 gpu:a100:1'
trips gres-count-mismatch 'swap $slurm gpu:a100:2 gpu:a10:2'
shows '2 GPUs of type a10 and gres.conf lists 0'
trips gres-count-mismatch 'rm $gres'
trips gres-count-mismatch 'swap $gres Cores=0-1 Count=2'
trips gres-count-mismatch 'second gpu:2; put $gres "NodeName=node[1-2],g[1-8] Name=gpu Type=a100 File=/dev/nvidia[0-1]"'
shows 'gives g9 2 GPUs'
spares gres-count-mismatch 'swap $slurm gpu:a100:2 gpu:2'
spares gres-count-mismatch 'swap $slurm gpu:a100:2 "gpu:A100:2(S:0,1)"'
spares gres-count-mismatch 'second gpu:1g.5gb:7'
spares gres-count-mismatch 'second gpu:2; put $gres "NodeName=node1 Name=gpu Type=a100 File=/dev/nvidia[0-1]"'
spares gres-count-mismatch 'put $gres AutoDetect=nvml; put $plugins/gpu_nvml.so'
trips gres-file-missing 'put $gres "Name=gpu Type=a100 Count=2"'
spares gres-file-missing 'add $gres "Name=shard Count=8"'
spares gres-file-missing 'put $gres AutoDetect=nvml "Name=gpu Type=a100 Count=2"; put $plugins/gpu_nvml.so'
spares gres-file-missing 'put $gres "NodeName=node[1-2] AutoDetect=nvml Name=gpu Type=a100 Count=2"; put $plugins/gpu_nvml.so'
trips gres-file-missing 'put $gres AutoDetect=nvml "NodeName=node2 AutoDetect=off Name=gpu Type=a100 Count=2"; put $plugins/gpu_nvml.so'
trips gres-file-missing 'swap $gres " File=/dev/nvidia1 Cores=2-3" ""; add $gres AutoDetect=nvml; put $plugins/gpu_nvml.so'
trips gres-file-duplicate 'swap $gres "nvidia1 Cores=2-3" "nvidia0 Cores=0-1"'
shows 'gres.conf:2: error'
trips gres-file-duplicate 'put $gres "NodeName=node1 Name=gpu Type=a100 File=/dev/nvidia[0-1]" "NodeName=node2 Name=gpu Type=a100 File=/dev/nvidia[0,0]"'
shows 'Two GPUs of node2 have the file /dev/nvidia0'
trips gres-count-mismatch 'add $gres "Name=gpu Type=a100 File=/dev/nvidia1 Cores=2-3"'
spares gres-file-duplicate 'add $gres "Name=shard Count=8 File=/dev/nvidia0"'
spares gres-file-duplicate 'put $gres "NodeName=node"{1,2}" Name=gpu Type=a100 File=/dev/nvidia[0-1]"'
spares gres-file-duplicate 'put $gres "Name=gpu Type=a100 MultipleFiles=/dev/nvidiactl,/dev/nvidia"{0,1}'
trips gres-device-absent 'rm dev/nvidia1'
spares gres-device-absent 'rm -r dev'
trips gpu-unmanaged 'put dev/nvidia2'
spares gpu-unmanaged 'put dev/nvidia-uvm'
trips autodetect-unavailable 'put $gres AutoDetect=nvml'
trips autodetect-unavailable 'put $gres AutoDetect=nvlm; put $plugins/gpu_nvml.so'
spares autodetect-unavailable 'put $gres AutoDetect=full; release 26.05'
trips autodetect-unavailable 'put $gres AutoDetect=nvidia; put $plugins/gpu_nvidia.so; release 24.05'
spares autodetect-unavailable 'put $gres AutoDetect=nvidia; put $plugins/gpu_nvidia.so; release 24.11'
spares autodetect-unavailable 'add $gres AutoDetect=nvidia; release 24.05'
trips autodetect-unavailable 'put $gres AutoDetect=nvidia "Name=gpu Type=a100 File=/dev/nvidia0"; release 24.05'
spares autodetect-unavailable 'add $gres AutoDetect=nvml "NodeName=node1 AutoDetect=off"'
spares autodetect-unavailable 'put $gres AutoDetect=nvml; swap $slurm " Gres=gpu:a100:2" ""; rm dev/nvidia?'
trips gres-cores-range 'swap $gres Cores=2-3 Cores=2-3,6-7'
trips gres-cores-range 'swap $gres Cores=2-3 Cores=3-2'
spares gres-cores-range 'swap $gres Cores=2-3 Cores=2,3'
trips gres-cores-socket 'swap $gres Cores=2-3 Cores=3; release 24.11'
shows 'error: gres-cores-socket'
shows 'Write: Name=gpu Type=a100 File=/dev/nvidia1 Cores=2-3'
spares gres-cores-socket 'swap $gres Cores=2-3 Cores=0-3; rm -r proc/driver'
trips gres-cores-far 'swap $gres Cores=2-3 Cores=0-1'
shows 'File=/dev/nvidia1 Cores=2-3'
trips gres-cores-far 'put $gres "Name=gpu Type=a100 File=/dev/nvidia[0-1] Cores=0-1"'
shows '/dev/nvidia1 is attached to cores 2-3'
trips gres-cores-far 'put $gres "Name=gpu Type=a100 File=/dev/nvidia[0-1] Cores=0-3"'
lacks Write:
spares gres-cores-far 'swap $gres Cores=2-3 Cores=0-1; put sys/bus/pci/devices/0000:20:00.0/local_cpulist 0-7'
dbd=AccountingStorageType=accounting_storage/slurmdbd
trips gpu-not-accounted "add \$slurm $dbd AccountingStorageTRES=gres/gpu:a100"
shows 'Write: AccountingStorageTRES=gres/gpu:a100,gres/gpu'
spares gpu-not-accounted "add \$slurm $dbd AccountingStorageTRES=license/x,gres/gpu"

# The examples of docs/gpu.md, on a cluster with slurmdbd.
example() { sed -n "/^# $1\$/,/^\`/ { /^\`/!p }" "$top_srcdir/docs/gpu.md"; }
documented() {
	set_key "$slurm" NodeName= GresTypes= "$dbd"
	example slurm.conf >>"$slurm"
	example gres.conf >"$gres"
	rm -r proc/meminfo sys/devices proc/driver
	put dev/nvidia2
	put dev/nvidia3
	options=(--node gpu01)
}
spares nothing 'documented'
lacks 'Not checked (node)'
trips gres-count-mismatch 'documented; sed -i \$d $gres'
for method in nvml nvidia; do
	line=$(grep -o "^| .AutoDetect=${method}. " "$top_srcdir/docs/gpu.md" | tr -d '|` ')
	spares nothing "documented; put \$gres $line; put \$plugins/gpu_$method.so; release 24.11"
done

finish
