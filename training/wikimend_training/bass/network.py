"""The network of "Neural Knowledge Base Repairs", figures 1 and 2, on ragged inputs."""

from collections.abc import Mapping

from wikimend.suggesters.bass.encoder import BAGS, MAX_TOKENS
from wikimend.suggesters.bass.outputs import Outputs
from wikimend.suggesters.bass.vocabulary import RESERVED_ROWS, Vocabulary
from wikimend_training.bass.architecture import Architecture
from wikimend_training.bass.pooling import Tensor, pool_attention, pool_max, pool_sum
from wikimend_training.tensorflow_setup import keras, tf

_LISTS = (
    *("rows_with_two_triples", "case_bags", "fact_bags", "fact_pairs", "pair_predicates", "pair_objects"),
    *("predicates", "objects", "copied_pairs", "copied_bags", "tokens", "token_literals"),
)
SIGNATURE = {
    "terms": tf.TensorSpec([None, 5], tf.int32, name="terms"),
    **{name: tf.TensorSpec([None], tf.int32, name=name) for name in _LISTS},
}


class Network(keras.Model):  # type: ignore[misc]
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture = architecture
        self.output_sizes = tuple(Outputs(vocabulary).sizes)
        d = architecture.width

        def table(size: int) -> Tensor:
            return self.add_weight(shape=(size + RESERVED_ROWS, d), initializer="random_normal")

        def dense(inputs: int, units: int, **options: object) -> Tensor:
            layer = keras.layers.Dense(units, **options)
            layer.build((None, inputs))
            return layer

        self.predicates, self.objects = table(len(vocabulary.predicates)), table(len(vocabulary.objects))
        if architecture.constraint == "id":
            self.constraints = table(len(vocabulary.constraints))
        if architecture.constraint == "description" or architecture.facts:
            # The fact layer is in two parts, so that each runs once per distinct term, not once per fact.
            self.predicate_part, self.object_part = dense(d, d), dense(d, d, use_bias=False)
        if architecture.literals:
            self.word_pieces = table(len(vocabulary.word_pieces))
        if architecture.literals == "bilstm":
            self.lstms = [keras.layers.LSTM(d // 2, return_sequences=True, use_cudnn=False) for _ in range(2)]
            for lstm in self.lstms:
                lstm.build((None, MAX_TOKENS, d))
        triple_width = d * (2 + bool(architecture.literals) + 2 * bool(architecture.facts))
        # So is the first hidden layer, so that the second triple costs nothing where there is none.
        self.first_part = dense(triple_width + d * bool(architecture.constraint), 4 * d)
        self.second_part = dense(triple_width, 4 * d, use_bias=False)
        self.deeper = [dense(4 * d, 4 * d, activation="relu") for _ in range(architecture.hidden_layers - 1)]
        self.output_layer = dense(4 * d, sum(self.output_sizes))
        self.built = True

    def call(self, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        """The logits of the six outputs."""
        terms, d = inputs["terms"], self.architecture.width
        cases = tf.shape(terms)[0]
        # Each part is [case, triple, features].
        parts = [tf.gather(self.predicates, terms[:, 1::2]), tf.gather(self.objects, terms[:, 2::2])]
        if self.architecture.literals:
            parts.append(tf.reshape(self._literals(inputs, 2 * cases), [-1, 2, d]))
        constraint = []
        if self.architecture.constraint == "description" or self.architecture.facts:
            description, entities = self._bags(inputs, cases)
            if self.architecture.facts:
                parts.append(tf.reshape(entities, [-1, 2, 2 * d]))
            if self.architecture.constraint == "description":
                constraint.append(description)
        if self.architecture.constraint == "id":
            constraint.append(tf.gather(self.constraints, terms[:, 0]))
        first, second = tf.unstack(tf.concat(parts, axis=2), axis=1)
        rows = inputs["rows_with_two_triples"]
        hidden = self.first_part(tf.concat([*constraint, first], axis=1))
        hidden += pool_sum(self.second_part(tf.gather(second, rows)), rows, cases)
        hidden = tf.nn.relu(hidden)
        for layer in self.deeper:
            hidden = layer(hidden)
        logits = self.output_layer(hidden)
        return list(tf.split(logits, self.output_sizes, axis=1))

    def answer(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """What is exported: each output's best class and its score, from inputs in SIGNATURE's order."""
        outputs = self(dict(zip(SIGNATURE, inputs, strict=True)))
        classes = [tf.argmax(logits, axis=1) for logits in outputs]
        scores = [tf.reduce_max(tf.nn.softmax(logits), axis=1) for logits in outputs]
        return tf.stack(classes, axis=1), tf.stack(scores, axis=1)

    def _bags(self, inputs: Mapping[str, Tensor], cases: Tensor) -> tuple[Tensor, Tensor]:
        d = self.architecture.width
        predicates = self.predicate_part(tf.gather(self.predicates, inputs["predicates"]))
        objects = self.object_part(tf.gather(self.objects, inputs["objects"]))
        pairs = tf.gather(predicates, inputs["pair_predicates"]) + tf.gather(objects, inputs["pair_objects"])
        pairs = tf.nn.relu(pairs)
        case_bags = inputs["case_bags"]
        bags = pool_max(
            tf.gather(pairs, inputs["fact_pairs"]), inputs["fact_bags"], tf.reduce_max(case_bags) + 1
        )
        description, entities = tf.split(
            tf.reshape(tf.gather(bags, case_bags), [-1, BAGS * d]), [d, 4 * d], 1
        )
        if self.architecture.facts == "attention":
            facts, lists = tf.gather(pairs, inputs["copied_pairs"]), inputs["copied_bags"]
            attended = pool_attention(facts, tf.gather(description, lists // BAGS), lists, BAGS * cases)
            entities = tf.reshape(attended, [-1, BAGS * d])[:, d:]
        return description, entities

    def _literals(self, inputs: Mapping[str, Tensor], count: Tensor) -> Tensor:
        vectors, literals = tf.gather(self.word_pieces, inputs["tokens"]), inputs["token_literals"]
        if self.architecture.literals == "max":
            return pool_max(vectors, literals, count)
        # Masks and `reverse_sequence` do not survive export. So each direction gets its own sequences, padded
        # at the end, and is read at the last real token.
        lengths = tf.cast(pool_sum(tf.ones_like(vectors[:, :1]), literals, count)[:, 0], tf.int32)
        ranks = tf.cumsum(tf.minimum(lengths, 1))  # From 1, among the literals that have tokens.
        forward = tf.range(tf.shape(literals)[0]) - tf.gather(tf.cumsum(lengths) - lengths, literals)
        backward = tf.gather(lengths, literals) - 1 - forward
        sequences = tf.gather(ranks, literals) * MAX_TOKENS
        ends = ranks * MAX_TOKENS + tf.maximum(lengths - 1, 0)
        states = []
        for lstm, positions in zip(self.lstms, (forward, backward), strict=True):
            padded = pool_sum(vectors, sequences + positions, (ranks[-1] + 1) * MAX_TOKENS)
            steps = lstm(tf.reshape(padded, [-1, MAX_TOKENS, vectors.shape[1]]))
            states.append(tf.gather(tf.reshape(steps, [-1, lstm.units]), ends))
        return tf.concat(states, axis=1) * tf.cast(lengths > 0, tf.float32)[:, None]
