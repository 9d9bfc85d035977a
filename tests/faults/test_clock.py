"""The service's clock is set back or forward while it runs."""

import signal
import sys

import pytest

from tests.service import ME, wait_for

# The real service, in a process whose wall clock is off by the days that a file holds.
SKEWED = """if True:
    import pathlib, signal, sys, time, time_machine
    from registry.cli import main
    file, clock = pathlib.Path(sys.argv[1]), time_machine.travel(time.time()).start()
    signal.signal(signal.SIGUSR1, lambda *_: (clock.shift(float(file.read_text()) * 86400), file.unlink()))
    main(["serve"])"""


@pytest.mark.parametrize("days", [-400, -0.05, 400])
def test_what_is_written_after_a_jump_and_after_the_jump_back_is_what_is_read(stopped, tmp_path, days):
    stopped.start([sys.executable, "-c", SKEWED, file := tmp_path / "shift"])
    for number, shift in enumerate((0, days, -days)):
        file.write_text(str(shift))
        stopped.process.send_signal(signal.SIGUSR1)
        wait_for(lambda: stopped.get("/health") and not file.exists())
        stopped.ok("PUT", f"{ME}/facts/city", {"value": f"Town{number}"})
        [memory] = stopped.save(f"Otter{number} swims.")
        wait_for(lambda memory=memory: stopped.get(f"/v1/memories/{memory}")["status"] == "analyzed")
        assert stopped.get(f"{ME}/facts/city")["value"] == f"Town{number}"
        assert f"Town{number}" in stopped.answer("What is my city?")["text"]
        assert stopped.recalled(f"Otter{number}")[0] == f"Otter{number} swims."
        assert any(f"Town{number}" in text for text in stopped.recalled("city", min_score=0))
