#!/bin/bash
# check's rules for PAM, sshd and the ways around them: what trips each, and a near miss.
# shellcheck disable=SC2016 # the cases are expanded when they run
# shellcheck source=tests/sguard/rules.bash
. "${top_srcdir:?}/tests/sguard/rules.bash"

account='account required pam_slurm_cgroup.so' session='session required pam_slurm_cgroup.so'
stock() { sed -i /pam_slurm_cgroup/d "$pam"; }
adopt() { add "$pam" '-account required pam_slurm_adopt.so'; }

# RHEL's layout, where authselect's files are absolute links.
rhel() {
	put etc/authselect/password-auth 'account required pam_unix.so' \
		'account sufficient pam_localuser.so' 'account required pam_permit.so' \
		'-session optional pam_systemd.so' \
		'session [success=1 default=ignore] pam_succeed_if.so service in crond quiet' \
		'session required pam_unix.so'
	ln -s /etc/authselect/password-auth etc/pam.d/password-auth
	put "$pam" "account $1 password-auth" "session $1 password-auth" "$account" "$session"
}

trips prolog-contain-missing 'set_key $slurm PrologFlags=Alloc,NoHold'
shows 'Write: PrologFlags=Alloc,Contain'
spares prolog-contain-missing 'set_key $slurm PrologFlags=x11'
trips pam-stack-invalid 'add $pam "acount required pam_x.so"'
trips pam-stack-invalid 'add $pam "session requird pam_x.so"'
trips pam-stack-invalid 'add $pam "@include sshd"'
trips pam-stack-invalid 'swap $pam "$session" "$session"$'"'\\r'"
for control in success=okay sucess=ok Success=ok success=0; do
	trips pam-stack-invalid "add \$pam 'session [$control default=ignore] pam_x.so'"
done
trips pam-stack-invalid 'add $pam "session required pam_x.so \\"'
spares pam-stack-invalid "swap \$pam '$session' \$'SESSION \\\\\\n\\n\\tRequired /usr/lib64/security/pam_slurm_cgroup.so'"
spares pam-stack-invalid 'rm etc/pam.d/common-session'
shows 'Not checked (login): /etc/pam.d/common-session'
trips login-unguarded 'stock'
shows 'Exempt your admins'
listed() {
	stock
	put etc/hostname login1
	add "$slurm" 'NodeName=login1 RealMemory=9 Features=x,big' 'NodeName=login[0,2-3,10] RealMemory=9' \
		'NodeSet=named Nodes=login[1-2]' 'NodeSet=featured Feature=big' 'NodeSet=rest Feature=small'
	swap "$slurm" Nodes=ALL "Nodes=$1"
	rm "$gres" dev/nvidia?
}
for nodes in ALL 'node1,login[0-3]' node1,named featured; do trips login-unguarded "listed '$nodes'"; done
spares login-unguarded 'listed "node[1-2],login10,rest"'
trips login-unguarded 'stock; add $pam "#$account" "#$session"'
trips login-unguarded 'put etc/pam.d/other-sshd "@include common-account"; add $sshd "PAMServiceName other-sshd"'
spares login-unguarded 'stock; put etc/hostname login1'
spares login-unguarded 'stock; put usr/lib/pam.d/guard "$account" "$session"; add $pam "@include guard"'
trips pam-adopt-leaks 'stock; adopt'
shows 'pam_systemd (/etc/pam.d/common-session:2)'
trips pam-adopt-leaks 'stock; adopt; put etc/pam.d/common-session; put $sshd "UsePAM yes"'
shows keyboard-interactive
spares pam-adopt-leaks 'stock; adopt; put etc/pam.d/common-session'
trips pam-adopt-conflict 'adopt'
spares pam-adopt-conflict 'add $pam "# account required pam_slurm_adopt.so"'
trips pam-line-missing 'swap $pam "$session" ""'
shows 'error: pam-line-missing'
trips pam-line-missing 'swap $pam "$account" ""'
shows 'warning: pam-line-missing'
spares pam-line-missing 'swap $pam "$account" "-$account"'
trips pam-control-weak 'swap $pam "$session" "${session/required/optional}"'
trips pam-control-weak 'swap $pam "$session" "${session/required/[success=ok default=ignore]}"'
trips pam-control-weak 'swap $pam "$session" "${session/required/[success=ok default=ignore default=bad]}"'
spares pam-control-weak 'swap $pam "$session" "${session/required/[success=ok ignore=ignore default=die]}"'
trips pam-module-skipped 'add etc/pam.d/common-session "session sufficient pam_sss.so"'
shows '/etc/pam.d/common-session:3: error'
trips pam-module-skipped 'swap $pam "session required pam_limits" "session [success=1 default=ignore] pam_succeed_if"'
trips pam-module-skipped 'rhel include'
shows '/etc/pam.d/password-auth:2: warning'
shows 'above line 1 of /etc/pam.d/sshd'
spares pam-module-skipped 'rhel substack'
spares pam-module-skipped 'add $pam "session sufficient pam_sss.so"'
trips pam-systemd-after 'stock; sed -i "1i $account\n$session" $pam'
trips pam-systemd-after 'add $pam "session substack common-session"'
spares pam-systemd-after 'add $pam "session optional pam_motd.so" "account include common-session"'
trips pam-module-absent 'rm usr/lib64/security/pam_slurm_cgroup.so'
spares pam-module-absent 'rm -r usr/lib64/security'

trips sshd-without-pam 'put etc/ssh/sshd_config.d/10.conf "" "usepam=\"no\""'
shows '/etc/ssh/sshd_config.d/10.conf:2: error'
trips sshd-without-pam 'put $sshd "#UsePAM yes"'
spares sshd-without-pam 'add $sshd "UsePAM no"'
trips admin-locked-out 'add $sshd "PermitRootLogin no"'
trips admin-locked-out 'add $sshd "AllowUsers ann bob"; put $settings ExemptUsers=root'
trips admin-locked-out 'add $sshd "DenyUsers guest r*"'
spares admin-locked-out 'add $sshd "PermitRootLogin no"; put $settings ExemptGroups=sudo'
spares admin-locked-out 'add $sshd "PermitRootLogin no" "Match Address 10.0.0.1" "PermitRootLogin yes"'
spares admin-locked-out 'add $sshd "AllowUsers ann" "AllowUsers root@head"'
accounts() {
	put etc/passwd root:x:0:0 ann:x:1000:1000 bob:x:1001:50
	add etc/group wheel:x:10: staff:x:50:
	add "$sshd" "$@"
}
trips admin-locked-out 'accounts "AllowGroups staff"'
trips admin-locked-out 'accounts "AllowGroups staff"; put $settings ExemptGroups=sudo'
trips admin-locked-out 'accounts "DenyGroups r??t"'
trips admin-locked-out 'accounts "DenyUsers root@* ann"; put $settings ExemptUsers=ann'
trips admin-locked-out 'accounts "PermitRootLogin no"; put $settings ExemptGroups=wheel'
trips admin-locked-out 'accounts "PermitRootLogin yes" "Match all" "PermitRootLogin no"'
spares admin-locked-out 'accounts "AllowGroups staff"; put $settings ExemptGroups=staff'
spares admin-locked-out 'accounts "AllowGroups staff" "AllowGroups root"'
spares admin-locked-out 'accounts "AllowGroups staff"; put $settings ExemptGroups=in-ldap'
spares admin-locked-out 'accounts "DenyUsers root@login1"'
spares admin-locked-out 'accounts "DenyUsers root" "Match Address 10.0.0.1" "DenyUsers guest"'
trips login-settings-invalid 'put $settings "" ExemptUser=ann'
shows '/etc/security/slurm_cgroup.conf:2: error'
trips login-settings-invalid 'put etc/own.conf Mode=x; swap $pam "$session" "$session conf=/etc/own.conf"'
spares login-settings-invalid 'put $settings "$(<"$conf/slurm_cgroup.conf")"'
trips login-not-enforced 'put $settings Mode=log'
trips login-not-enforced 'put $settings "" NoJob=admit'
shows 'slurm_cgroup.conf:2: warning'
spares login-not-enforced 'put $settings Mode=enforce'

cronie() {
	put usr/sbin/crond
	put etc/cron.deny
	put etc/pam.d/crond 'account required pam_access.so'
}
trips cron-escape 'put usr/sbin/cron'
trips cron-escape 'cronie; bus crond/ActiveState=active'
trips cron-escape 'cronie; put etc/cron.allow root; put var/spool/cron/bob'
shows '/var/spool/cron/bob: warning'
spares cron-escape 'cronie; put etc/cron.allow ann; put var/spool/cron/crontabs/ann; put var/spool/cron/root'
spares cron-escape 'cronie; bus'
spares cron-escape 'cronie; rm etc/cron.deny'
spares cron-escape 'cronie; put etc/security/access.conf "-:ALL EXCEPT root:cron"'
spares cron-escape 'cronie; add etc/pam.d/crond "$account" "$session"'
trips at-escape 'put usr/sbin/atd; put etc/at.deny daemon'
spares at-escape 'put usr/sbin/atd'
fence=user@.service.d/50-slurm-guard.conf
trips user-manager-unfenced "rm \$units/$fence"
trips user-manager-unfenced "mkdir -p etc/systemd/system/${fence%/*}; ln -s /dev/null etc/systemd/system/$fence; : >dev/null"
trips user-manager-unfenced 'put $settings UserManager=stock'
spares user-manager-unfenced "rm \$units/$fence; : >\$units/user@.service"
linger() { put "var/lib/systemd/linger/$1"; }
trips 'user-manager-unfenced user-lingers' "linger bob; rm \$units/$fence"
trips 'user-lingers login-not-enforced' 'linger bob; put $settings Mode=log'
spares user-lingers 'linger bob'
spares user-lingers 'linger ann; put $settings Mode=log ExemptUsers=ann; besides login-not-enforced'

finish
