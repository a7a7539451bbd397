"""Bass, the network of "Neural Knowledge Base Repairs" (Pellissier Tanon and Suchanek), section 5."""

from wikimend.suggesters.bass.suggester import Bass as load  # noqa: N813

__all__ = ["load"]
