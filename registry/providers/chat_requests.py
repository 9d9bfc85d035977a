"""A prompt as the path and body of a request, for each API."""

from typing import Any

import msgspec

from registry.model.conversation import Message, Prompt
from registry.providers.llm import LLM


def for_ollama(llm: LLM, prompt: Prompt) -> tuple[str, dict[str, Any]]:
    def message(it: Message) -> dict[str, Any]:
        calls = [
            {"function": {"name": call.function.name, "arguments": _object(call.function.arguments)}}
            for call in it.tool_calls
        ]
        return {"role": it.role, "content": it.text} | _present(
            images=[url.partition(",")[2] for url in it.images], tool_calls=calls
        )

    options = {"num_predict" if name == "max_tokens" else name: value for name, value in prompt.sampling.items()}
    form = prompt.response_format and ((prompt.response_format.get("json_schema") or {}).get("schema") or "json")
    body = {"model": llm.model, "messages": list(map(message, prompt.messages)), "stream": True, "think": prompt.think}
    return "api/chat", body | {"truncate": False, "shift": False} | _present(
        options=options | llm.options, tools=prompt.tools, format=form
    )


def for_openai(llm: LLM, prompt: Prompt) -> tuple[str, dict[str, Any]]:
    def message(it: Message) -> dict[str, Any]:
        images = [{"type": "image_url", "image_url": {"url": url}} for url in it.images]
        calls = [{"id": call.id, "type": "function", "function": call.function} for call in it.tool_calls]
        content = [{"type": "text", "text": it.text}, *images] if images else it.text
        return {"role": it.role, "content": content} | _present(tool_calls=calls, tool_call_id=it.tool_call_id)

    body = {"model": llm.model, "messages": list(map(message, prompt.messages)), "stream": True}
    body |= {"stream_options": {"include_usage": True}} | prompt.sampling | llm.thinking(is_on=prompt.think)
    return "chat/completions", body | _present(tools=prompt.tools, response_format=prompt.response_format)


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _object(arguments: str) -> Any:
    try:
        return msgspec.json.decode(arguments, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return {}
