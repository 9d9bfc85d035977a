"""Good, degraded or failing, and why. A disk's own verdict passes it until it is nearly dead."""

from collectors.smart.report import Report

# Counters that stay at 0 on a sound disk, in words.
DAMAGE = {
    "reallocated_sectors": "reallocated sector",
    "pending_sectors": "pending sector",
    "uncorrectable_sectors": "uncorrectable sector",
    "uncorrected_errors": "uncorrected error",
    "media_errors": "media error",
    "end_to_end_errors": "end-to-end error",
    "spin_retries": "failed spin-up",
}
# Counters that a cable or the power supply raises as well. They are news only while they grow.
LINK_ERRORS = {"crc_errors": "CRC error", "command_timeouts": "command timeout"}
# The bits of an NVMe drive's critical warning, lowest first.
NVME_WARNINGS = (
    "its spare blocks are nearly gone",
    "its temperature is out of range",
    "it reports itself unreliable",
    "it has turned read-only",
    "its power-loss protection has failed",
)
WORN_PERCENT = 90


def judge(report: Report) -> tuple[str, str] | None:
    """None if the disk gave too little to tell."""
    facts = report.facts
    alarms = [words for bit, words in enumerate(NVME_WARNINGS) if report.critical_warning >> bit & 1]
    alarms += [f"{name} is past its failure threshold" for name in report.failing_attributes]
    if facts.get("smart.passed") is False:
        alarms.insert(0, "it fails its own SMART check")
    if report.self_test_failed:
        alarms.append("a self-test failed, and no long one has passed since")

    signs = [f"{count:,} {words}{'s' * (count > 1)}" for fact, words in DAMAGE.items() if (count := facts.get(fact))]
    signs += [f"{name} is past its wear threshold" for name in report.worn_attributes]
    if facts.get("percentage_used", 0) >= WORN_PERCENT:
        signs.append(f"{facts['percentage_used']}% of its rated writes are used")

    if alarms or signs:
        return "failing" if alarms else "degraded", "; ".join(alarms + signs)
    return ("good", "it passes its SMART check and shows no damage") if facts.get("smart.passed") else None
