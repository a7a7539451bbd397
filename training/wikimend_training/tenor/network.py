"""The ranker: a committee of small networks, each a softmax over "none of these" and a case's candidates."""

from pathlib import Path
from typing import Any

import numpy as np

from wikimend.progress import progress_bar
from wikimend.suggesters.tenor.ranker import ranker_inputs
from wikimend.suggesters.tenor.tables import Floats, Integers
from wikimend_training.onnx_export import export
from wikimend_training.tenor.examples import Examples
from wikimend_training.tensorflow_setup import keras, tf

MEMBERS = 5
_WIDTHS = 48, 24
_BATCH = 128
_EPOCHS = 10
_MIN_STEPS, _MAX_STEPS = 150, 2500
_LEARNING_RATE = 0.015
_WEIGHT_DECAY = 0.7
_ABSENT = -1e4


class Ranker(keras.Model):  # type: ignore[misc]
    """The members' weights are stacked along the first axis, so that they all run as one graph."""

    def __init__(self, candidate_features: Floats, case_features: Floats, seed: int) -> None:
        super().__init__()
        random = np.random.default_rng(seed)

        def weights(inputs: int, outputs: int, scale: float = 1) -> Any:
            values = random.normal(0, scale / np.sqrt(inputs), (MEMBERS, inputs, outputs))
            return self.add_weight(shape=values.shape, initializer=lambda *_, **__: values.astype(np.float32))

        self._candidate_scale = _scale(candidate_features)
        self._case_scale = _scale(case_features)
        wide, narrow = _WIDTHS
        self.from_candidate = weights(candidate_features.shape[1], wide, 0.5)
        self.from_case = weights(case_features.shape[1], wide + narrow, 0.3)
        self.from_hidden = weights(wide, narrow)
        self.from_field = weights(wide, 2 * narrow, 0.3)
        self.biases = weights(1, wide + 2 * narrow, 0)
        self.to_score, self.to_none = weights(narrow, 1, 0.5), weights(narrow, 1, 0.5)
        self.temperature = 1.0

    def call(self, candidates: Any, present: Any, cases: Any) -> Any:
        """Logits by member, case and choice; choice 0 is "none of these"."""
        wide, narrow = _WIDTHS
        count, width = tf.shape(present)[0], tf.shape(present)[1]
        candidates = tf.reshape(_scaled(candidates, self._candidate_scale), [1, count * width, -1])
        context = tf.matmul(_scaled(cases, self._case_scale)[None], self.from_case)
        context = tf.split(context, [wide, narrow], axis=2)
        biases = tf.split(self.biases, [wide, narrow, narrow], axis=2)

        hidden = tf.reshape(tf.matmul(candidates, self.from_candidate), [MEMBERS, count, width, wide])
        hidden = tf.nn.relu(hidden + (context[0] + biases[0])[:, :, None])
        # Each candidate is judged against the field, and "none" by the field alone.
        field = tf.matmul(tf.reduce_max(hidden * present[None, :, :, None], axis=2), self.from_field)
        field = tf.split(field, 2, axis=2)
        hidden = tf.matmul(tf.reshape(hidden, [MEMBERS, -1, wide]), self.from_hidden)
        hidden = tf.reshape(hidden, [MEMBERS, count, width, narrow]) + (field[0] + biases[1])[:, :, None]
        scores = tf.matmul(tf.reshape(tf.nn.relu(hidden), [MEMBERS, -1, narrow]), self.to_score)
        scores = tf.reshape(scores, [MEMBERS, count, width]) * present + (1 - present) * _ABSENT
        none = tf.matmul(tf.nn.relu(field[1] + context[1] + biases[2]), self.to_none)
        return tf.concat([none, scores], axis=2)

    def probabilities(self, candidates: Any, present: Any, cases: Any) -> Any:
        """Each candidate's chance of being the repair."""
        logits = self.call(candidates, present, cases)
        return tf.reduce_mean(tf.nn.softmax(logits / self.temperature), axis=0)[:, 1:]

    def write(self, path: Path) -> None:
        export(self.probabilities, self.signature(), path)

    def signature(self) -> list[Any]:
        return [
            tf.TensorSpec([None, None, self.from_candidate.shape[1]], name="candidates"),
            tf.TensorSpec([None, None], name="present"),
            tf.TensorSpec([None, self.from_case.shape[1]], name="cases"),
        ]


def fit(examples: Examples, weights: Floats, folds: Integers, seed: int) -> Ranker:
    """Member `n` never sees the examples of fold `n`."""
    ranker = Ranker(examples.candidate_features, examples.case_features, seed)
    random = np.random.default_rng(seed)
    member_weights = (weights / weights.mean() * (folds != np.arange(MEMBERS)[:, None])).astype(np.float32)
    batches_per_epoch = -(-len(weights) // _BATCH)
    epochs = min(max(_EPOCHS, _MIN_STEPS // batches_per_epoch), _MAX_STEPS // batches_per_epoch)
    steps = epochs * batches_per_epoch
    schedule = keras.optimizers.schedules.CosineDecay(_LEARNING_RATE, steps)
    optimizer = keras.optimizers.AdamW(schedule, weight_decay=_WEIGHT_DECAY)
    optimizer.build(ranker.trainable_variables)
    targets = [tf.TensorSpec([None], tf.int64), tf.TensorSpec([MEMBERS, None])]

    def learn(candidates: Any, present: Any, cases: Any, answers: Any, batch_weights: Any) -> None:
        with tf.GradientTape() as tape:
            chances = tf.nn.log_softmax(ranker.call(candidates, present, cases))
            right = tf.reduce_sum(chances * tf.one_hot(answers + 1, tf.shape(chances)[2]), axis=2)
            loss = -tf.reduce_sum(right * batch_weights) / _BATCH
        optimizer.apply(tape.gradient(loss, ranker.trainable_variables), ranker.trainable_variables)

    step = tf.function(learn, input_signature=ranker.signature() + targets, autograph=False)
    with progress_bar("Tenor: training the ranker", steps) as advance:
        for _ in range(epochs):
            for batch in np.array_split(random.permutation(len(weights)), batches_per_epoch):
                step(*_inputs(examples, batch), examples.answers[batch], member_weights[:, batch])
                advance(1)
    return ranker


def held_out_logits(ranker: Ranker, examples: Examples, folds: Integers) -> Floats:
    """Each example's logits from the member that never saw it."""
    logits = np.full((len(folds), np.diff(examples.starts).max() + 1), _ABSENT, np.float32)
    for batch in np.array_split(np.arange(len(folds)), len(folds) // 1024 + 1):
        found = ranker.call(*_inputs(examples, batch)).numpy()
        logits[batch, : found.shape[2]] = found[folds[batch], np.arange(len(batch))]
    return logits


def _inputs(examples: Examples, batch: Integers) -> list[Floats]:
    inputs = ranker_inputs(examples.candidate_features, examples.case_features, examples.starts, batch)
    return list(inputs.values())


def _scale(features: Floats) -> tuple[Floats, Floats]:
    """Means and factors. A feature that never varied gets none, since nothing was learned about it."""
    spread = features.std(axis=0, dtype=np.float64)
    factors = np.where(spread > 1e-6, 1 / (spread + 0.1), 0)
    return features.mean(axis=0, dtype=np.float64).astype(np.float32), factors.astype(np.float32)


def _scaled(features: Any, scale: tuple[Floats, Floats]) -> Any:
    return (features - tf.constant(scale[0])) * tf.constant(scale[1])
