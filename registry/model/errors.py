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
