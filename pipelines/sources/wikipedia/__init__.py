"""From a wiki's links to its category graph, taxonomy, article types and aliases."""
