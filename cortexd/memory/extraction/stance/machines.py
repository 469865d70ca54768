"""What people call a machine."""

from cortexd.memory.extraction.cues import any_of, pattern
from cortexd.memory.extraction.literals import ADDRESS

LOGIN_HOSTS = any_of(
    r"""vps, vms?, nas, pi\d?, rpi, raspberry ?(?:pi)?, droplets?, ec2, (?:cloud|aws|gcp|gpu) instance, cluster,
    bastion, jump ?(?:host|box), homelab, (?:seed|dev|build|jump)box, vultr, hetzner, digitalocean, linode, synology,
    proxmox, unraid, truenas, termux, hpc, rig, jetson, codespaces?"""
)
_OTHER_HOSTS = any_of(
    """rds, aurora, elasticache, cloud ?sql, azure, heroku, colab, lambda, cloud, k8s, kubernetes, load balancer, fleet,
    data ?cent(?:er|re), (?:jenkins|build) agents?, ci, runners?, github actions, prod, production,
    produ(?:ktion|cción|ção|zione), staging, remote, containers?, pods?, chroot, jail, sandbox, devcontainer, guest,
    (?:docker|base|the) image, wsl2?, windows, router, printer, appliance, device, tablet, tv, camera, phone, android"""
)
HOSTS = f"(?:{LOGIN_HOSTS}|{_OTHER_HOSTS})"
OWNED_MACHINE = any_of(r"machines?, box(?:es)?, laptop, desktop, computer, workstation, mac, macbook, imac, pc, nodes")
SERVER = any_of("servers?, servidor, serveur, serwerze, сервере?, 服务器, サーバー?, 서버")
MAKE = any_of("mac ?mini, mac studio, thinkpad, chromebook, nuc, steam deck")
HOST_NAME = any_of(r"(?:db|web|srv|app|host|box|vm|gpu|node|worker|server|dev)-?\d\d?, [a-z]+-\d\d")

ANOTHER_MACHINE = pattern(HOSTS, OWNED_MACHINE, MAKE, HOST_NAME, ADDRESS, any_of("ssh, host, hosted"))

_NOT_THIS_ONE = any_of("second, other, old, spare, work, office, build, lab, gaming, family, shared")
_SERVER_MACHINE = rf"(?<!mcp )(?<!api )(?<!dev )(?<!web )(?<!http ){SERVER}"
_HOSTING = any_of(
    r"""ssh(?:es|ed|ing), logs? in (?:as|to|at), hostname, (?<!the )(?<=\w )host, hosts, hosting, instance,
    account(?= ?[:(]| at| on|$)"""
)
ANOTHER_HOME = pattern(LOGIN_HOSTS, HOST_NAME, _SERVER_MACHINE, _HOSTING, f"{_NOT_THIS_ONE} {OWNED_MACHINE}")
"""Machines with a home folder of their own."""
