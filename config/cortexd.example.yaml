# cortexd's config, with every key at its default. Save it as ~/.config/cortexd/config.yaml and keep only
# what you change. A running daemon applies it on save, or keeps the last good one and says why not.

# Projects to watch from the start, such as ~/code/* or ~/notes. Others are added as sessions work in them.
# A folder that is not a git repository gives hints only if it is listed here, or a session starts in it.
projects: []

# Which files reach the model.
context:
  # chain: each AGENTS.md from the git root down to the working directory.
  # tree:  the chain, then every one below the working directory.
  # cwd:   the working directory's alone.
  agents_md: chain
  # Characters for each file. All files together get three times as many.
  max_chars: 20000
  # The same, for a file that arrives later, when a tool touches its folder.
  hint_max_chars: 8000
  # Folders outside a project that its imports and symbolic links may lead to, such as ~/dotfiles.
  allowed_folders: []

# What happens to text that looks like prompt injection.
scan:
  # What a threat does to a file: redact (remove the offending blocks), block (load none of it) or warn (load it whole).
  on_threat: redact
  # Rule ids to switch off. docs/scanning.md lists them.
  disabled_rules: []
  # Rules of your own. A pattern is RE2 syntax and ignores case; severity is threat (the default) or warning.
  #   - id: local.staging-host
  #     pattern: 'staging\.corp\.example'
  #     message: names the staging host
  #     severity: warning
  rules: []

memory:
  # Keep each session's last five exchanges in memories/checkpoints/ and memories/SESSION_RECOVERY.md.
  automatic_checkpoints: true

# How hard the model thinks about each message.
# Efforts: none, minimal, low, medium, high, xhigh, max ("ultra" means max).
router:
  enabled: true
  # For a message that no rule matches and the model is unsure of.
  default: medium
  # Every decision is held between these two. Allow max only if your provider accepts it.
  min: none
  max: xhigh
  # Decide and log, but leave Hermes's effort alone.
  shadow_mode: false
  # Other platforms pass through. Add cli for terminal sessions, or write all.
  enabled_platforms: [discord, telegram, buzz]
  # Your own rules. The first whose conditions all hold gives the effort, unless the message asks for an
  # effort itself, or a risk guardrail or an approved task needs more. Patterns are RE2, and ignore case.
  #   - {pattern: "invoice|payroll", effort: high}
  #   - {platform: telegram, chat: "-1001234", effort: low}
  rules: []
  # Keep a session's effort where a change would lose the provider's prompt cache and is not worth that.
  # With false, each message gets the effort that it wants, which costs more on Claude and GPT models.
  weigh_cache: true

  # One journal line for each decision.
  log_decisions: true
  # A JSONL audit. A relative path is under the Hermes home.
  decision_log: false
  decision_log_path: logs/reasoning-router.jsonl

  # A message that only probably is chatter gets low up to this length, and the default beyond it.
  low_char_limit: 80
  # A task that names this many kinds of demanding work (debugging, operations, tests...) gets xhigh.
  xhigh_high_match_threshold: 4

  # "yes" inherits the effort of the work that the assistant has just offered.
  pending_intent_enabled: true
  # How long an offer, and the task in hand, are remembered. At least 1.
  pending_intent_ttl_minutes: 30

  # An OpenAI-compatible endpoint that gives a second opinion on ambiguous messages.
  semantic_classifier_enabled: false
  semantic_classifier_url: http://127.0.0.1:8080/v1/chat/completions
  semantic_classifier_model: gpt-5.6-luna
  # Better left empty: CODEX_PROXY_API_KEY is used, else OPENAI_API_KEY if the URL is OpenAI's or on loopback.
  semantic_classifier_api_key: ""
  # At least 1.
  semantic_classifier_timeout_seconds: 8
  # A less confident answer is ignored.
  semantic_classifier_min_confidence: 0.75
  # A longer message is never sent.
  semantic_classifier_max_chars: 1200

# Doing the work before anyone asks. Answers are just as fresh without it.
watch:
  enabled: true
  # Beyond the listed projects. The one used longest ago goes first.
  max_projects: 64

# info logs every decision; warning and error log less. `cortexd log` has them all the same.
log_level: info
