"""Chat exports, laid out as each service lays them out."""

import io
import json
import zipfile

START = 1_750_000_000  # 2025-06-15T15:06:40Z


def node(name, parent, role, text, at=None, **message):
    content = text if isinstance(text, dict) else {"content_type": "text", "parts": [text]}
    message = {"author": {"role": role}, "create_time": at, "content": content, **message}
    return {"id": name, "parent": parent, "message": message}


def tree(name, nodes, **fields):
    mapping = {"root": {"id": "root", "parent": None, "message": None}} | {item["id"]: item for item in nodes}
    return {"id": name, "title": name.title(), "current_node": nodes[-1]["id"], "mapping": mapping} | fields


def chatgpt(name, *texts, **fields):
    """The owner and the model in turn, a minute apart."""
    nodes = [
        node(f"m{n}", f"m{n - 1}" if n else "root", "assistant" if n % 2 else "user", text, START + 60 * n)
        for n, text in enumerate(texts)
    ]
    return tree(name, nodes, **fields)


def written(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        value if isinstance(value, bytes) else (value if isinstance(value, str) else json.dumps(value)).encode()
    )
    return path


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, value in files.items():
            content = value if isinstance(value, bytes | str) else json.dumps(value)
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so always the same bytes
    return buffer.getvalue()


def imported(service, *arguments):
    """What `lkr import` reports, once all of it can be recalled."""
    report = json.loads(service.output("import", *arguments, "--json"))
    service.settle()
    return report


def documents(service, **options):
    return [service.get(f"/v1/documents/{item['id']}", **options) for item in service.items("/v1/documents", **options)]


def memories(service):
    return {memory["text"]: memory for memory in service.items("/v1/memories")}


def open_webui(user):
    thinking = '<details type="reasoning" done="true">no</details>\nSee <details>this</details>.'
    messages = {
        "a": {"role": "assistant", "parentId": "q", "content": thinking, "model": "qwen3", "timestamp": START},
        "q": {"role": "user", "parentId": None, "content": [{"type": "text", "text": "Look"}, {"type": "image_url"}]},
    }
    body = {"history": {"currentId": "a", "messages": messages}, "messages": [], "timestamp": START * 1000}
    return {"id": f"of-{user}", "user_id": user, "title": "T", "chat": body}
