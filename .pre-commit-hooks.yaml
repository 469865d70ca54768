- id: cortexd-scan
  name: cortexd scan
  description: Look for prompt injection in the context files and skills that a commit changes.
  entry: cortexd scan
  language: python
  files: |
    (?ix)(^|/)(
      (AGENTS(\.override)?|CLAUDE(\.local)?|GEMINI|\.?HERMES|SOUL|SKILL)\.md
      | \.cursorrules | \.windsurfrules | [^/]+\.mdc
      | \.(agents|claude|codex|cursor|devin|gemini|windsurf)/.+\.md
      | \.(codex/agents|gemini/commands)/.+\.toml
      | \.github/(copilot-instructions|(agents|chatmodes|instructions|prompts|skills)/.+)\.md
    )$
  require_serial: true

- id: cortexd-check
  name: cortexd check
  description: Scan every context file, and find dead references and files that would be cut.
  entry: cortexd check
  language: python
  pass_filenames: false
  always_run: true
