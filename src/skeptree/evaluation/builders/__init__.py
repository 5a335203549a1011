"""Builds data sets in the two published layouts. A build only adds papers, so edits by people survive it."""
