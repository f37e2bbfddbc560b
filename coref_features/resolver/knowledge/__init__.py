"""What the feature service knows of a document's mentions, as columns."""
