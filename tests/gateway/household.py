"""A registry with a model, a search engine and web pages around it, all of which record what they are sent."""

import json
from contextlib import ExitStack
from functools import cache

import openai

from tests.service import ME
from tests.stand_ins import StandIn, chat

ARTICLE = "<html><title>{0}</title><nav>Home Login</nav><article><h1>{0}</h1><p>{1}</p></article></html>"
HTML = {"Content-Type": "text/html"}


def article(title, text):
    return (
        200,
        ARTICLE.format(title, f"{text} " + "It is told here at some length, as articles are. " * 8).encode(),
        HTML,
    )


def piece(path, content="", reason=None, **more):
    if path == "/api/chat":
        return {
            "message": {"content": content, **more},
            "done": bool(reason),
            "done_reason": reason or "",
            "eval_count": 2,
        }
    choice = {"delta": {"content": content, **more}, "finish_reason": reason}
    return b"data: %b\n\n" % json.dumps({"choices": [choice]}).encode()


class Model:
    """Speaks both APIs. `reply` gives the pieces of a chat's reply."""

    def __init__(self):
        self.chats, self.capabilities = [], ["completion", "thinking", "tools"]
        self.reply = lambda path, _body: (
            it for it in (piece(path, "Hel"), piece(path, "lo."), piece(path, reason="stop"))
        )
        self.analyse = lambda _body: chat({"title": "Analysed"})

    def __call__(self, path, body):
        if path == "/api/show":
            return {"capabilities": self.capabilities, "model_info": {"x.context_length": 32768}}
        if body is None:
            return {"models": [], "data": [{"id": "any", "meta": {"n_ctx": 4096}}]} if path == "/v1/models" else {}
        if not body["stream"]:
            return self.analyse(body)
        self.chats.append(body)
        return self.reply(path, body)

    @property
    def prompt(self):
        return json.dumps(self.chats[-1]["messages"], ensure_ascii=False)


class Household(ExitStack):
    def __init__(self, service, api="ollama", **settings):
        super().__init__()
        self.lkr, self.model, self.pages = service, Model(), {}
        self.llm = self.enter_context(StandIn(self.model))
        self.site = self.enter_context(StandIn(lambda path, _: self.pages.get(path, (404, b""))))
        self.results = [
            {"url": f"{self.site.url}/{name}", "title": name, "content": f"Snippet {name}."} for name in "ab"
        ]
        self.engine = self.enter_context(StandIn(lambda *_: {"results": self.results}))
        url = self.llm.url + ("/v1" if api == "openai" else "")
        defaults = {"searxng_url": self.engine.url, "fetch_hosts": self.site.url}
        service.set(llm_url=url, llm_api=api, llm_model="m", **defaults | settings)
        self.client = cache(lambda token: self.enter_context(client_of(service, token)))
        service.start()

    def move_in(self):
        lkr = self.lkr
        lkr.save("Our boiler was serviced by Zanzibar Heating.", "The boiler password is tanuki-2026.")
        lkr.ok("PUT", f"{ME}/facts/nickname", {"value": "Quokka"})
        lkr.ok("PUT", "/v1/namespaces/world", {})
        for namespace, text, visibility in (("world", "Wyverns", "private"), ("default", "Guests", "public")):
            body = {"title": "Boiler", "text": f"{text} may use the boiler.", "namespace": namespace}
            lkr.ok("POST", "/v1/documents", body | {"visibility": visibility})
        lkr.settle()
        return self

    def create(self, *turns, token=None, model="local-assistant", headers=None, **options):
        """A text is the user's, or in every other place from the end, the assistant's."""
        messages = [
            turn
            if isinstance(turn, dict)
            else {"role": "user" if (len(turns) - n) % 2 else "assistant", "content": turn}
            for n, turn in enumerate(turns)
        ]
        completions = self.client(token or self.lkr.token).chat.completions
        return completions.create(model=model, messages=messages, extra_headers=headers, **options)

    def say(self, *turns, **options):
        return self.create(*turns, **options).choices[0].message.content


def client_of(service, token):
    return openai.OpenAI(base_url=f"{service.url}/openai/v1", api_key=token, max_retries=0, timeout=300)
