#!/usr/bin/env bats
# shellcheck disable=SC2016 # the node expands these
# Sites that differ from the templates.

# shellcheck source=tests/cluster/guest/login.bash
. "$BATS_TEST_DIRNAME/login.bash"

setup_file() { logins_begin; }

teardown_file() { logins_end; }

teardown() {
	clear_queue
	restore_conf
}

# reconfigure LINE...
reconfigure() {
	as_root cat /stock/slurm/slurm.conf | override "$@" >"$BATS_TEST_TMPDIR/slurm.conf"
	on_every_node put_slurm_conf
	restart_slurm
}

put_slurm_conf() { put /etc/slurm/slurm.conf <"$BATS_TEST_TMPDIR/slurm.conf"; }

put_container_conf() { printf '%s\n' AutoBasePath=true BasePath=/var/tmp/jobs | put /etc/slurm/job_container.conf; }

put_namespace_conf() {
	put /etc/slurm/namespace.yaml <<-EOF
		defaults:
		  auto_base_path: true
		  base_path: /var/tmp/jobs
		  clone_ns_flags: [CLONE_NEWPID, CLONE_NEWUSER]
	EOF
}

shares_private_tmp() {
	as_user alice "sbatch -o /dev/null -t 5 --mem 200M -w node1" \
		"--wrap 'echo private >/tmp/note; touch written; sleep 300'"
	await 90 rm /home/alice/written 2>/dev/null
	as_root 'test ! -e /tmp/note && loginctl enable-linger alice'
	local file=$BATS_TEST_NUMBER
	run login alice "cat /tmp/note; nproc; cd \${XDG_RUNTIME_DIR:-/tmp} && touch $file"
	[[ $status == 0 && $output == $'private\n1' ]]
	! ours || as_root test -e "/run/user/1000/$file"
}

@test "a login shares the job's private /tmp and keeps /run/user/UID" {
	on_every_node put_container_conf
	reconfigure JobContainerType=job_container/tmpfs
	shares_private_tmp
}

@test "a user's own XDG_RUNTIME_DIR makes root mount nothing" {
	only_ours
	long_case
	on_every_node put_container_conf
	reconfigure JobContainerType=job_container/tmpfs
	as_user alice "mkdir /tmp/mine; echo XDG_RUNTIME_DIR=/tmp/mine >.pam_environment
		sbatch -o /dev/null -t 5 --mem 200M -w node1 --wrap 'mkdir /tmp/mine; touch written; sleep 300'"
	as_root "sed -i '/^session.*pam_slurm_cgroup/i session required pam_env.so user_readenv=1' /etc/pam.d/sshd"
	await 90 rm /home/alice/written 2>/dev/null
	run login alice 'echo $XDG_RUNTIME_DIR; grep -c /tmp/mine /proc/self/mountinfo'
	as_root rm -r /home/alice/.pam_environment /tmp/mine
	guard_service sshd
	[[ $output == $'/tmp/mine\n0' ]]
}

@test "a login joins the job's pid and user namespaces" {
	[[ $SLURM_GUARD_RELEASE == 26.05 ]] || skip 'needs Slurm 25.11'
	on_every_node put_namespace_conf
	reconfigure NamespaceType=namespace/linux
	shares_private_tmp
	[[ $(login alice readlink /proc/self/ns/pid) != "$(as_root readlink /proc/1/ns/pid)" ]]
}

@test "jobacct_gather/linux and a spool path with %n are served" {
	long_case
	reconfigure JobAcctGatherType=jobacct_gather/linux SlurmdSpoolDir=/var/spool/slurmd.%n
	lands_in "$(start_job alice -w node1)"
}

@test "ulimit_pam_adopt limits the login's resident memory" {
	long_case
	[[ $SLURM_GUARD_RELEASE != 22.05 ]] || skip 'needs Slurm 23.02'
	reconfigure LaunchParameters=ulimit_pam_adopt
	start_job alice -w node1
	[[ $(login alice ulimit -m) == 204800 ]]
}

@test "Slurm's X11 forwarding reaches a login" {
	long_case
	reconfigure PrologFlags=Alloc,Contain,X11
	put /usr/local/bin/fake-x-server 755 <<-'EOF'
		#!/usr/bin/python3
		import socket
		server = socket.create_server(("127.0.0.1", 6042))
		server.settimeout(120)
		while True:
		    try:
		        server.accept()[0].sendall(b"from the display\n")
		    except ConnectionError:
		        pass
	EOF
	as_user alice 'setsid -f fake-x-server >/dev/null 2>&1'
	await 60 'ss -Hltn sport 6042 | grep -q .'
	as_user alice 'export DISPLAY=localhost:42.0; xauth add $DISPLAY . $(mcookie)
		setsid -f srun --x11 -t 5 --mem 100M -w node1 sh -c "touch written; sleep 300" &>/dev/null'
	await 90 rm /home/alice/written 2>/dev/null
	run login alice 'xauth list | grep -c MIT-MAGIC; n=${DISPLAY#*:}
		timeout 30 head -n1 </dev/tcp/127.0.0.1/$((6000 + ${n%.*}))'
	[[ $output == *$'1\nfrom the display' ]]
}

@test "the second node of a two-node job confines logins" {
	needs_two_nodes
	local job
	job=$(start_job alice -N 2 -c 1)
	node=2 lands_in "$job"
	[[ $(node=2 login alice nproc) == 1 ]]
}

@test "a configless node confines logins, with slurmd up or down" {
	needs_two_nodes
	reconfigure SlurmctldParameters=enable_configless
	# Debian 12's unit does not start without a slurm.conf.
	printf '[Unit]\nConditionPathExists=\n' | node=2 put /run/systemd/system/slurmd.service.d/any.conf
	node=2 as_root 'rm /etc/slurm/*.conf; echo "SLURMD_OPTIONS=--conf-server node1" >/etc/default/slurmd
		systemctl daemon-reload; systemctl restart slurmd'
	as_user alice salloc --no-shell -t 5 --mem 100M -w node2
	local job up=0 down=0
	job=$(as_root squeue -ho %A)
	node=2 lands_in "$job" && up=1
	node=2 as_root systemctl stop slurmd
	node=2 lands_in "$job" && down=1
	node=2 as_root ': >/etc/default/slurmd'
	restore_conf
	((up && down))
}
