"""What people do with a period's outputs: compare, approve, explain and reproduce them."""
