"""Records of every visibility, and a token of each role."""

SNAPSHOT = {"schema": 1, "machine": "laptop", "collected_at": "2026-06-10T09:00:00Z", "facts": {"os.name": "Arch"}}
READERS = {"owner", "assistant", "scoped", "public"}
WORLD = "/v1/namespaces/world/entities"


def build_town(service):
    """A public inn with a private cellar, a private tower, and a token of each role."""
    service.ok("PUT", "/v1/namespaces/world", {})
    for key, visibility in (("inn", "public"), ("mill", "public"), ("tower", "private")):
        service.ok("PUT", f"{WORLD}/{key}", {"entity_type": "place", "visibility": visibility})
        service.ok("PUT", f"{WORLD}/{key}/facts/rooms", {"value": 4, "visibility": "public"})
    service.ok("PUT", f"{WORLD}/inn/facts/cellar", {"value": "wine"})
    for target in ("world/mill", "world/tower", "profile/me"):
        service.ok("POST", "/v1/relations", {"subject": "world/inn", "predicate": "near", "object": target})
    service.ok("POST", "/v1/snapshots", SNAPSHOT)
    scopes = {"scoped": {"namespaces": ["world"]}, "collector": {"machine": "laptop"}}
    service.tokens = {role: service.token_for(role, **scopes.get(role, {})) for role in (*READERS, "collector")}
