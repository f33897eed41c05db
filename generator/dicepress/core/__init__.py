"""What every layer shares: errors, remarks, limits, the cache and the workers."""
