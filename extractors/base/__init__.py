"""What every package shares: errors, terms and documents."""
