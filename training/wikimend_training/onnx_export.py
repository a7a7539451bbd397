"""Writes a TensorFlow function as an ONNX graph."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from wikimend_training.tensorflow_setup import tf, tf2onnx

# The first opset in which ScatterND can take a maximum, which is how ragged lists are pooled.
OPSET = 18


def export(function: Callable[..., Any], signature: Sequence[Any], path: Path) -> None:
    """`signature` has a named `tf.TensorSpec` per argument; the names become the graph's inputs."""
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    traced = tf.function(function, input_signature=signature, autograph=False)
    model, _ = tf2onnx.convert.from_function(traced, input_signature=signature, opset=OPSET)
    numbers = count()
    names = defaultdict(lambda: f"v{next(numbers)}", {"": "", **{spec.name: spec.name for spec in signature}})
    _normalise(model.graph, names)
    path.write_bytes(model.SerializeToString())


def _normalise(graph: Any, names: defaultdict[str, str]) -> None:
    """tf2onnx orders and names nodes differently each run; equal weights should give equal files."""
    producers = {output: node for node in graph.node for output in node.output}
    ranks: dict[str, int] = {}

    def visit(value: str) -> None:
        if (node := producers.get(value)) is not None and node.output[0] not in ranks:
            for needed in _needs(node):
                visit(needed)
            ranks[node.output[0]] = len(ranks)

    for output in graph.output:
        visit(output.name)
    graph.node.sort(key=lambda node: ranks.get(node.output[0], len(ranks)))
    for node in graph.node:
        node.name = ""
        node.input[:], node.output[:] = (
            [names[name] for name in node.input],
            [names[name] for name in node.output],
        )
        for subgraph in _subgraphs(node):
            _normalise(subgraph, names)
    for value in [*graph.input, *graph.output, *graph.initializer]:
        value.name = names[value.name]
    for value in [*graph.input, *graph.output]:
        for dimension in value.type.tensor_type.shape.dim:
            dimension.ClearField("dim_param")
    graph.initializer.sort(key=lambda weights: weights.name)
    graph.ClearField("value_info")
    graph.name, graph.doc_string = "graph", ""


def _subgraphs(node: Any) -> list[Any]:
    return [attribute.g for attribute in node.attribute if attribute.HasField("g")]


def _needs(node: Any) -> Iterator[str]:
    """A loop's body may read values from outside without listing them as inputs."""
    yield from filter(None, node.input)
    for subgraph in _subgraphs(node):
        for inner in subgraph.node:
            yield from _needs(inner)
