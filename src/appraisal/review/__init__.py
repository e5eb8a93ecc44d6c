"""What people do with a period: check, diff, approve, explain, reproduce, answers and status."""
