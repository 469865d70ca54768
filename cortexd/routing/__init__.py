"""How hard should the model think about this message?"""

from cortexd.routing.classifier_policy import ClassifierAnswer, adjudicate
from cortexd.routing.decision import Conversation, Decision, Message, PendingIntent, RouteSource, Task
from cortexd.routing.effort import Effort
from cortexd.routing.router import after_decision, note_reply, route, warm_up
from cortexd.routing.settings import RouterSettings, UserRule

__all__ = [
    "ClassifierAnswer",
    "Conversation",
    "Decision",
    "Effort",
    "Message",
    "PendingIntent",
    "RouteSource",
    "RouterSettings",
    "Task",
    "UserRule",
    "adjudicate",
    "after_decision",
    "note_reply",
    "route",
    "warm_up",
]
