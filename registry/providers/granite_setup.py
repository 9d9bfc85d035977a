"""Downloads the built-in embedding model and builds its 8-bit encoder, once.

It is a process of its own, so that the service keeps none of its memory. It prints its progress a line at a time.
"""

import hashlib
import os
from typing import Any

import httpx
import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from collectors.errors import Failure
from collectors.files import locked, write_private
from collectors.terminal import one_line_errors
from registry.providers import granite_files as files
from registry.providers.granite_files import HEADS, LAYERS, WIDTH, Download, Weights

RUNTIME_OPERATORS = "com.microsoft"
# Seven bits, because with eight, sums of products saturate on a CPU with AVX2 and no VNNI.
LARGEST_WEIGHT = 63


def download(file: Download) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    draft, digest, shown = files.model_folder() / f"{file.name}.part", hashlib.sha256(), -1
    try:
        url = f"{hub}/{files.MODEL}/resolve/{files.REVISION}/{file.name}"
        with httpx.stream("GET", url, follow_redirects=True, timeout=120) as reply, draft.open("wb") as out:
            if not reply.is_success:
                raise Failure(f"{hub} answered {reply.status_code} for {file.name}.")
            for chunk in reply.iter_bytes(2**20):
                digest.update(chunk)
                out.write(chunk)
                if file is files.WEIGHTS and shown < (shown := 10 * out.tell() // file.size):
                    print(f"Downloading {files.MODEL}: {10 * shown}% of {file.size // 10**6} MB", flush=True)
            out.flush()
            os.fsync(out.fileno())
    except httpx.HTTPError as error:
        raise Failure(f"Cannot download {file.name} from {hub}: {error or type(error).__name__}.") from None
    if digest.hexdigest() != file.sha256:
        draft.unlink()
        raise Failure(f"The download of {file.name} from {hub} is damaged: its checksum is wrong.")
    draft.replace(files.model_folder() / file.name)


class _Graph:
    """An XLM-R encoder, from the word vectors of one text to the vector of its first token."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self) -> ModelProto:
        hidden = self._normalise("tokens", "embeddings")
        for number in range(LAYERS):
            hidden = self._layer(hidden, f"encoder.layer.{number}", is_last=number == LAYERS - 1)
        tokens = helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, "length", WIDTH])
        vector = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, [1, 1, WIDTH])
        graph = helper.make_graph(self._nodes, "encoder", [tokens], [vector], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPERATORS, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _layer(self, hidden: str, name: str, *, is_last: bool) -> str:
        keys, values = (self._dense(hidden, f"{name}.attention.self.{part}") for part in ("key", "value"))
        if is_last:  # only the first token is wanted of it
            hidden = self._node("Gather", hidden, np.array([0]), axis=1)
        queries = self._dense(hidden, f"{name}.attention.self.query")
        attended = self._node("MultiHeadAttention", queries, keys, values, domain=RUNTIME_OPERATORS, num_heads=HEADS)
        hidden = self._output(attended, hidden, f"{name}.attention.output")
        inner = self._node("Gelu", self._dense(hidden, f"{name}.intermediate.dense"), domain=RUNTIME_OPERATORS)
        return self._output(inner, hidden, f"{name}.output")

    def _output(self, inner: str, residual: str, name: str) -> str:
        return self._normalise(self._node("Add", self._dense(inner, f"{name}.dense"), residual), name)

    def _dense(self, source: str, name: str) -> str:
        matrix, bias = self._weights.tensor(f"{name}.weight").T, self._weights.tensor(f"{name}.bias")
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / LARGEST_WEIGHT
        quantised = np.round(matrix / scales).astype(np.int8)
        inputs = (source, quantised, scales, np.zeros(len(scales), np.int8), bias)
        return self._node("DynamicQuantizeMatMul", *inputs, domain=RUNTIME_OPERATORS)

    def _normalise(self, source: str, name: str) -> str:
        scale, bias = (self._weights.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", source, scale, bias, epsilon=1e-12)

    def _node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
            names.append(value if isinstance(value, str) else self._constants[-1].name)
        self._nodes.append(helper.make_node(operator, names, [f"node{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])


if __name__ == "__main__":
    with one_line_errors(), locked(files.model_folder() / "lock"):
        for wanted in (files.PIECES, files.WEIGHTS):
            if not files.is_whole(wanted):
                download(wanted)
        if not files.is_installed():
            write_private(files.model_folder() / files.ENCODER, _Graph(Weights()).build().SerializeToString())
