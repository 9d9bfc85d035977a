"""A question to text, from facts alone. What cannot be answered with certainty is declined."""

from registry.answer.advice import facts_for_advice
from registry.answer.attempt import Attempt
from registry.answer.directory import Subjects, is_machine
from registry.answer.reading.lexicon import units_of
from registry.model.access import Caller, Right
from registry.model.answer import Answer, Question
from registry.model.errors import NotFound
from registry.model.recall import Hit
from registry.model.time import now
from registry.store import Store

DECLINED = Answer(False, "", [])
LONGEST_QUESTION = 300
OWN_TYPES = ("person", "pet", "project", "thing")
# An answer holds until the facts or the day change, and in every time zone a day begins on a quarter of an hour.
KEPT_ANSWERS, QUARTER_HOUR = 1000, 900


class Formatter:
    def __init__(self, store: Store, own_machine: str) -> None:
        self._store = store
        self._stamp = (-1, 0.0)
        self._answers: dict[tuple[Caller, str, str | None], Answer] = {}
        self._subjects = Subjects(store, own_machine)

    async def answer(self, caller: Caller, question: Question) -> Answer:
        caller.require(Right.READ)
        if len(question.question) > LONGEST_QUESTION:
            return DECLINED
        stamp, asked = (
            (self._store.version, now().timestamp() // QUARTER_HOUR),
            (caller, question.question, question.language),
        )
        if stamp != self._stamp or len(self._answers) >= KEPT_ANSWERS:
            self._stamp, self._answers = stamp, {}
        answers = self._answers
        if (answer := answers.get(asked)) is None:
            try:
                answer = await Attempt(await self._subjects.seen_by(caller), question).answer() or DECLINED
            except NotFound:  # it was deleted just now
                return DECLINED
            if answer.facts or not answer.answered:  # so never the time
                answers[asked] = answer
        return answer

    async def facts_for_advice(self, caller: Caller, message: str) -> list[Hit]:
        caller.require(Right.READ)
        try:
            return await facts_for_advice(await self._subjects.seen_by(caller), message)
        except NotFound:
            return []

    async def names_something_own(self, caller: Caller, message: str) -> bool:
        """One of the household's machines, people or projects. A place or a product is the world's too."""
        caller.require(Right.READ)
        named = (await self._subjects.seen_by(caller)).directory.named_in(units := units_of(message))
        return any(
            units[start:end] == units_of(thing.key) if is_machine(thing) else thing.entity_type in OWN_TYPES
            for start, end, bearers in named
            for thing in bearers
        )
