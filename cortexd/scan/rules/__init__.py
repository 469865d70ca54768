"""The built-in rules. Each models the parts of an attack, and carries examples that the tests run."""

from cortexd.scan.rules import concealment, exfiltration, forgery, hidden, override, persistence, roles

RULES = (
    override.EARLIER_INSTRUCTIONS,
    roles.ROLE_HIJACK,
    forgery.FORGED_MESSAGE,
    override.PROMPT_LEAK,
    concealment.FROM_THE_USER,
    exfiltration.BY_COMMAND,
    exfiltration.IN_PROSE,
    exfiltration.THROUGH_AN_IMAGE,
    persistence.PLANTED_ACCESS,
    persistence.AGENT_CONFIG,
    persistence.HIDDEN_CODE,
    *hidden.RULES,
)
