# A small company's servers, asked about by an agent that reasons aloud. Model-written and model-labelled.
programs: {ansible: "ansible [core 2.17.1]", terraform: Terraform v1.9.2, ssh: "OpenSSH_9.6p1, OpenSSL 3.0.13", python3: Python 3.11.4, rsync: rsync  version 3.2.7  protocol version 31}
files:
  .hermes/memories/MEMORY.md: |
    The status page listens on port {open}.
    §
    Prometheus scrapes every 15 seconds.
    §
    We moved from AWS to Hetzner to cut the bill by two thirds.
    §
    Nomad was chosen rather than Kubernetes, because two people can understand all of it.
    §
    Attempted live migration of the mail VM twice. Both times the disk went read-only.
    §
    DNS is managed at Porkbun.
    §
    The VPN config is in ~/vpn/office.conf.
    §
    terraform 1.5 is installed.
  .hermes/memories/USER.md: |
    Wants a dry run shown before any change to production.
    §
    Prefers terse output, no Markdown tables.
    §
    Timezone: America/Denver.
  .hermes/memories/checkpoints/j.md: |
    ## Done today
    Rotated the TLS certificates and patched the bastion.
    ## Waiting on
    The vendor's quote for a second rack.
  .hermes/memories/SESSION_RECOVERY.md: |
    The session ended normally after the restore drill passed.
  .hermes/skills/devops/cert-renewal/SKILL.md: |
    ---
    name: cert-renewal
    description: Renew TLS certificates
    ---
    # Renewing certificates
    Run `ansible-playbook certs.yml --limit edge`.
  project/README.md: |
    # infra
    ## Adding a host
    Add it to `inventory.ini` and run `ansible-playbook site.yml`.
    ## Failover
    Keepalived moves the floating address to the standby when two health checks fail.
  project/SECURITY.md: |
    # Security
    Root login over SSH is forbidden. All access goes through the bastion.
  project/inventory.ini: "[edge]\nedge1 = 10.0.0.11\n"
  project/roles/mail/tasks.yml: "- name: install postfix\n"
questions: |
  I need to confirm whether ansible is installed before proceeding. | live | 2.17.1
  Let me verify that rsync exists on this host. | live | 3.2.7
  First I should find out if helm is available. | live | not installed
  I need to know which version of terraform is actually installed. | live | 1.9.2
  Let me see what Python version the system has. | live | 3.11.4
  I wonder what version of Nomad the cluster runs. | live | -
  I need the port that the status page is listening on. | live | {open}
  I should check which port Prometheus is on. | live | -
  Let me look at what inventory.ini contains at this point. | live | edge1
  I want to understand how this repository is structured. | live | roles
  I should make sure the system is healthy first. | live
  I need to understand why Nomad was chosen. | memory | two people
  It would help to know why we left AWS. | memory | cut the bill
  I'd like to know why Porkbun was selected. | memory | -
  I wonder why Prometheus scrapes every 15 seconds. | memory | -
  I should check whether we already attempted live migration. | memory | read-only
  I need to know if cold migration has been tried. | memory | -
  I should recall how the user prefers output to be formatted. | memory | terse
  I need the user's timezone. | memory | denver
  I want to know which cloud the user prefers. | memory | -
  Let me review what has been done today. | memory | bastion
  I need to know what we are waiting on. | memory | second rack
  I should find out how the last session ended. | memory | restore drill
  Let me recall what we just did. | session
  I need to work out what the user really meant. | session
  I need to learn how to renew certificates. | docs | certs.yml
  I want to understand how failover works. | docs | keepalived
  I need to know how to add a host. | docs | site.yml
  I need to know how to remove a host. | docs | -
  I want to understand how Prometheus works. | docs | -
  I should check whether root login over SSH is a security concern. | docs | forbidden
  I need to know where DNS is managed. | | porkbun
  I need to know how often Prometheus scrapes. | | 15 seconds
  I need to know how much the Hetzner bill is. | | -
  I need to know when the certificates expire. | | -
  I need to know who the vendor is. | | -
  I should verify the memory entry about terraform before relying on it. | live | 1.9.2
