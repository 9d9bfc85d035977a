"""The formatter's speed."""

from statistics import median

from benchmarks.measure import milliseconds, request_rate, show, side_by_side
from benchmarks.service import FACTS, post_entities
from registry.answer import KEPT_ANSWERS
from tests.answers.cases import cases
from tests.answers.household import move_in
from tests.service import ME, Service

ENTITIES = 10_000


def answers(folder):
    """test questions in turn, most of which are answered, on a household and on a large registry"""
    unseen = [{"question": question} for question, _ in cases("tuned")]
    bodies = unseen[:200]
    assert len(unseen) > KEPT_ANSWERS
    large_name = f"with {ENTITIES:,} entities and {ENTITIES * FACTS:,} facts"
    with Service(folder / "a", machine="studio") as small, Service(folder / "b", machine="studio") as large:
        for service in (small, large):
            move_in(service)
        post_entities(large, ENTITIES)
        large.settle()

        def rate(service, asked):
            return request_rate(f"{service.url}/v1/answer", service.token, bodies=asked)

        def after_a_write(service):
            def ask():
                service.ok("PUT", f"{ME}/facts/mood", {"value": "fine"})
                return milliseconds(lambda: service.ok("POST", "/v1/answer", bodies[0]))

            return median(ask() for _ in range(9))

        measured = {
            "/health": lambda: request_rate(f"{small.url}/health"),
            "200 questions, on the household": lambda: rate(small, bodies),
            large_name: lambda: rate(large, bodies),
            f"{len(unseen):,} questions, too many for any to be cached": lambda: rate(small, unseen),
            "the large registry, likewise": lambda: rate(large, unseen),
            "one short question": lambda: rate(small, [{"question": "What CPU do I have?"}]),
            "a message of 100 KB": lambda: rate(small, [{"question": "What CPU do I have? " * 5000}]),
        }
        show(side_by_side(measured), "/s", against="/health")
        measured = {
            "the first answer after a write": lambda: after_a_write(small),
            "in the large registry": lambda: after_a_write(large),
        }
        show(side_by_side(measured), "ms", against="the first answer after a write")


BENCHMARKS = (answers,)
