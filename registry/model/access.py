"""Who is calling, and what each role may do."""

from enum import Enum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from registry.model.errors import Forbidden
from registry.model.names import Key, Line, ShortKey
from registry.model.time import Timestamp

Role = Literal["owner", "assistant", "scoped", "public", "collector"]


class Right(Enum):
    """Something that a caller may try, in words, and the roles that may. The store decides which rows they see."""

    READ = "read entities, facts, relations and documents", ("owner", "assistant", "scoped", "public")
    WRITE = "change namespaces, entities, facts, relations or documents", ("owner",)
    USE_MEMORIES = "read or save memories", ("owner", "assistant")
    TEND_MEMORIES = "correct, re-analyse or delete memories", ("owner",)
    POST_SNAPSHOTS = "post snapshots", ("owner", "collector")
    READ_RECEIPTS = "read a machine's last snapshot hash", ("owner", "assistant", "collector")
    READ_STATUS = "read the service's status", ("owner", "assistant")
    TRANSFER = "import or export", ("owner",)
    USE_CONSOLE = "use the console", ("owner",)
    MANAGE_TOKENS = "manage tokens", ("owner",)

    def __init__(self, words: str, roles: tuple[Role, ...]) -> None:
        self.words = words
        self.roles = roles


class Caller(Struct, frozen=True, cache_hash=True):
    role: Role
    namespaces: tuple[str, ...] = ()
    machine: str | None = None

    def require(self, right: Right) -> None:
        if self.role not in right.roles:
            raise Forbidden(f"A token with the role {self.role} may not {right.words}.")

    def for_a_model(self) -> "Caller":
        """What goes to a model holds no secret, even for the owner."""
        return ASSISTANT if self.role == "owner" else self

    def as_public(self) -> "Caller":
        """With no more rights than either."""
        return self if self.role == "collector" else Caller("public", self.namespaces)

    def may(self, right: Right) -> bool:
        return self.role in right.roles

    def require_machine(self, machine: str) -> None:
        if self.role == "collector" and machine != self.machine:
            raise Forbidden(f"This token is for the machine {self.machine}, not {machine}. Set LKR_MACHINE to match.")


SIGN_IN_PATH = "/console/sign-in"
OWNER, ASSISTANT = Caller("owner"), Caller("assistant")


class _NewToken(Struct, forbid_unknown_fields=True, tag_field="role"):
    name: Annotated[Line, Meta(description="Who holds it.", examples=["open-webui"])]


class NewAssistantToken(_NewToken, tag="assistant"):
    """Reads everything but tokens and secrets, and saves memories."""


class NewOwnerToken(_NewToken, tag="owner"):
    """May do everything."""


class NewPublicToken(_NewToken, tag="public"):
    """Reads what is marked public."""


class NewScopedToken(_NewToken, tag="scoped"):
    """Reads the entities, facts, relations and documents of its namespaces."""

    namespaces: Annotated[list[Key], Meta(min_length=1, max_length=100)]


class NewCollectorToken(_NewToken, tag="collector"):
    """Posts the snapshots of one machine."""

    machine: ShortKey


NewToken = NewAssistantToken | NewOwnerToken | NewPublicToken | NewScopedToken | NewCollectorToken


class Token(Struct):
    """What is known of a token. The token itself is not stored."""

    id: str
    name: str
    role: Role
    namespaces: list[str]
    machine: str | None
    created_at: Timestamp
    revoked_at: Timestamp | None


class IssuedToken(Token):
    """A new token."""

    token: Annotated[str, Meta(description="Shown this once.")]


class SignInLink(Struct):
    """A link that signs one browser in to the console, within two minutes."""

    path: Annotated[str, Meta(examples=["/console/sign-in?code=…"])]
