"""The switches of the one network behind Bass, Bass-RL and every row of the paper's Table 2."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Architecture:
    constraint: Literal["description", "id"] | None = "description"
    facts: Literal["max", "attention"] | None = "max"
    literals: Literal["max", "bilstm"] | None = "max"
    hidden_layers: int = 2
    width: int = 128  # The paper's d.


# By system name: its title and its architecture.
VARIANTS = {
    "bass": ("Bass", Architecture()),
    "bass-rl": ("Bass-RL", Architecture(constraint="id", literals=None)),
    "bass-minimal": ("Bass minimal", Architecture(constraint=None, facts=None, literals=None)),
    "bass-no-literals": ("Bass without literals", Architecture(literals=None)),
    "bass-no-facts": ("Bass without facts", Architecture(facts=None)),
    "bass-no-constraint": ("Bass without constraint", Architecture(constraint=None)),
    "bass-one-layer": ("Bass with one hidden layer", Architecture(hidden_layers=1)),
    "bass-constraint-ids": ("Bass with constraint ids", Architecture(constraint="id")),
    "bass-bilstm": ("Bass with BiLSTM literals", Architecture(literals="bilstm")),
    "bass-attention": ("Bass with fact attention", Architecture(facts="attention")),
}
