"""What the chapters compute beyond the package."""
