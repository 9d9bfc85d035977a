"""A large import, and what it costs those who recall meanwhile. Export, backup and restore at that size."""

import json
import random
import subprocess
import time
import zipfile
from statistics import median, quantiles

import psutil

from benchmarks.filler import paragraphs
from benchmarks.measure import milliseconds, process_milliseconds, show
from benchmarks.recalling import SMALL, filled, post, queries
from tests.service import LKR, ROOT, Service
from tests.transfer.exports import chatgpt

MEGABYTE = 10**6
# As in a real export, most of each message is not its text.
METADATA = {
    "model_slug": "m",
    "request_id": "0" * 40,
    "finish_details": {"type": "stop"},
    "citations": [{"x": "y" * 80}] * 8,
}


def write_export(file, size):
    """Chats of 2 to 20 turns, with replies of 1 to 9 paragraphs. Gives the share of the file that is visible text."""
    dice, texts, visible = random.Random(size), paragraphs(100_000), 0
    own = [line.partition("\t")[2] for line in (ROOT / "tests/transfer/turns/tuned.txt").read_text().splitlines()]
    with file.open("w") as out:
        while out.tell() < size:
            pairs = [
                (dice.choice(own), "\n\n".join(dice.sample(texts, dice.randint(1, 9))))
                for _ in range(dice.randint(1, 10))
            ]
            chat = chatgpt(f"c{out.tell()}", *(text for pair in pairs for text in pair))
            for node in chat["mapping"].values():
                node["message"] = node["message"] and node["message"] | {"metadata": METADATA}
            visible += sum(len(text.encode()) for pair in pairs for text in pair)
            out.write(("," if out.tell() else "[") + json.dumps(chat))
        out.write("]")
    return visible / size


def recall_times(lkr, asked, goes_on):
    """One every 20 ms."""
    times = []
    while goes_on(times):
        times.append(post(lkr, "/v1/recall", [{"query": next(asked)}]))
        time.sleep(0.02)
    return times


def import_beside_recalls(lkr, file):
    asked, peak = queries(50, "en"), 0

    def is_running(_):
        nonlocal peak
        with open(f"/proc/{importer.pid}/status") as status:  # noqa: PTH123
            peak = max([peak, *(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))])
        return importer.poll() is None

    idle, start = recall_times(lkr, asked, lambda times: len(times) < 200), time.perf_counter()
    with subprocess.Popen(
        [LKR, "import", file], env=lkr.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as importer:
        busy = recall_times(lkr, asked, is_running)
    assert importer.returncode == 0
    seconds = time.perf_counter() - start
    return (
        seconds,
        peak,
        {
            "idle": idle,
            "during the import": busy,
            "while it is indexed": recall_times(lkr, asked, lambda times: len(times) < 200),
        },
    )


def imports(folder):
    """ChatGPT exports of 100 MB and 1 GB, each into a registry of 10,000 memories (about ten minutes)"""
    with filled(folder / "start", SMALL) as lkr:
        lkr.output("backup", folder / "start.zip")
    seconds = {}
    for megabytes in (100, 1000):
        share = write_export(file := folder / "conversations.json", megabytes * MEGABYTE)
        lkr = Service(folder / f"home{megabytes}", embedder="builtin")
        lkr.output("restore", folder / "start.zip")
        with lkr:
            lkr.settle()
            seconds[f"importing {megabytes:,} MB"], peak, times = import_beside_recalls(lkr, file)
        show({f"the importer's peak, at {megabytes:,} MB of which {share:.0%} is visible text": peak / MEGABYTE}, "MB")
        show({f"recall, {name}": median(each) for name, each in times.items()}, "ms", against="recall, idle")
        show({f"recall's 95th percentile, {name}": quantiles(each, n=20)[-1] for name, each in times.items()}, "ms")
    show(seconds, "s", against="importing 100 MB")


def after_import(folder):
    """a 100 MB export: indexing it by keywords, and then export, backup and restore"""
    write_export(file := folder / "conversations.json", 100 * MEGABYTE)
    with zipfile.ZipFile(bomb := folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", b" " * 1000 * MEGABYTE)
    with Service(folder / "home") as lkr, Service(folder / "new") as new:

        def run(*arguments, service=lkr):
            return process_milliseconds(LKR, *arguments, env=service.env)

        times = {
            "lkr import": run("import", file),
            "indexing and analysis after it": milliseconds(lambda: lkr.settle(900)),
        }
        show({"the service, indexed": psutil.Process(lkr.process.pid).memory_info().rss / MEGABYTE}, "MB")
        times["lkr import again"] = run("import", file)
        times["lkr export"] = run("export", folder / "all.jsonl")
        times["lkr backup"] = run("backup", folder / "all.zip")
        times["refusing an archive that expands to 1 GB"] = milliseconds(lambda: lkr.cli("import", bomb))
        times["lkr import of the export"] = run("import", folder / "all.jsonl", service=new)
        new.stop()
        times["lkr restore"] = run("restore", folder / "all.zip", service=new)
    show({name: spent / 1000 for name, spent in times.items()}, "s")
    files = {
        "the database": lkr.home / "registry.db",
        "the export": folder / "all.jsonl",
        "the backup": folder / "all.zip",
    }
    show({name: path.stat().st_size / MEGABYTE for name, path in files.items()}, "MB")


BENCHMARKS = (imports, after_import)
