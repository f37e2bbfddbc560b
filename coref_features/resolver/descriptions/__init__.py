"""The stage after clustering, which ties descriptions such as "the company" to their names."""
