"""What every layer shares: errors, limits, chances, the cache and the workers."""
