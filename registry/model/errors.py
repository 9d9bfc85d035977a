"""Why a request cannot be met. A message is for the caller, and names the cause."""


class RegistryError(Exception):
    pass


class Invalid(RegistryError):
    pass


class Unauthenticated(RegistryError):
    pass


class Forbidden(RegistryError):
    pass


class NotFound(RegistryError):
    """Missing, or hidden from the caller: the two must look the same."""


class Conflict(RegistryError):
    pass


class StorageFailure(RegistryError):
    pass


class TooLarge(RegistryError):
    pass


class TooMany(RegistryError):
    pass


class NoReply(RegistryError):
    """The LLM failed a chat."""


class Unavailable(RegistryError):
    def __init__(self, message: str = "The database cannot be reached. Try again when it is back.") -> None:
        super().__init__(message)


class WebFailure(Exception):
    """A search failed, or a page could not be read. The message is a key of the gateway's words."""


class ModelFailure(Exception):
    """An embedder or an LLM did not do its job. The message holds no stored text."""


class ModelUnreachable(ModelFailure):
    """No text would fare better until the server, or its setting, is put right."""


class ServerFault(ModelFailure):
    """The server failed, which may or may not be because of the text."""


class PromptTooLong(ModelFailure):
    pass
