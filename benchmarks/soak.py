"""Whether the service grows with time."""

import random
import time
from datetime import UTC, datetime, timedelta
from itertools import count

import psutil

from benchmarks.collector import workstation
from benchmarks.filler import paragraphs
from tests.gateway.household import Household
from tests.service import ME, Service

MINUTES, KEPT, ROUNDS_A_SECOND = 15, 300, 4


def soak(folder):
    """15 minutes of saves, forgetting, snapshots, recall, chats and pages, on a store that stays the same size"""
    texts, dice, start = paragraphs(5000), random.Random(1), datetime.now(UTC) - timedelta(days=40)
    with Household(lkr := Service(folder / "home", embedder="builtin")) as home:
        home.callback(lkr.__exit__)
        held, service = lkr.save(*texts[:KEPT]), psutil.Process(lkr.process.pid)
        lkr.settle()
        began, minute = time.monotonic(), 0
        for number in count():
            asked = dice.choice(texts)[:60]
            held += lkr.save(f"{dice.choice(texts)} ({number})")
            lkr.ok("DELETE", f"/v1/memories/{held.pop(0)}")
            lkr.ok("PUT", f"{ME}/facts/mood", {"value": number % 7})
            lkr.ok("POST", "/v1/snapshots", workstation(0, start + timedelta(minutes=15 * number), dice))
            lkr.hits(asked)
            lkr.answer("How hot is my CPU?")
            home.say(f"/offline {asked}")
            for page in ("/", "/console/machines/atelier", "/metrics"):
                lkr.call("GET", page).raise_for_status()
            time.sleep(max(0, began + number / ROUNDS_A_SECOND - time.monotonic()))
            if time.monotonic() - began >= 60 * (minute + 1):
                minute += 1
                size, threads, files = service.memory_info().rss / 1e6, service.num_threads(), service.num_fds()
                print(
                    f"  minute {minute}: {number} rounds, {size:.0f} MB, {threads} threads, {files} files", flush=True
                )
                if minute == MINUTES:
                    return


BENCHMARKS = (soak,)
