"""The methods that both papers compare against."""

BASELINES: dict = {}
