"""The console's sessions. Each stands for the owner token that opened it, and ends with that."""

import secrets
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from registry.model.access import OWNER, Caller, Right
from registry.model.errors import Unauthenticated
from registry.model.time import now
from registry.store.access.tokens import hash_of
from registry.store.database import Database
from registry.store.dialects.base import Stales
from registry.store.tables import sessions, tokens

LINK_LASTS, SESSION_LASTS = timedelta(minutes=2), timedelta(days=30)


def _add(connection: Connection, token_id: str, *, is_link: bool) -> str:
    connection.execute(sessions.delete().where(sessions.c.expires_at <= now()))
    secret, expires_at = secrets.token_urlsafe(32), now() + (LINK_LASTS if is_link else SESSION_LASTS)
    connection.execute(
        sessions.insert().values(hash=hash_of(secret), token_id=token_id, is_link=is_link, expires_at=expires_at)
    )
    return secret


def _find(connection: Connection, secret: str, *, is_link: bool) -> tuple[str, datetime]:
    found = select(sessions.c.token_id, sessions.c.expires_at).filter_by(hash=hash_of(secret), is_link=is_link)
    live = found.join(tokens).where(tokens.c.revoked_at.is_(None), sessions.c.expires_at > now())
    if (row := connection.execute(live).first()) is None:
        raise Unauthenticated(
            f'{"The link is used or too old" if is_link else "You are not signed in"}. Run "lkr open".'
        )
    return row.token_id, row.expires_at


class Sessions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def make_link(self, caller: Caller, token: str) -> str:
        """The code of a link that signs one browser in."""
        caller.require(Right.USE_CONSOLE)
        of_token = select(tokens.c.id).where(tokens.c.hash == hash_of(token))
        return await self._database.write(
            lambda connection: _add(connection, connection.execute(of_token).scalar_one(), is_link=True),
            stales=Stales.NOTHING,
        )

    async def sign_in(self, code: str) -> str:
        """The session's secret."""

        def change(connection: Connection) -> str:
            token_id, _ = _find(connection, code, is_link=True)
            connection.execute(sessions.delete().where(sessions.c.hash == hash_of(code)))
            return _add(connection, token_id, is_link=False)

        await self._database.look_up(
            lambda connection: _find(connection, code, is_link=True)
        )  # no write for a stranger
        return await self._database.write(change, stales=Stales.NOTHING)

    async def authenticate(self, secret: str) -> Caller:
        await self._database.catch_up()
        return await self._database.cached(
            ("session", secret), lambda connection: (OWNER, _find(connection, secret, is_link=False)[1])
        )

    async def sign_out(self, secret: str) -> None:
        ended = sessions.delete().where(sessions.c.hash == hash_of(secret))
        await self._database.write(lambda connection: connection.execute(ended).close())
