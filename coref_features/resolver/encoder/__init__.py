"""The accurate model's neural part: a frozen pretrained encoder, and a small network over it."""
