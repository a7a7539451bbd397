"""Mines the correction rules of CorHist and CorHist+."""
