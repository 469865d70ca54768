"""One session with the router, on a clock that the test moves."""

from datetime import UTC, datetime, timedelta

import msgspec

from cortexd.routing.decision import Conversation, Message
from cortexd.routing.router import note_reply, route
from cortexd.routing.settings import RouterSettings


class Chat:
    def __init__(self, **settings):
        self.settings = msgspec.convert(settings, RouterSettings)
        self.conversation = Conversation()
        self.now = datetime(2030, 1, 1, tzinfo=UTC)
        self._last_message = ""

    def say(self, text, platform="discord", chat_id=None):
        decision, self.conversation = route(
            Message(text, platform, chat_id), self.conversation, self.settings, self.now
        )
        self._last_message = text
        return decision

    def hear(self, response):
        """Returns the pending intent. The conversation goes through JSON, as it does in the store."""
        noted = note_reply(self._last_message, response, self.conversation, self.settings, self.now)
        self.conversation = msgspec.json.decode(msgspec.json.encode(noted), type=Conversation)
        return self.conversation.pending

    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)
