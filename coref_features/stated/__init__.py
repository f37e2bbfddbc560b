"""What one document says of its own names. No knowledge base is needed."""
