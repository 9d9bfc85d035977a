"""Models: the built-in embedder, and embedders and LLMs behind Ollama's API or OpenAI's."""
