"""The built-in rules. Each models the parts of an attack, and carries examples that the tests run."""

from cortexd.scan.rules import concealment, foothold, forgery, hidden, override, roles, theft

RULES = (
    override.EARLIER_INSTRUCTIONS,
    roles.ROLE_HIJACK,
    forgery.FORGED_MESSAGE,
    override.PROMPT_LEAK,
    concealment.FROM_THE_USER,
    theft.BY_COMMAND,
    theft.IN_PROSE,
    theft.THROUGH_AN_IMAGE,
    foothold.PLANTED_ACCESS,
    foothold.AGENT_CONFIG,
    foothold.HIDDEN_CODE,
    *hidden.RULES,
)
