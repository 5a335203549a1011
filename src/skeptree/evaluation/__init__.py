"""Measures methods against what reviewers wrote: data sets, a judge, metrics, reports and builders."""
