"""What passes between the workflow's rules, and is sealed in a release."""
