"""CorHist and CorHist+, the correction rules of "Neural Knowledge Base Repairs", section 4."""

from wikimend.suggesters.corhist.suggester import CorHist as load  # noqa: N813

__all__ = ["load"]
