# shellcheck shell=bash disable=SC2154 # dir, nodes and cgroup belong to scripts/cluster/guest
# The seed: a tar file with all that turns the generic disk into one node of this run.

make_keys() {
	local name
	for name in host root alice bob carol; do
		ssh-keygen -q -t ed25519 -N '' -C "$name" -f "$dir/$name.key"
	done
	echo "guest $(<"$dir/host.key.pub")" >"$dir/known_hosts"
	head -c 18 /dev/urandom | base64 >"$dir/password"
	printf '#!/bin/sh\nexec cat "%s"\n' "$dir/password" >"$dir/askpass"
	chmod +x "$dir/askpass"
}

# configure_slurm DIR: the templates of conf/, with this cluster's site lines.
configure_slurm() {
	local hardware='Sockets=1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=3800 MemSpecLimit=600'
	local conf=$top/conf
	override <"$conf/slurm.conf" >"$1/slurm.conf" ClusterName=guest SlurmctldHost=node1 \
		"NodeName=node[1-$nodes] $hardware Gres=gpu:2" \
		'PartitionName=main Nodes=ALL Default=YES MaxTime=7-00:00:00 State=UP'
	override <"$conf/gres.conf" >"$1/gres.conf" NodeName= AutoDetect= \
		'Name=gpu File=/dev/nvidia[0-1]'
	case $cgroup in
	v1) cp "$conf/cgroup-v1.conf" "$1/cgroup.conf" ;;
	v2) cp "$conf/cgroup.conf" "$1" ;;
	esac
	# The policy's other lines name partitions that this cluster lacks.
	sed '/^PartitionName=/{/^PartitionName=DEFAULT/!d}' "$conf/job_submit_backfill.conf" \
		>"$1/job_submit_backfill.conf"
}

# make_seed N
make_seed() {
	local seed=$dir/seed$1
	mkdir -p "$seed"/{etc/slurm,usr/local/sbin,guest-keys}
	cp "$top/scripts/cluster/guest-setup" "$seed"
	cp "$top/scripts/cluster/guest-restart-slurm" "$seed/usr/local/sbin"
	cp "$dir"/*.key "$dir"/*.key.pub "$seed/guest-keys"
	# A cheap hash keeps password logins quick under emulation.
	perl -nle 'print crypt($_, q{$5$rounds=1000$guest})' "$dir/password" >"$seed/guest-keys/hash"
	echo "node$1" >"$seed/etc/hostname"
	configure_slurm "$seed/etc/slurm"
	tar -cf "$seed.tar" -C "$seed" --owner=0 --group=0 --mode=go=u-w .
}
