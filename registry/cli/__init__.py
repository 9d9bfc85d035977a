"""`lkr`. A command's module is imported when it is run, so that a question does not wait for the server's imports."""

from importlib import import_module
from typing import Any, cast

import click

from collectors.terminal import one_line_errors

COMMANDS = {
    "ask": "registry.cli.ask",
    "save": "registry.cli.save",
    "recall": "registry.cli.recall",
    "context": "registry.cli.recall",
    "forget": "registry.cli.memory",
    "memory": "registry.cli.memory",
    "proposal": "registry.cli.proposal",
    "document": "registry.cli.document",
    "fact": "registry.cli.fact",
    "import": "registry.cli.importing",
    "export": "registry.cli.backup",
    "backup": "registry.cli.backup",
    "restore": "registry.cli.backup",
    "collect": "collectors.command",
    "status": "registry.cli.status",
    "token": "registry.cli.token",
    "open": "registry.cli.open",
    "doctor": "registry.cli.doctor",
    "mcp": "registry.cli.mcp",
    "serve": "registry.cli.serve",
    "service": "registry.cli.service",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        names = vars(import_module(COMMANDS[cmd_name]))
        return cast("click.Command", names.get(cmd_name) or names[f"{cmd_name}_"])  # Python has its own import and open

    def invoke(self, ctx: click.Context) -> Any:
        with one_line_errors():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="local-knowledge-registry", prog_name="lkr")
def main() -> None:
    """The Local Knowledge Registry: exact facts and narrative memories for a home AI setup.

    \b
    Start with:
      lkr serve
      lkr ask "What are my PC's specs?"

    Exit status: 0 done and read back, 1 refused or declined, 2 wrong usage, 3 the service cannot be reached.
    """
