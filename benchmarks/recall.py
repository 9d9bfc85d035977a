"""Recall's speed and size, and the built-in model's vectors."""

import json
import subprocess
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from benchmarks.filler import paragraphs
from benchmarks.measure import milliseconds, peer, process_milliseconds, show, side_by_side
from benchmarks.recalling import LARGE, SMALL, filled, post, queries, recalls
from registry.providers.granite import Encoder
from registry.providers.granite_files import MODEL, REVISION
from registry.recall.calibration import unit
from tests.service import LKR, wait_for
from tests.stand_ins import StandIn, vectors


@contextmanager
def mem0(folder, embedder):
    command = [peer("mem0ai==2.2.1") / "python", "-P", Path(__file__).with_name("mem0_peer.py"), folder, embedder]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:

        def ask(verb, text):
            print(json.dumps([verb, text]), file=process.stdin, flush=True)
            spent, results = json.loads(process.stdout.readline())
            assert results
            return spent

        yield ask


def beside_mem0(folder):
    """10,000 memories. mem0 runs in its caller's process, and gets the same model's vectors over loopback"""
    encoder = Encoder()
    embed = lru_cache(None)(lambda text: unit(encoder.encode([text])))
    asked, fresh = queries(50, "en"), iter(paragraphs(2 * SMALL)[SMALL:])
    with StandIn(lambda path, body: vectors(path, embed(*body["input"]))) as server, filled(folder / "a", SMALL) as lkr:
        with mem0(folder / "mem0", server.url) as ask:
            for text in paragraphs(SMALL):
                ask("add", text)

            def saves():
                spent = post(lkr, "/v1/memories", [{"text": next(fresh)} for _ in range(20)])
                lkr.settle()
                return spent

            cases = {
                "recall over HTTP": lambda: recalls(lkr, asked),
                "mem0's search": lambda: median(ask("search", next(asked)) for _ in range(10)),
            }
            show(side_by_side(cases), "ms", against="recall over HTTP")
            cases = {"a durable save": saves, "mem0's add": lambda: median(ask("add", next(fresh)) for _ in range(20))}
            show(side_by_side(cases), "ms", against="a durable save")

        def start_ours(method):
            lkr.stop()
            body = {"query": next(asked), "min_score": 0}
            return milliseconds(
                lambda: lkr.start() and wait_for(lambda: lkr.ok("POST", "/v1/recall", body)["method"] in method)
            )

        def start_theirs():
            with mem0(folder / "mem0", server.url) as ask:
                return milliseconds(lambda: ask("search", next(asked)))

        cases = {
            "start to the first recall": lambda: start_ours(("keywords", "hybrid")),
            "start to the first recall with vectors": lambda: start_ours(("hybrid",)),
            "mem0's start to its first search": start_theirs,
        }
        show(side_by_side(cases), "ms", against="start to the first recall")


def scale(folder):
    """100,000 memories beside 10,000, over HTTP, embedding included (about ten minutes)"""
    with filled(folder / "a", SMALL) as small, filled(folder / "b", LARGE) as large:
        compare_sizes(small, large)


def compare_sizes(small, large):
    services, fresh = {"10,000": small, "100,000": large}, (f"{text} (again)" for text in paragraphs(LARGE))

    def compare(title, measure):
        cases = {f"{title}, at {size}": lambda lkr=lkr: measure(lkr) for size, lkr in services.items()}
        show(side_by_side(cases), "ms", against=f"{title}, at 10,000")

    def after_a_save(lkr):
        times = [lkr.save(next(fresh)) and post(lkr, "/v1/recall", [{"query": next(short)}]) for _ in range(10)]
        lkr.settle()
        return median(times)

    for language, length in (("en", 50), ("ja", 20), ("en", 1000), ("ja", 1000)):
        asked = queries(length, language)
        compare(f"recall, {length:,} characters of {language}", lambda lkr, asked=asked: recalls(lkr, asked))
    short = queries(50, "en")
    compare("a context block", lambda lkr: recalls(lkr, short, "/v1/context"))
    compare("recall straight after a save", after_a_save)
    compare("lkr recall", lambda lkr: process_milliseconds(LKR, "recall", "--min-score=0", next(short), env=lkr.env))
    show(
        {f"resident at {size}": psutil.Process(s.process.pid).memory_info().rss / 1e6 for size, s in services.items()},
        "MB",
    )


def reference(folder):
    """the built-in model's vectors beside those of sentence-transformers, on 500 paragraphs"""
    texts = paragraphs(500)
    script = f"""if True:
        import json, sys, sentence_transformers as library
        model = library.SentenceTransformer("{MODEL}", revision="{REVISION}", model_kwargs={{"dtype": "float32"}})
        json.dump(model.encode(json.load(sys.stdin), normalize_embeddings=True).tolist(), sys.stdout)"""
    command = [peer("sentence-transformers==6.3.0") / "python", "-c", script]
    theirs = json.loads(
        subprocess.run(command, input=json.dumps(texts), capture_output=True, text=True, check=True).stdout
    )
    cosines = (unit(Encoder().encode(texts)) * np.array(theirs)).sum(axis=1)
    print(f"  cosine between the two: mean {cosines.mean():.4f}, least {cosines.min():.4f}")


BENCHMARKS = (beside_mem0, scale, reference)
