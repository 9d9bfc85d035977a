"""A question to text, from facts alone. What cannot be answered with certainty is declined."""

from registry.answer.advice import facts_for_advice
from registry.answer.attempt import Attempt
from registry.answer.directory import Subjects
from registry.model.access import Caller, Right
from registry.model.answer import Answer, Question
from registry.model.errors import NotFound
from registry.model.recall import Hit
from registry.store import Store

DECLINED = Answer(False, "", [])
LONGEST_QUESTION = 300


class Formatter:
    def __init__(self, store: Store, own_machine: str) -> None:
        self._subjects = Subjects(store, own_machine)

    async def answer(self, caller: Caller, question: Question) -> Answer:
        caller.require(Right.READ)
        if len(question.question) > LONGEST_QUESTION:
            return DECLINED
        try:
            return await Attempt(await self._subjects.seen_by(caller), question).answer() or DECLINED
        except NotFound:  # it was deleted just now
            return DECLINED

    async def facts_for_advice(self, caller: Caller, message: str) -> list[Hit]:
        caller.require(Right.READ)
        try:
            return await facts_for_advice(await self._subjects.seen_by(caller), message)
        except NotFound:
            return []
