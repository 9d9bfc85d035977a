"""Groups of entities and memories. `default`, `profile` and `machines` are built in."""

from litestar import delete, get, put
from litestar.params import JSONBody

from registry.api.call import Call
from registry.api.parameters import Cursor, Limit, NamespaceName
from registry.model.errors import Conflict
from registry.model.knowledge import Namespace, NewNamespace
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page

NAMESPACE = "/v1/namespaces/{ns:str}"


@get("/v1/namespaces")
async def list_namespaces(request: Call, limit: Limit = DEFAULT_PAGE, cursor: Cursor = None) -> Page[Namespace]:
    """The namespaces that the caller can see, by name."""
    return await request.store.namespaces.page(request.caller, limit, cursor)


@put(NAMESPACE)
async def put_namespace(request: Call, ns: NamespaceName, data: JSONBody[NewNamespace]) -> Namespace:
    """Create the namespace, unless it exists."""
    return await request.store.namespaces.put(request.caller, ns)


@get(NAMESPACE)
async def read_namespace(request: Call, ns: NamespaceName) -> Namespace:
    """One namespace."""
    return await request.store.namespaces.get(request.caller, ns)


@delete(NAMESPACE, opt={"raises": [Conflict]})
async def delete_namespace(request: Call, ns: NamespaceName) -> None:
    """Delete the namespace and everything in it, history and memories included. A built-in one is refused."""
    await request.store.namespaces.delete(request.caller, ns)


TAG = "Namespaces"
HANDLERS = [list_namespaces, put_namespace, read_namespace, delete_namespace]
