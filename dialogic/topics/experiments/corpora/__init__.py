"""The documents, streams and pairs that experiments train and score on."""
