"""Fits a chat to the model's context. No tokeniser is at hand, so sizes are estimates that err on the large side."""

import math
import string
from collections.abc import Sequence

from registry.model.conversation import Message

IMAGE_TOKENS, MESSAGE_TOKENS = 800, 5
BYTES_A_TOKEN = 3  # a kanji, or most of a short English word


def tokens_in(text: str) -> int:
    digits = sum(map(text.count, string.digits))  # each is a token to most models
    return digits + math.ceil((len(text.encode()) - digits) / BYTES_A_TOKEN)


def size_of(messages: Sequence[Message]) -> int:
    return sum(
        MESSAGE_TOKENS
        + tokens_in(message.text)
        + IMAGE_TOKENS * len(message.images)
        + sum(tokens_in(call.function.arguments) for call in message.tool_calls)
        for message in messages
    )


def last_turn(messages: Sequence[Message]) -> int:
    """Where the user's last message is. It and what follows it are never dropped."""
    return next(
        (place for place in reversed(range(len(messages))) if messages[place].role == "user"), len(messages) - 1
    )


def fitted(messages: Sequence[Message], room: int) -> list[Message]:
    """Less the oldest turns. System messages stay, and what is left begins with the user."""
    start, kept_from = last_turn(messages), None
    room -= size_of([it for place, it in enumerate(messages) if place >= start or it.role == "system"])
    for place in reversed(range(start)):
        room -= 0 if messages[place].role == "system" else size_of([messages[place]])
        if room < 0:
            break
        kept_from = place if messages[place].role == "user" or not place else kept_from
    first = start if kept_from is None else kept_from
    return [message for place, message in enumerate(messages) if place >= first or message.role == "system"]
