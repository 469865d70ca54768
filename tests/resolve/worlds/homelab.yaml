# A home server, asked about in long and polite sentences. Model-written and model-labelled.
programs: {go: go version go1.22.5 linux/amd64, nginx: "nginx version: nginx/1.26.1", jq: jq-1.7.1, restic: restic 0.16.4 compiled with go1.21.6, kubectl: "Client Version: v1.30.2"}
files:
  .hermes/memories/MEMORY.md: |
    Grafana is served on localhost:{closed}.
    §
    Caddy was ruled out as the reverse proxy: its wildcard DNS plugin needed a custom build. Using nginx.
    §
    We settled on ZFS for the media pool so that snapshots are cheap.
    §
    Gave WireGuard over TCP a go last winter, but throughput fell to 3 Mbit/s.
    §
    The router's admin page is at https://gw.home.example.
    §
    Certificates renew every 60 days through a cron job.
    §
    Security incident in January: the Jellyfin port was exposed to the internet for two days.
    §
    The UPS battery was replaced on 2025-11-02.
  .hermes/memories/USER.md: |
    The user goes by Sam and uses fish as their shell.
    §
    Always ask before restarting any service.
    §
    Keep replies terse, plain text, without Markdown headings.
    §
    Dislikes Docker Compose; would rather have systemd units.
  .hermes/memories/checkpoints/evening.md: |
    # Progress
    - [x] Upgraded the Pi-hole blocklists
    - [x] Replaced the failing disk in bay 3
    - [ ] Migrate photos to Immich
  .hermes/memories/SESSION_RECOVERY.md: |
    # Recovery
    ## Last task
    Resilvering the pool, 71% complete when the session closed.
    ## Next step
    Check `zpool status` and then run a scrub.
  .hermes/skills/restic-backup/SKILL.md: |
    ---
    name: restic-backup
    description: Back up and restore with restic
    version: 1.3.0
    ---
    ## Restore
    Use `restic restore latest --target /tmp/out` to get files back.
    ## Retention
    Seven daily and four weekly snapshots are kept.
  project/README.md: |
    # homelab
    Configuration for the server in the cupboard.
    ## Monitoring
    Grafana is published on port {open}. Alerts are sent to ntfy.
    ## Adding a site
    Copy `sites/template.conf`, then run `make reload`.
  project/SECURITY.md: |
    # Policy
    - SSH accepts keys only; password login is disabled.
    - Secrets are encrypted with sops and are never committed in plain text.
  project/sites/template.conf: "client_max_body_size 25m;\n"
  project/alerts.json: '{"disk_threshold": 85, "channel": "cupboard-alerts"}'
questions: |
  Could you check whether jq is present on this system? | live | 1.7.1
  I was wondering if we have restic set up on this machine. | live | 0.16.4
  Would you mind telling me which release of nginx is currently installed? | live | 1.26.1
  Please tell me what Go toolchain version we have. | live | 1.22.5
  Do I need to install kubectl, or is it already there? | live | 1.30.2
  Has helm been installed yet? | live | not installed
  Which firmware version is the router running? | live | -
  Could you find out which port Grafana is actually listening on? | live | {open}
  On which port can I reach Jellyfin? | live | -
  Would you read alerts.json and tell me what it says? | live | cupboard-alerts
  What is the disk threshold currently set to in alerts.json? | live | 85
  Could you give me an overview of the directory structure? | live | sites
  I would like to know whether the server is in good shape. | live
  Are all of the services up and running? | live
  Can you remind me what the rationale was for using ZFS? | memory | snapshots are cheap
  What made us decide against Caddy? | memory | custom build
  What led us to adopt Grafana? | memory | -
  Do you recall why we selected ntfy for alerts? | memory | -
  Is WireGuard over TCP something that we have already tested? | memory | 3 mbit
  Have we ever had a go at Tailscale? | memory | -
  In what style would Sam like me to respond? | memory | terse
  Which shell does Sam prefer? | memory | fish
  Should I ask before restarting a service? | memory | always ask
  How does the user feel about Docker Compose? | memory | dislikes
  What should I call the user? | memory | sam
  Which browser does Sam prefer? | memory | -
  Could you summarise what has been accomplished today? | memory | pi-hole
  Which tasks are still outstanding? | memory | immich
  What were we working on when the previous session finished? | memory | resilvering
  Could you recap the last few things you did a moment ago? | session
  When I said "the usual", what was I getting at? | session
  What is the procedure for restoring files from a backup? | docs | restic restore latest
  Could you explain how one adds a new site? | docs | make reload
  What is the procedure for replacing the UPS battery? | docs | -
  Is password login over SSH permitted by our security policy? | docs | disabled
  How are secrets supposed to be handled? | docs | sops
  Have there been any security incidents? | docs | jellyfin
  Are there any known vulnerabilities in nginx? | docs | -
  How often do the certificates renew? | | 60 days
  Who issues the certificates? | | -
  When was the UPS battery replaced? | | 2025-11-02
  What brand is the UPS battery? | | -
  What is the address of the router's admin page? | | gw.home.example
  What is the password for the router's admin page? | | -
  How many snapshots are kept? | | seven daily
  How large is the media pool? | | -
  Where are alerts sent? | | ntfy
  Is my note that Grafana is on {closed} still accurate? | live | {closed}
