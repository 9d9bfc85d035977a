"""mem0 as a library, with its embedded store and no LLM. It runs in its own environment, and obeys standard input."""

import json
import os
import sys
import time

folder, embedder = sys.argv[1:]
os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder}

from mem0 import Memory  # noqa: E402

server = {"openai_base_url": embedder, "api_key": "none"}
store = {"path": f"{folder}/vectors", "on_disk": True, "embedding_model_dims": 384}
memory = Memory.from_config(
    {
        "embedder": {"provider": "openai", "config": server},
        "llm": {"provider": "openai", "config": server},
        "vector_store": {"provider": "qdrant", "config": store},
        "history_db_path": f"{folder}/history.db",
    }
)
for line in sys.stdin:
    verb, text = json.loads(line)
    start = time.perf_counter()
    if verb == "add":
        done = memory.add(text, user_id="owner", infer=False)
    else:
        done = memory.search(text, filters={"user_id": "owner"}, top_k=10)
    print(json.dumps([(time.perf_counter() - start) * 1000, len(done["results"])]), flush=True)
