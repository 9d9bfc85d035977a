"""`lkr service`."""

import shlex
from pathlib import Path

import click

from collectors.command import collect
from collectors.errors import Failure
from collectors.smart.timer import FILE, left_reports
from collectors.terminal import columns, say
from registry.config import Config
from registry.ops import smart_timer, systemd

LINGERING = 'systemd stops it when you log out. To keep it running, and start it at boot, run "loginctl enable-linger".'
SMART_TIMER = f"""\
Only root may read SMART, and the registry does not run as root. This installs a system timer that, every 30 minutes:
  - runs smartctl on each disk that is awake, with no network and no access to home folders;
  - leaves the health figures, with no serial number, in /{FILE} for the collector to read.
It runs /usr/bin/python3 (3.9 or newer) on root's own copy of its program, and takes no input from any user."""

print_option = click.option("--print", "print_only", is_flag=True, help="Print what would be done, and change nothing.")


@click.group()
def service() -> None:
    """Run the registry, or only its collector, under systemd."""


@service.command()
@click.option("--collector", is_flag=True, help="Only a timer that sends this machine to the registry at LKR_URL.")
@print_option
@click.pass_context
def install(context: click.Context, collector: bool, print_only: bool) -> None:
    """Write the user unit, enable it and start it.

    The unit runs this installation of lkr, with the LKR_ variables that are set now.
    """
    config = Config.load()
    units = systemd.COLLECTOR if collector else systemd.REGISTRY
    if print_only:
        say("\n".join(map(systemd.unit_text, units)))
        return
    if collector:
        if not (config.url and config.token):
            command = f"lkr token create {config.machine} --role collector --machine {config.machine}"
            raise Failure(f'Set LKR_URL to the registry, and LKR_TOKEN to what "{command}" prints there.')
        context.invoke(collect)  # a wrong address or token shows now, and not in a log
    paths = " and ".join(map(str, systemd.install(units)))
    effect = "It sends a snapshot every 15 minutes." if collector else f"The registry is running at {config.local_url}."
    say(f"Installed {paths}. {effect}\n{LINGERING}")


@service.command()
def uninstall() -> None:
    """Stop the service or the collector's timer, and remove the units. Your data stays."""
    removed = systemd.uninstall([*systemd.REGISTRY, *systemd.COLLECTOR])
    say("\n".join(f"Removed {path}." for path in removed) or "No unit is installed.")
    if removed:
        say('If you turned lingering on only for this, "loginctl disable-linger" turns it off.')


@service.command()
@click.option("--remove", is_flag=True, help="Remove the timer and its files.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@print_option
def smart(remove: bool, yes: bool, print_only: bool) -> None:
    """Let a root timer read disk health for the collector. It asks first, then uses sudo."""
    commands = smart_timer.as_root(smart_timer.removal_commands() if remove else smart_timer.install_commands())
    if not remove:
        say(f"{SMART_TIMER}\n", err=True)
    say("\n".join(map(shlex.join, commands)))
    if print_only:
        return
    if not yes:
        click.confirm("\nRun these commands?", abort=True)
    smart_timer.run_all(commands)
    if remove:
        say("Removed the root timer.")
    elif (reports := left_reports(Path("/"))) is None:
        raise Failure(f"The timer ran, but left no /{FILE}.")
    else:
        rows = [("  " + (report.member or ", ".join(report.names)), report.state) for report in reports]
        say(f'\nThe timer is running. "lkr collect" stores what it found:\n{columns(rows) or "  No disks."}')
