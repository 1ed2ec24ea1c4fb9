"""What the formats are read with: text, times, JSON, grids and column names."""
