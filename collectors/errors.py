"""Failures that end a command with one line and an exit status."""


class Failure(Exception):
    """The message names the cause and, where there is one, the next step."""

    exit_status = 1


class Unreachable(Failure):
    """No registry answered."""

    exit_status = 3


class Refused(Failure):
    """The registry answered with an error."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status
