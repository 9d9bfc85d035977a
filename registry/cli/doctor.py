"""`lkr doctor`."""

import asyncio
from collections import Counter

import click

from collectors.terminal import json_option, say, say_json


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the settings, the data, the collectors and the models, and say what would mend each.

    It changes no data, and works while the service is down. The exit status is 1 only if there is a fault.
    """
    from registry.ops.doctor import examine
    from registry.ops.doctor.finding import Finding

    async def run() -> list[Finding]:
        found = []
        async for finding in examine():
            found.append(finding)
            if not as_json:
                level = finding.level.upper() if finding.level in ("warning", "fault") else finding.level
                say(f"{level:8} {finding.check:12} {finding.text}")
        return found

    findings = asyncio.run(run())
    counts = Counter(finding.level for finding in findings)
    if as_json:
        say_json({"findings": findings})
    else:
        say(f"\nFaults: {counts['fault']}. Warnings: {counts['warning']}.")
    if counts["fault"]:
        raise SystemExit(1)
