"""Builds the guide. CONTRIBUTING.md says what each module does."""
