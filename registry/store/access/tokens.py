"""Tokens. Only their hashes are stored; 256 random bits need no salt and no slow hash."""

import hashlib
import secrets
from pathlib import Path

from sqlalchemy import Connection, bindparam, select

from collectors.files import write_private
from registry.model.access import Caller, IssuedToken, NewOwnerToken, NewToken, Right, Token
from registry.model.errors import NotFound, Unauthenticated
from registry.model.page import Page, page_of
from registry.model.time import IdMaker, now
from registry.store.database import Database
from registry.store.records import columns_of, record
from registry.store.tables import tokens

FILE_TOKEN_NAME = "owner.token"

_new_id = IdMaker("tok")
_ALL = select(*columns_of(Token, tokens))
_ACTIVE = select(tokens.c.role, tokens.c.namespaces, tokens.c.machine).where(
    tokens.c.hash == bindparam("hash"), tokens.c.revoked_at.is_(None)
)


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _holder(connection: Connection, secret: str) -> Caller | None:
    row = connection.execute(_ACTIVE, {"hash": hash_of(secret)}).first()
    return Caller(row.role, tuple(row.namespaces), row.machine) if row else None


def _issue(connection: Connection, new: NewToken) -> IssuedToken:
    secret = f"lkr_{secrets.token_urlsafe(32)}"
    row = {
        "id": _new_id(),
        "hash": hash_of(secret),
        "name": new.name,
        "role": new.__struct_config__.tag,
        "namespaces": getattr(new, "namespaces", []),
        "machine": getattr(new, "machine", None),
        "created_at": now(),
        "revoked_at": None,
    }
    connection.execute(tokens.insert(), row)
    return record(IssuedToken, row | {"token": secret})


def ensure_owner(connection: Connection, file: Path) -> None:
    """Leave a working owner token in its file. Whoever can read the data folder is the owner."""
    kept = file.read_text(errors="replace").strip() if file.exists() else ""
    if _holder(connection, kept) is None:
        write_private(file, _issue(connection, NewOwnerToken(FILE_TOKEN_NAME)).token.encode() + b"\n")


def _find(connection: Connection, token_id: str) -> Token:
    if (row := connection.execute(_ALL.where(tokens.c.id == token_id, tokens.c.revoked_at.is_(None))).first()) is None:
        raise NotFound(f"There is no token {token_id}.")
    return Token(*row)


class Tokens:
    def __init__(self, database: Database, owner_file: Path) -> None:
        self._database = database
        self._owner_file = owner_file

    async def authenticate(self, secret: str) -> Caller:
        def query(connection: Connection) -> tuple[Caller, None]:
            if (caller := _holder(connection, secret)) is None:
                raise Unauthenticated('The token is unknown or revoked. "lkr token create" makes one.')
            return caller, None

        if self._database.is_shared:  # every request begins here, and so sees all that other processes have written
            await self._database.catch_up()
        return await self._database.cached(("token", secret), query)

    async def ensure_owner(self) -> None:
        await self._database.write(lambda connection: ensure_owner(connection, self._owner_file))

    async def create(self, caller: Caller, new: NewToken) -> IssuedToken:
        caller.require(Right.MANAGE_TOKENS)
        return await self._database.write(lambda connection: _issue(connection, new))

    async def get(self, caller: Caller, token_id: str) -> Token:
        caller.require(Right.MANAGE_TOKENS)
        return await self._database.look_up(lambda connection: _find(connection, token_id))

    async def page(self, caller: Caller, limit: int, cursor: str | None, *, revoked: bool) -> Page[Token]:
        caller.require(Right.MANAGE_TOKENS)
        state = tokens.c.revoked_at.is_not(None) if revoked else tokens.c.revoked_at.is_(None)
        query = _ALL.where(state, tokens.c.id > (cursor or "")).order_by(tokens.c.id).limit(limit + 1)
        found = await self._database.read(lambda connection: [Token(*row) for row in connection.execute(query)])
        return page_of(found, limit, lambda token: token.id)

    async def revoke(self, caller: Caller, token_id: str) -> None:
        """Revoking the token in the owner's file puts a new one there, so nobody is locked out."""
        caller.require(Right.MANAGE_TOKENS)

        def change(connection: Connection) -> None:
            _find(connection, token_id)
            connection.execute(tokens.update().where(tokens.c.id == token_id).values(revoked_at=now()))

        await self._database.write(change)
        await self.ensure_owner()
