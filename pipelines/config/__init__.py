"""What a build is told, and the TOML file that holds it."""
