"""`lkr service`."""

import click

from collectors.terminal import say
from registry.config import Config
from registry.ops import systemd

LINGERING = 'systemd stops it when you log out. To keep it running, and start it at boot, run "loginctl enable-linger".'


@click.group()
def service() -> None:
    """Run the registry as a systemd user service."""


@service.command()
@click.option("--print", "print_only", is_flag=True, help="Print the unit and change nothing.")
def install(print_only: bool) -> None:
    """Write the user unit, enable it and start it.

    The unit runs this installation of lkr, with the LKR_ variables that are set now.
    """
    config = Config.load()
    if print_only:
        say(systemd.unit_text(systemd.SERVICE))
        return
    [path] = systemd.install([systemd.SERVICE])
    say(f"Installed {path}. The registry is running at {config.local_url}.\n{LINGERING}")


@service.command()
def uninstall() -> None:
    """Stop the service and remove its unit. Your data stays."""
    removed = systemd.uninstall([systemd.SERVICE])
    say("\n".join(f"Removed {path}." for path in removed) or "No unit is installed.")
    if removed:
        say('If you turned lingering on only for this, "loginctl disable-linger" turns it off.')
