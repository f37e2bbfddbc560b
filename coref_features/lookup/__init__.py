"""From a request's mentions to the terms of one build."""
