"""Snapshots on disk: written first, then sent, then read back. What could not be sent waits for the next run."""

from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from typing import Any

import msgspec

from collectors.errors import Failure, Refused
from collectors.files import locked, private_folder, write_private
from collectors.snapshot import Snapshot
from collectors.transport import Transport, path_of

KEPT_WAITING = 1000
KEPT_DONE = 10
NEVER_ACCEPTED = {HTTPStatus.BAD_REQUEST, HTTPStatus.CONFLICT, HTTPStatus.REQUEST_ENTITY_TOO_LARGE}


@dataclass
class Delivery:
    sent: int = 0
    changes: list[dict[str, Any]] = field(default_factory=list)
    failure: Failure | None = None


class Spool:
    """Each machine has its own, since the token that one run has may be good for no other."""

    def __init__(self, folder: Path, machine: str) -> None:
        self._folder = private_folder(private_folder(folder) / machine)
        self._waiting = private_folder(self._folder / "waiting")

    def waiting(self) -> list[Path]:
        return sorted(self._waiting.glob("*.json"))

    def deliver(self, snapshot: Snapshot, transport: Transport) -> Delivery:
        """Keep the snapshot, then send all that are waiting, oldest first."""
        write_private(self._waiting / f"{snapshot.collected_at:%Y%m%dT%H%M%S.%f}Z.json", msgspec.json.encode(snapshot))
        delivery = Delivery()
        with locked(self._folder / "lock"):
            self._thin_out()
            for file in self.waiting():
                if not self._send(file, transport, delivery):
                    break
        return delivery

    def _send(self, file: Path, transport: Transport, delivery: Delivery) -> bool:
        """Return whether the next file is worth trying."""
        try:
            delivery.changes += _post(msgspec.json.decode(file.read_bytes(), type=Snapshot), transport)
        except msgspec.DecodeError as error:
            delivery.failure = Failure(f"{self._move(file, 'refused')} is not a snapshot: {error}")
        except Refused as error:
            if error.status not in NEVER_ACCEPTED:
                delivery.failure = error
                return False
            delivery.failure = Failure(f"The registry refused {self._move(file, 'refused')}: {error}")
        except Failure as error:
            delivery.failure = error
            return False
        else:
            self._move(file, "sent")
            delivery.sent += 1
        return True

    def _move(self, file: Path, state: str) -> Path:
        moved = file.replace(private_folder(self._folder / state) / file.name)
        for old in sorted(moved.parent.glob("*.json"))[:-KEPT_DONE]:
            old.unlink()
        return moved

    def _thin_out(self) -> None:
        """Through a long outage, drop every other old snapshot, so that the whole of it stays covered."""
        if len(files := self.waiting()) > KEPT_WAITING:
            for file in files[1 : len(files) // 2 : 2]:
                file.unlink()


def _post(snapshot: Snapshot, transport: Transport) -> list[dict[str, Any]]:
    changes: list[dict[str, Any]] = transport.call("POST", "/v1/snapshots", snapshot)["changes"]
    if transport.call("GET", path_of("machines", snapshot.machine, "snapshot"))["hash"] != snapshot.digest():
        raise Failure("The registry accepted a snapshot, but reading it back gave another.")
    return changes
