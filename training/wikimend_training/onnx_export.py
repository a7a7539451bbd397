"""Writes a TensorFlow function as an ONNX graph."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from wikimend_training.tensorflow_setup import tf, tf2onnx

# The first opset in which ScatterND can take a maximum, which is how ragged lists are pooled.
OPSET = 18


def export(function: Callable[..., Any], signature: Sequence[Any], path: Path) -> None:
    """`signature` has a named `tf.TensorSpec` per argument; the names become the graph's inputs."""
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    traced = tf.function(function, input_signature=signature, autograph=False)
    tf2onnx.convert.from_function(traced, input_signature=signature, opset=OPSET, output_path=str(path))
